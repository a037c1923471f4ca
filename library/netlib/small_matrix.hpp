// The routines that LAPACK's unblocked and recursive code calls on a few elements, as short_vector.hpp has level 1.
// Each returns false, having touched nothing, for a call that is larger, empty or illegal, or whose alpha is 0.
#pragma once

#include "netlib/entry.hpp"

namespace anyblas::netlib::small_matrix {

template <class T>
struct View {
    T* data = nullptr;  // null for arguments that are not for us
    i64 down = 0, across = 0;
    bool conjugate = false;

    T& at(i64 row, i64 col) const { return data[row * down + col * across]; }
    T value(i64 row, i64 col) const { return conjugate_if(conjugate, at(row, col)); }
    View transposed() const { return {data, across, down, conjugate}; }
};

// op(A), which is `rows` by `cols`.
template <class T>
View<T> matrix(Caller caller, T* data, int ld, int rows, int cols, int operation = rocblas_operation_none) {
    const bool by_columns = (operation == rocblas_operation_none) != (caller == Caller::row_major);
    if (caller == Caller::illegal_layout || ld < (by_columns ? rows : cols) || operation < rocblas_operation_none ||
        operation > rocblas_operation_conjugate_transpose) {
        return {};
    }
    return {data, by_columns ? 1 : ld, by_columns ? ld : 1, operation == rocblas_operation_conjugate_transpose};
}

template <class T>
View<T> column(T* data, int increment, bool conjugate = false) {
    return {increment > 0 ? data : nullptr, increment, 0, conjugate};
}

// Up to where plain loops take about as long as the library's checks, choice and set-up.
template <class T>
bool is_small(const T* alpha, i64 m, i64 n, i64 k) {
    constexpr i64 weight = is_complex_v<T> ? 3 : 1, steps_to_start_a_sum = is_complex_v<T> ? 0 : 2;
    const i64 most = (n == 1 || k == 1 ? 300 : 512) / weight, steps = k > 1 ? k + steps_to_start_a_sum : 1;
    return m > 0 && n > 0 && k > 0 && m * n <= most && m * n * steps <= most && alpha && !(*alpha == T{});
}

inline bool is_triangle(int uplo) { return uplo == rocblas_fill_upper || uplo == rocblas_fill_lower; }

// C = alpha A B + beta C
template <class T>
[[gnu::always_inline]] inline bool multiply(i64 m, i64 n, i64 k, const T* alpha, View<T> a, View<T> b, const T* beta,
                                            View<T> c, int uplo = rocblas_fill_full) {
    if (!is_small(alpha, m, n, k) || !a.data || !b.data || !beta || !c.data) return false;
    const T scale = *alpha, kept = *beta;
    const bool overwrites = kept == T{}, adds = kept == convert<T>(1.0F);
    for (i64 j = 0; j < n; ++j) {
        const i64 end = uplo == rocblas_fill_upper ? j + 1 : m;
        i64 i = uplo == rocblas_fill_lower ? j : 0;
        if (k == 1 && adds) {
            for (const T factor = scale * b.value(0, j); i < end; ++i) c.at(i, j) = c.at(i, j) + a.value(i, 0) * factor;
        }
        for (; i < end; ++i) {
            T sum = a.value(i, 0) * b.value(0, j);
            for (i64 l = 1; l < k; ++l) sum = sum + a.value(i, l) * b.value(l, j);
            T& result = c.at(i, j);
            result = overwrites ? scale * sum : scale * sum + (adds ? result : kept * result);
        }
    }
    return true;
}

template <class T>
bool gemm(Caller caller, int trans_a, int trans_b, int m, int n, int k, T* alpha, T* a, int lda, T* b, int ldb, T* beta,
          T* c, int ldc) {
    return multiply(m, n, k, alpha, matrix(caller, a, lda, m, k, trans_a), matrix(caller, b, ldb, k, n, trans_b), beta,
                    matrix(caller, c, ldc, m, n));
}

template <class T>
bool syrk(Caller caller, int uplo, int trans, int n, int k, T* alpha, T* a, int lda, T* beta, T* c, int ldc) {
    const View<T> factor = matrix(caller, a, lda, n, k, trans);
    return is_triangle(uplo) && !factor.conjugate &&
           multiply(n, n, k, alpha, factor, factor.transposed(), beta, matrix(caller, c, ldc, n, n), uplo);
}

template <class T>
bool gemv(Caller caller, int trans, int m, int n, T* alpha, T* a, int lda, T* x, int incx, T* beta, T* y, int incy) {
    const int rows = trans == rocblas_operation_none ? m : n, cols = trans == rocblas_operation_none ? n : m;
    return multiply(rows, 1, cols, alpha, matrix(caller, a, lda, rows, cols, trans), column(x, incx), beta,
                    column(y, incy));
}

template <bool conjugate = false, class T>
bool ger(Caller caller, int m, int n, T* alpha, T* x, int incx, T* y, int incy, T* a, int lda) {
    constexpr T one = convert<T>(1.0F);
    return multiply(m, n, 1, alpha, column(x, incx), column(y, incy, conjugate).transposed(), &one,
                    matrix(caller, a, lda, m, n));
}

template <class T>
bool gerc(Caller caller, int m, int n, T* alpha, T* x, int incx, T* y, int incy, T* a, int lda) {
    return ger<true>(caller, m, n, alpha, x, incx, y, incy, a, lda);
}

// Complex division needs care for its range, so it is left to the library.
template <class T>
bool trsm(Caller caller, int side, int uplo, int trans, int diag, int m, int n, T* alpha, T* a_data, int lda, T* b_data,
          int ldb) {
    const bool is_left = side == rocblas_side_left, is_unit = diag == rocblas_diagonal_unit;
    const int order = is_left ? m : n, systems = is_left ? n : m;
    if ((!is_left && side != rocblas_side_right) || !is_triangle(uplo) ||
        (!is_unit && (is_complex_v<T> || diag != rocblas_diagonal_non_unit)) ||
        !is_small(alpha, order, systems, order)) {
        return false;
    }
    View<T> a = matrix(caller, a_data, lda, order, order, trans), b = matrix(caller, b_data, ldb, m, n);
    if (!a.data || !b.data) return false;
    if (!is_left) a = a.transposed(), b = b.transposed();
    const bool is_lower = ((uplo == rocblas_fill_lower) == (trans == rocblas_operation_none)) == is_left;
    for (i64 solved = 0; solved < order; ++solved) {
        const i64 i = is_lower ? solved : order - 1 - solved, first = is_lower ? 0 : i + 1;
        for (i64 j = 0; j < systems; ++j) {
            T rest = *alpha * b.at(i, j);
            for (i64 l = first; l < first + solved; ++l) rest = rest - a.value(i, l) * b.at(l, j);
            if constexpr (!is_complex_v<T>) rest = is_unit ? rest : rest / a.at(i, i);
            b.at(i, j) = rest;
        }
    }
    return true;
}

}  // namespace anyblas::netlib::small_matrix
