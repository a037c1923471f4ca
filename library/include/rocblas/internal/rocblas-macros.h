#ifndef ROCBLAS_MACROS_H
#define ROCBLAS_MACROS_H

/* The macros below must not see the declarations. */
#include <rocblas/internal/rocblas-auxiliary.h>
#include <rocblas/internal/rocblas-functions.h>

/* Old callers pass workspace arguments after the last one that these three take. They are dropped. */
#define rocblas_gemm_ex(...) ROCBLAS_FIRST_24_(rocblas_gemm_ex, __VA_ARGS__, 0)
#define rocblas_gemm_strided_batched_ex(...) ROCBLAS_FIRST_29_(rocblas_gemm_strided_batched_ex, __VA_ARGS__, 0)
#define rocblas_trsm_ex(...) ROCBLAS_FIRST_15_(rocblas_trsm_ex, __VA_ARGS__, 0)

#define ROCBLAS_FIRST_15_(function, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, ...) \
    function(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
#define ROCBLAS_FIRST_24_(function, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, ...) \
    function(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#define ROCBLAS_FIRST_29_(function, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, \
                          B, C, ...)                                                                                 \
    function(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C)

/* Runs `call` with the two events recorded around its work. */
#define ROCBLAS_INVOKE_START_STOP_EVENTS(handle, start, stop, call)                         \
    do {                                                                                    \
        rocblas_handle rocblas_timed_handle_ = (handle);                                    \
        rocblas_set_start_stop_events(rocblas_timed_handle_, (start), (stop));              \
        call;                                                                               \
        rocblas_set_start_stop_events(rocblas_timed_handle_, (hipEvent_t)0, (hipEvent_t)0); \
    } while (0)

#endif
