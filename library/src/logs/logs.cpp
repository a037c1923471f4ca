#include "logs/logs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/status.hpp"
#include "api/views.hpp"
#include "logs/profile.hpp"
#include "select/logic.hpp"
#include "text/spelling.hpp"

namespace anyblas {

struct Logs {
    std::optional<LogFile> trace, bench, profile, kernels;

    bool operator==(const Logs&) const = default;
};

namespace {

const char* atomics_name(const Handle& handle) {
    return handle.atomics_mode == rocblas_atomics_not_allowed ? "atomics_not_allowed" : "atomics_allowed";
}

bool is_scale(const Argument& argument) {
    return argument.field == Field::data && (argument.array == &Call::alpha || argument.array == &Call::beta);
}

// Fetching a value from a GPU would wait for the stream, and would break a graph capture.
bool can_read_scalars(const Handle& handle) { return handle.has_host_scalars() || handle.context.is_host(); }

std::optional<c64> scalar_value(const Handle& handle, const Array& scalar) {
    const Type type = element_type(scalar.type);
    if (!scalar.data || type == Type::none || !can_read_scalars(handle)) return std::nullopt;
    return api::read_value(scalar.data, type);
}

std::string_view gemm_flags_name(u32 flags) {
    switch (flags) {
        case rocblas_gemm_flags_none: return "none";
        case rocblas_gemm_flags_use_cu_efficiency: return "use_cu_efficiency";
        case rocblas_gemm_flags_fp16_alt_impl: return "fp16_alt_impl";
        case rocblas_gemm_flags_fp16_alt_impl_rnz: return "fp16_alt_impl_round";
        case rocblas_gemm_flags_check_solution_index: return "check_solution_index";
        case rocblas_gemm_flags_stochastic_rounding: return "stochastic_rounding";
        default: return "invalid";
    }
}

std::string traced_argument(const Handle& handle, const Call& call, const Argument& argument) {
    if (argument.field == Field::flags) return std::string(gemm_flags_name(call.flags));
    if (argument.field != Field::data) return argument_text(call, argument);
    const Array& array = call.*argument.array;
    if (is_scale(argument) && !array.data) return "nan";
    const std::optional<c64> value = is_scale(argument) ? scalar_value(handle, array) : std::nullopt;
    if (!value) return fmt::format("{}", array.data);
    return is_complex(element_type(array.type)) ? fmt::format("({:g},{:g})", value->re, value->im)
                                                : fmt::format("{:g}", value->re);
}

std::string trace_line(const Handle& handle, const Function& function, const Call& call) {
    std::string line = function.name;
    for (const Argument& argument : function.arguments) {
        if (argument.field == Field::data && argument.place == Place::results) continue;
        line += ',' + traced_argument(handle, call, argument);
    }
    return fmt::format("{},{}", line, atomics_name(handle));
}

// The bench has no flag for an illegal enum or for a type that no routine takes.
bool can_be_replayed(const Function& function, const Call& call) {
    return *function.bench != '\0' && std::ranges::none_of(function.arguments, [&](const Argument& argument) {
        return (is_enum(argument) && argument_text(call, argument) == "?") ||
               (is_type(argument) && element_type(static_cast<int>(get(call, argument))) == Type::none);
    });
}

// Beyond rocBLAS's flags, only what changes the choice of kernel: a tuner must see the problem that the call was.
Circumstances circumstances_of(const Handle& handle, const Function& function, const Call& call) {
    Circumstances found{scalar_value(handle, call.alpha), scalar_value(handle, call.beta)};
    if (const Overlap overlap = possible_overlap(function); overlap.input) {
        found.in_place = (call.*overlap.input).data == (call.*overlap.output).data;
    }
    if (!handle.has_host_scalars() && function.has(Field::data, &Call::alpha)) found.pointer_mode = "device";
    if (function.has(Field::data, &Call::x) || function.form == Form::batched) return found;
    for (const Slot slot : {&Call::a, &Call::b, &Call::c, &Call::d}) {
        const bool is_aligned = reinterpret_cast<u64>((call.*slot).data) % 16 == 0;
        if (!is_aligned && function.has(Field::ld, slot)) found.misaligned += slot_name(slot);
    }
    return found;
}

std::string bench_line(const Handle& handle, const Function& function, const Flags& arguments) {
    return fmt::format("./rocblas-bench{}{}{}", to_string(function_flags(function)), to_string(arguments),
                       handle.atomics_mode == rocblas_atomics_not_allowed ? " --atomics_not_allowed" : "");
}

// So that a solver's ever-changing scalars do not make each call an entry of its own.
const char* scale_category(const std::optional<c64>& value) {
    if (!value || value->im != 0) return "2.0";
    return value->re == 0 ? "0.0" : value->re == 1 ? "1.0" : value->re == -1 ? "-1.0" : "2.0";
}

std::string profile_keys(const Handle& handle, const Function& function, const Flags& arguments,
                         const Circumstances& circumstances) {
    const bool has_scales =
        std::string_view(function.routine).starts_with("gemm") || (function.is_ex && function.has(Field::k));
    std::string types, rest;
    for (const auto& [name, value] : arguments) {
        if (name.ends_with("_type")) {
            types += fmt::format(", {}: \"{}\"", name, value);
        } else if (name.starts_with("alpha") || name.starts_with("beta")) {
            if (!has_scales || name.ends_with('i')) continue;
            rest += fmt::format(", {}: {}", name,
                                scale_category(name == "alpha" ? circumstances.alpha : circumstances.beta));
        } else if (name.starts_with("transpose")) {
            rest += fmt::format(", trans{}: '{}'", name.back(), value);
        } else if (name == "uplo" || name == "side" || name == "diag") {
            rest += fmt::format(", {}: '{}'", name, value);
        } else {
            std::string key = name;
            const bool is_size = key.size() <= 2;  // m, n, k, kl and ku
            if (is_size) std::ranges::transform(key, key.begin(), [](char letter) { return letter - 'a' + 'A'; });
            rest += fmt::format(", {}: {}", key, value.empty() ? "true" : value);
        }
    }
    return fmt::format("rocblas_function: \"{}\", atomics_mode: {}{}{}", function.name, atomics_name(handle), types,
                       rest);
}

template <class... Value>
void trace_setting(const Handle& handle, const char* function, Value... value) noexcept {
    if (!handle.logs->trace) return;
    guarded(function, [&] {
        std::string line = function;
        ((line += fmt::format(",{}", value)), ...);
        handle.logs->trace->write_line(fmt::format("{},{}", line, atomics_name(handle)));
    });
}

}  // namespace

std::shared_ptr<const Logs> open_logs(i64 layer) {
    const auto open = [&](rocblas_layer_mode bit, const char* variable) {
        return (layer & bit) != 0 ? std::optional(LogFile::named_by(variable)) : std::nullopt;
    };
    const Logs wanted{open(rocblas_layer_mode_log_trace, "ROCBLAS_LOG_TRACE_PATH"),
                      open(rocblas_layer_mode_log_bench, "ROCBLAS_LOG_BENCH_PATH"),
                      open(rocblas_layer_mode_log_profile, "ROCBLAS_LOG_PROFILE_PATH"),
                      open(rocblas_layer_mode_log_internal, "ROCBLAS_LOG_TRACE_PATH")};
    return wanted == Logs{} ? nullptr : std::make_shared<const Logs>(wanted);
}

void log_call(const Handle& handle, const Function& function, const Call& call) {
    const Logs& logs = *handle.logs;
    if (logs.trace) logs.trace->write_line(trace_line(handle, function, call));
    if ((!logs.bench && !logs.profile) || !can_be_replayed(function, call)) return;
    const Circumstances circumstances = circumstances_of(handle, function, call);
    Flags arguments = argument_flags(function, call, circumstances);
    if (const int modes = handle.math_mode + 2 * handle.fp32_mode; modes != 0)
        arguments.push_back({"math_mode", std::to_string(modes)});
    if (logs.bench) logs.bench->write_line(bench_line(handle, function, arguments));
    if (logs.profile) count_call(*logs.profile, profile_keys(handle, function, arguments, circumstances));
}

void log_kernels(const Handle& handle, std::span<const Decision> decisions) {
    const std::optional<LogFile>& file = handle.logs->kernels;
    for (size_t i = 0; file && i < decisions.size(); ++i) {
        const auto& [plan, index] = decisions[i].chosen;
        file->write_line(fmt::format("anyblas_kernel,{},{},{},{},{}", to_string(decisions[i].problem),
                                     plan.solution->spec.symbol, plan.split, index, decisions[i].reason));
    }
}

bool logs_kernels(const Handle& handle) { return handle.logs->kernels.has_value(); }

void write_trace(const Handle& handle, const char* function) noexcept { trace_setting(handle, function); }
void write_trace(const Handle& handle, const char* function, i64 value) noexcept {
    trace_setting(handle, function, value);
}
void write_trace(const Handle& handle, const char* function, const void* address) noexcept {
    trace_setting(handle, function, address);
}

}  // namespace anyblas
