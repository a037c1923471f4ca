// Creating a handle, and its settings.
#include "api/handle.hpp"

#include <anyblas/anyblas.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <limits>

#include "api/gemm_overrides.hpp"
#include "api/private.hpp"
#include "api/release.hpp"
#include "api/status.hpp"
#include "logs/logs.hpp"
#include "runtime/error.hpp"
#include "select/selector.hpp"

using namespace anyblas;

namespace {

// Decimal, hexadecimal or octal. Anything else is reported and ignored.
std::optional<i64> number_in_environment(const char* name) {
    const char* text = std::getenv(name);
    if (!text || *text == '\0') return std::nullopt;
    char* end = nullptr;
    errno = 0;
    const i64 value = std::strtoll(text, &end, 0);
    if (*end == '\0' && errno == 0 && value >= 0) return value;
    warn(fmt::format("ignoring {}={}: it is not a number from 0 to 2^63", name, text));
    return std::nullopt;
}

bool is_split_in_environment() {
    const char* text = std::getenv("ANYBLAS_FP32_MODE");
    const std::string_view mode = text ? text : "";
    if (!mode.empty() && mode != "native" && mode != "split")
        warn(fmt::format("ignoring ANYBLAS_FP32_MODE={}: it is neither native nor split", mode));
    return mode == "split";
}

bool has_fp32_kernel(const Handle& handle, std::string_view name) {
    return std::ranges::any_of(handle.context.selector().solutions(), [&](const Solution& solution) {
        return solution.kernel->name == name && solution.spec.types.input == Type::f32;
    });
}

template <class FindDevice>
rocblas_status create(const char* function, rocblas_handle* handle, FindDevice find) {
    if (!handle) return rocblas_status_invalid_handle;
    *handle = nullptr;
    return guarded(function, [&] {
        *handle = new Handle(*find());
        trace(*handle, "rocblas_create_handle");
    });
}

template <class Member, class Value>
rocblas_status set(const char* function, rocblas_handle handle, Member Handle::* member, Value value) {
    if (!handle) return rocblas_status_invalid_handle;
    trace(handle, function, value);
    handle->*member = value;
    return rocblas_status_success;
}

template <class Member, class Value>
rocblas_status get(const char* function, rocblas_handle handle, Member Handle::* member, Value* value) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!value) return rocblas_status_invalid_pointer;
    *value = static_cast<Value>(handle->*member);
    trace(handle, function, *value);
    return rocblas_status_success;
}

}  // namespace

_rocblas_handle::_rocblas_handle(Device& device) : context(device) {
    atomics_mode = number_in_environment("ROCBLAS_DEFAULT_ATOMICS_MODE").value_or(rocblas_release.allows_atomics) != 0;
    check_numerics = static_cast<int>(number_in_environment("ROCBLAS_CHECK_NUMERICS").value_or(0));
    if (is_split_in_environment() && has_fp32_kernel(*this, "gemm_split")) fp32_mode = anyblas_fp32_split;
    logs = open_logs(number_in_environment("ROCBLAS_LAYER").value_or(0));
    gemm_overrides = gemm_overrides_in_environment();

    const i64 initial = std::exchange(next_initial_workspace, 0);
    if (const i64 size = number_in_environment("ROCBLAS_DEVICE_MEMORY_SIZE").value_or(0); size > 0) {
        context.scratch().fix_size(size);
    } else if (initial > 0) {
        context.scratch().lend(initial, context.stream);  // the memory stays when the lease ends
    }
}

rocblas_status rocblas_create_handle(rocblas_handle* handle) {
    return create(__func__, handle, [] { return &default_device(); });
}

rocblas_status anyblas_create_handle(rocblas_handle* handle, const char* device_id) {
    return create(__func__, handle, [&] { return device_id ? &find_device(device_id) : &default_device(); });
}

rocblas_status anyblas_private_create_handle(rocblas_handle* handle, Device* device) {
    return create(__func__, handle, [&] { return device; });
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle) {
    trace(handle, __func__);
    if (!handle) return rocblas_status_invalid_handle;
    return guarded(__func__, [&] {
        if (handle->context.scratch().is_leased()) {
            throw Error(Failure::internal, "workspace from rocblas_device_malloc_alloc has not been freed");
        }
        delete handle;
    });
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream) {
    trace(handle, __func__, stream);
    if (!handle) return rocblas_status_invalid_handle;
    if (stream == handle->context.stream) return rocblas_status_success;
    return guarded(__func__, [&] {
        if (!handle->context.device().is_valid_stream(stream)) return rocblas_status_invalid_value;
        handle->context.stream = stream;
        return rocblas_status_success;
    });
}

rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t* stream) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!stream) return rocblas_status_invalid_pointer;
    *stream = static_cast<hipStream_t>(handle->context.stream);
    trace(handle, __func__, *stream);
    return rocblas_status_success;
}

rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode) {
    return set(__func__, handle, &Handle::pointer_mode, static_cast<int>(pointer_mode));
}
rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode* pointer_mode) {
    return get(__func__, handle, &Handle::pointer_mode, pointer_mode);
}

rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode atomics_mode) {
    return set(__func__, handle, &Handle::atomics_mode, static_cast<int>(atomics_mode));
}
rocblas_status rocblas_get_atomics_mode(rocblas_handle handle, rocblas_atomics_mode* atomics_mode) {
    return get(__func__, handle, &Handle::atomics_mode, atomics_mode);
}

rocblas_status rocblas_set_performance_metric(rocblas_handle handle, rocblas_performance_metric metric) {
    return set(__func__, handle, &Handle::performance_metric, static_cast<int>(metric));
}
rocblas_status rocblas_get_performance_metric(rocblas_handle handle, rocblas_performance_metric* metric) {
    return get(__func__, handle, &Handle::performance_metric, metric);
}

rocblas_status rocblas_set_math_mode(rocblas_handle handle, rocblas_math_mode math_mode) {
    const bool uses_tf32 = handle && math_mode == rocblas_xf32_xdl_math_op && has_fp32_kernel(*handle, "gemm_wgmma");
    return set(__func__, handle, &Handle::math_mode, uses_tf32 ? math_mode : rocblas_default_math);
}
rocblas_status rocblas_get_math_mode(rocblas_handle handle, rocblas_math_mode* math_mode) {
    return get(__func__, handle, &Handle::math_mode, math_mode);
}

rocblas_status anyblas_set_fp32_mode(rocblas_handle handle, anyblas_fp32_mode mode) {
    if (!handle) return rocblas_status_invalid_handle;
    const int asked = static_cast<int>(mode);
    if (asked != anyblas_fp32_native && asked != anyblas_fp32_split) return rocblas_status_invalid_value;
    return set(__func__, handle, &Handle::fp32_mode, has_fp32_kernel(*handle, "gemm_split") ? asked : 0);
}
rocblas_status anyblas_get_fp32_mode(rocblas_handle handle, anyblas_fp32_mode* mode) {
    return get(__func__, handle, &Handle::fp32_mode, mode);
}

rocblas_status rocblas_set_batch_alpha_stride(rocblas_handle handle, rocblas_stride alpha_stride) {
    return set(__func__, handle, &Handle::alpha_stride, alpha_stride);
}
rocblas_status rocblas_get_batch_alpha_stride(rocblas_handle handle, rocblas_stride* alpha_stride) {
    return get(__func__, handle, &Handle::alpha_stride, alpha_stride);
}

rocblas_status rocblas_set_batch_beta_stride(rocblas_handle handle, rocblas_stride beta_stride) {
    return set(__func__, handle, &Handle::beta_stride, beta_stride);
}
rocblas_status rocblas_get_batch_beta_stride(rocblas_handle handle, rocblas_stride* beta_stride) {
    return get(__func__, handle, &Handle::beta_stride, beta_stride);
}

rocblas_status rocblas_set_start_stop_events(rocblas_handle handle, hipEvent_t startEvent, hipEvent_t stopEvent) {
    if (handle) handle->start_event = startEvent;
    return set(__func__, handle, &Handle::stop_event, stopEvent);
}

rocblas_status rocblas_set_solution_fitness_query(rocblas_handle handle, double* fitness) {
    if (handle && fitness) *fitness = std::numeric_limits<double>::lowest();
    return set(__func__, handle, &Handle::fitness, fitness);
}
