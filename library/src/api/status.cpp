#include "api/status.hpp"

#include <rocblas/internal/rocblas-auxiliary.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <new>

#include "runtime/error.hpp"

namespace anyblas {
namespace {

rocblas_status status_of(Failure failure) {
    switch (failure) {
        case Failure::out_of_memory: return rocblas_status_memory_error;
        case Failure::bad_pointer: return rocblas_status_invalid_pointer;
        case Failure::bad_device: return rocblas_status_invalid_handle;
        case Failure::bad_value: return rocblas_status_invalid_value;
        case Failure::code_refused: return rocblas_status_arch_mismatch;
        default: return rocblas_status_internal_error;
    }
}

// The line is built on the stack, because the cause may be that memory has run out.
rocblas_status report(const char* function, const char* cause, rocblas_status status) noexcept {
    std::array<char, 2048> line{};
    std::snprintf(line.data(), line.size(), "%s: %s", function, cause);
    try {
        warn(line.data());
    } catch (...) {
        return status;
    }
    return status;
}

}  // namespace

rocblas_status report_exception(const char* function) noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return report(function, error.what(), status_of(error.failure()));
    } catch (const std::bad_alloc&) {
        return report(function, "out of host memory", rocblas_status_memory_error);
    } catch (const std::exception& error) {
        return report(function, error.what(), rocblas_status_internal_error);
    } catch (...) {
        return report(function, "unknown exception", rocblas_status_internal_error);
    }
}

}  // namespace anyblas

const char* rocblas_status_to_string(rocblas_status status) {
    static constexpr std::array names = {
        "rocblas_status_success",         "rocblas_status_invalid_handle",      "rocblas_status_not_implemented",
        "rocblas_status_invalid_pointer", "rocblas_status_invalid_size",        "rocblas_status_memory_error",
        "rocblas_status_internal_error",  "rocblas_status_perf_degraded",       "rocblas_status_size_query_mismatch",
        "rocblas_status_size_increased",  "rocblas_status_size_unchanged",      "rocblas_status_invalid_value",
        "rocblas_status_continue",        "rocblas_status_check_numerics_fail", "rocblas_status_excluded_from_build",
        "rocblas_status_arch_mismatch",
    };
    // C may pass any value, and reading one that the enum cannot hold is undefined in C++.
    unsigned index = 0;
    static_assert(sizeof index == sizeof status);
    std::memcpy(&index, &status, sizeof index);
    return index < names.size() ? names[index] : "<undefined rocblas_status value>";
}
