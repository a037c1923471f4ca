- { rocblas_function: "rocblas_sgemm", atomics_mode: atomics_allowed, transA: 'N', transB: 'T', M: 96, N: 40, K: 24, alpha: 2.0, lda: 96, ldb: 40, beta: 0.0, ldc: 96, call_count: 3 }
the program's own output
- { rocblas_function: "rocblas_zdotc_strided_batched_64", N: 1000, incx: 1, stride_x: 1000, incy: -1, stride_y: 0, batch_count: 4, call_count: 1 }
