// The handle's workspace as callers see it: its modes, size queries, and lending to other libraries.
#include <rocblas/internal/rocblas-auxiliary.h>

#include <algorithm>
#include <cstdarg>
#include <memory>
#include <vector>

#include "api/handle.hpp"
#include "api/status.hpp"
#include "runtime/error.hpp"

using namespace anyblas;

struct rocblas_device_malloc_base {
    Scratch::Lease lease;
    std::vector<void*> pieces;
};

namespace {

constexpr i64 piece_alignment = 64;

// More than any device has, and small enough that sums and rounding cannot overflow.
i64 bounded(size_t bytes) { return static_cast<i64>(std::min(bytes, size_t{1} << 60)); }

i64 next_piece(va_list& sizes) { return round_up(bounded(va_arg(sizes, size_t)), piece_alignment); }

template <class Change>
rocblas_status change_mode(const char* function, rocblas_handle handle, bool to_managed, Change change) {
    if (!handle) return rocblas_status_invalid_handle;
    return guarded(function, [&] {
        Scratch& scratch = handle->context.scratch();
        if (scratch.is_leased())
            throw Error(Failure::internal, "the workspace cannot change while part of it is borrowed");
        to_managed ? scratch.manage() : change(scratch);
    });
}

bool is_in_mode(rocblas_handle handle, Scratch::Mode mode) {
    return handle && handle->context.scratch().mode() == mode;
}

rocblas_status borrow(Context& context, size_t count, va_list& sizes, rocblas_device_malloc_base*& result) {
    std::vector<i64> starts{0};
    for (size_t i = 0; i < count; ++i) starts.push_back(bounded(starts.back() + next_piece(sizes)));

    auto loan = std::make_unique<rocblas_device_malloc_base>();
    if (starts.back() > 0) {
        loan->lease = context.scratch().lend(starts.back(), context.stream);
        if (!loan->lease) return rocblas_status_memory_error;
    }
    for (size_t i = 0; i < count; ++i) {
        loan->pieces.push_back(starts[i] == starts[i + 1] ? nullptr
                                                          : static_cast<char*>(loan->lease.data()) + starts[i]);
    }
    result = loan.release();
    return rocblas_status_success;
}

}  // namespace

rocblas_status _rocblas_handle::raise_queried_size(i64 bytes) {
    if (!queried_size) return rocblas_status_size_query_mismatch;
    if (bytes <= *queried_size) return rocblas_status_size_unchanged;
    queried_size = bytes;
    return rocblas_status_size_increased;
}

rocblas_status rocblas_set_device_memory_size(rocblas_handle handle, size_t size) {
    return change_mode(__func__, handle, size == 0, [&](Scratch& scratch) { scratch.fix_size(bounded(size)); });
}

rocblas_status rocblas_set_workspace(rocblas_handle handle, void* addr, size_t size) {
    return change_mode(__func__, handle, !addr || size == 0,
                       [&](Scratch& scratch) { scratch.use_callers_buffer(addr, bounded(size)); });
}

rocblas_status rocblas_get_device_memory_size(rocblas_handle handle, size_t* size) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!size) return rocblas_status_invalid_pointer;
    *size = handle->context.scratch().limit();
    return rocblas_status_success;
}

bool rocblas_is_managing_device_memory(rocblas_handle handle) { return is_in_mode(handle, Scratch::Mode::managed); }

bool rocblas_is_user_managing_device_memory(rocblas_handle handle) {
    return is_in_mode(handle, Scratch::Mode::fixed_size);
}

bool rocblas_is_device_memory_size_query(rocblas_handle handle) { return handle && handle->queried_size; }

rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle) {
    if (!handle) return rocblas_status_invalid_handle;
    if (handle->queried_size) return rocblas_status_size_query_mismatch;
    handle->queried_size = 0;
    return rocblas_status_success;
}

rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t* size) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!handle->queried_size) return rocblas_status_size_query_mismatch;
    if (!size) return rocblas_status_invalid_pointer;
    *size = *handle->queried_size;
    handle->queried_size.reset();
    return rocblas_status_success;
}

rocblas_status rocblas_set_optimal_device_memory_size_impl(rocblas_handle handle, size_t count, ...) {
    if (!handle) return rocblas_status_invalid_handle;
    va_list sizes;
    va_start(sizes, count);
    i64 total = 0;
    for (size_t i = 0; i < count; ++i) total = bounded(total + next_piece(sizes));
    va_end(sizes);
    return handle->raise_queried_size(total);
}

rocblas_status rocblas_device_malloc_alloc(rocblas_handle handle, rocblas_device_malloc_base** res, size_t count, ...) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!res) return rocblas_status_invalid_pointer;
    if (count == 0) return rocblas_status_invalid_size;
    *res = nullptr;
    va_list sizes;
    va_start(sizes, count);
    const rocblas_status status = guarded(__func__, [&] { return borrow(handle->context, count, sizes, *res); });
    va_end(sizes);
    return status;
}

bool rocblas_device_malloc_success(rocblas_device_malloc_base* ptr) { return ptr != nullptr; }

rocblas_status rocblas_device_malloc_get(rocblas_device_malloc_base* ptr, size_t index, void** res) {
    if (!ptr || !res) return rocblas_status_invalid_pointer;
    if (index >= ptr->pieces.size()) return rocblas_status_invalid_value;
    *res = ptr->pieces[index];
    return rocblas_status_success;
}

rocblas_status rocblas_device_malloc_ptr(rocblas_device_malloc_base* ptr, void** res) {
    if (ptr && res && ptr->pieces.size() != 1) return rocblas_status_invalid_value;
    return rocblas_device_malloc_get(ptr, 0, res);
}

rocblas_status rocblas_device_malloc_free(rocblas_device_malloc_base* ptr) {
    delete ptr;
    return rocblas_status_success;
}

void rocblas_device_malloc_set_default_memory_size(size_t size) { next_initial_workspace = bounded(size); }
