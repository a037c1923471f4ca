// The edge of the library: no exception crosses it.
#pragma once

#include <rocblas/internal/rocblas-types.h>

#include <type_traits>

namespace anyblas {

// In a catch block: writes one line that names the function and the cause, and returns the matching status.
rocblas_status report_exception(const char* function) noexcept;

// Runs `body`, which returns a status, or nothing for success.
template <class Body>
rocblas_status guarded(const char* function, Body body) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return rocblas_status_success;
        } else {
            return body();
        }
    } catch (...) {
        return report_exception(function);
    }
}

}  // namespace anyblas
