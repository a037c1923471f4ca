// Copies between host and device. They take no handle, so they use the default device.
#include <rocblas/internal/rocblas-auxiliary.h>

#include <optional>

#include "api/status.hpp"
#include "runtime/device.hpp"

using namespace anyblas;

namespace {

// A vector is one row, with its increment for a leading dimension. Without a stream the copy is waited for.
rocblas_status transfer(const char* function, i64 rows, i64 cols, i64 element_bytes, const void* from, i64 from_ld,
                        void* to, i64 to_ld, std::optional<Stream> stream = std::nullopt) {
    if (rows == 0 || cols == 0) return rocblas_status_success;
    if (rows < 0 || cols < 0 || element_bytes <= 0 || from_ld < rows || to_ld < rows)
        return rocblas_status_invalid_size;
    if (cols == 1) from_ld = to_ld = rows;
    if (i64 span = 0; __builtin_mul_overflow(max(from_ld, to_ld), cols, &span) ||
                      __builtin_mul_overflow(span, element_bytes, &span)) {
        return rocblas_status_invalid_size;
    }
    if (!from || !to) return rocblas_status_invalid_pointer;

    if (from_ld == rows && to_ld == rows) {
        from_ld = to_ld = rows *= cols;
        cols = 1;
    }
    const auto bytes = [&](i64 elements) { return static_cast<size_t>(elements * element_bytes); };
    return guarded(function, [&] {
        Device& device = default_device();
        device.copy({to, bytes(to_ld), from, bytes(from_ld), bytes(rows), static_cast<size_t>(cols)},
                    stream.value_or(nullptr));
        if (!stream) device.synchronize(nullptr);
    });
}

}  // namespace

rocblas_status rocblas_get_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
                                  rocblas_int lda, void* b, rocblas_int ldb) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb);
}

rocblas_status rocblas_get_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda, void* b,
                                     int64_t ldb) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb);
}

rocblas_status rocblas_get_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
                                        rocblas_int lda, void* b, rocblas_int ldb, hipStream_t stream) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb, stream);
}

rocblas_status rocblas_get_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda,
                                           void* b, int64_t ldb, hipStream_t stream) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb, stream);
}

rocblas_status rocblas_get_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
                                  rocblas_int incy) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_get_vector_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y, int64_t incy) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_get_vector_async(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
                                        rocblas_int incy, hipStream_t stream) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy, stream);
}

rocblas_status rocblas_get_vector_async_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y,
                                           int64_t incy, hipStream_t stream) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy, stream);
}

rocblas_status rocblas_set_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
                                  rocblas_int lda, void* b, rocblas_int ldb) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb);
}

rocblas_status rocblas_set_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda, void* b,
                                     int64_t ldb) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb);
}

rocblas_status rocblas_set_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size, const void* a,
                                        rocblas_int lda, void* b, rocblas_int ldb, hipStream_t stream) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb, stream);
}

rocblas_status rocblas_set_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a, int64_t lda,
                                           void* b, int64_t ldb, hipStream_t stream) {
    return transfer(__func__, rows, cols, elem_size, a, lda, b, ldb, stream);
}

rocblas_status rocblas_set_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
                                  rocblas_int incy) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_set_vector_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y, int64_t incy) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy);
}

rocblas_status rocblas_set_vector_async(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx, void* y,
                                        rocblas_int incy, hipStream_t stream) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy, stream);
}

rocblas_status rocblas_set_vector_async_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y,
                                           int64_t incy, hipStream_t stream) {
    return transfer(__func__, 1, n, elem_size, x, incx, y, incy, stream);
}
