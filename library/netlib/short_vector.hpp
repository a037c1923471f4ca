// Level 1 on a few elements, which LAPACK calls in its inner loops: choosing a kernel would take longer than the work.
// Each function returns false, having touched nothing, if it leaves the call to the library's routine.
#pragma once

#include "args/level1_arithmetic.hpp"

namespace anyblas::netlib::short_vector {

// Up to here a plain loop is about as fast as a kernel with its overhead.
template <class T>
inline constexpr int longest = is_complex_v<T> ? 96 : 256;

template <class T>
bool is_short(int n, const T* x, int increment) {
    return n > 0 && n <= longest<T> && increment > 0 && x != nullptr;
}

// A real factor scales each part on its own, so that an infinite part does not make the other one NaN.
template <class Factor, class T>
T scaled(Factor factor, T value) {
    if constexpr (is_complex_v<Factor>) {
        return factor * value;
    } else {
        return times_real(factor, value);
    }
}

template <class T, class Visit>
bool for_each_pair(int n, T* x, int incx, T* y, int incy, Visit visit) {
    if (!is_short(n, x, incx) || !is_short(n, y, incy)) return false;
    if (incx == 1 && incy == 1) {  // apart, so that the compiler vectorises it
        for (i64 i = 0; i < n; ++i) visit(x[i], y[i]);
    } else {
        for (i64 i = 0; i < n; ++i) visit(x[i * incx], y[i * incy]);
    }
    return true;
}

template <class T>
bool copy(int n, T* x, int incx, T* y, int incy) {
    return for_each_pair(n, x, incx, y, incy, [](const T& from, T& to) { to = from; });
}

template <class T>
bool swap(int n, T* x, int incx, T* y, int incy) {
    return for_each_pair(n, x, incx, y, incy, [](T& first, T& second) {
        const T old_first = first;
        first = second;
        second = old_first;
    });
}

template <class T>
bool axpy(int n, const T* alpha, T* x, int incx, T* y, int incy) {
    if (!alpha || *alpha == T{}) return false;
    return for_each_pair(n, x, incx, y, incy, [factor = *alpha](const T& from, T& to) { to = factor * from + to; });
}

template <class Factor, class T>
bool scal(int n, const Factor* alpha, T* x, int incx) {
    if (!alpha || *alpha == convert<Factor>(1.0F) || !is_short(n, x, incx)) return false;
    const Factor factor = *alpha;
    for (i64 i = 0; i < n; ++i) x[i * incx] = scaled(factor, x[i * incx]);
    return true;
}

template <class T>
bool rot(int n, T* x, int incx, T* y, int incy, const Real<T>* c, const Real<T>* s) {
    if (!c || !s) return false;
    return for_each_pair(n, x, incx, y, incy, [cosine = *c, sine = *s](T& first, T& second) {
        const T old_first = first;
        first = times_real(cosine, old_first) + times_real(sine, second);
        second = times_real(cosine, second) - times_real(sine, old_first);
    });
}

template <bool conjugate = false, class T>
bool dot(int n, T* x, int incx, T* y, int incy, T* result) {
    T sum{};
    const auto add = [&](T first, T second) { sum = sum + conjugate_if(conjugate, first) * second; };
    if (!result || !for_each_pair(n, x, incx, y, incy, add)) return false;
    *result = sum;
    return true;
}

template <class T>
bool dotc(int n, T* x, int incx, T* y, int incy, T* result) {
    return dot<true>(n, x, incx, y, incy, result);
}

template <class T>
bool asum(int n, T* x, int incx, Real<T>* result) {
    if (!result || !is_short(n, x, incx)) return false;
    Real<T> sum = 0;
    for (i64 i = 0; i < n; ++i) sum += sum_of_parts(x[i * incx]);
    *result = sum;
    return true;
}

// Only where the plain sum of squares is in the safe range.
template <class T>
bool nrm2(int n, T* x, int incx, Real<T>* result) {
    T squares{};
    if (!result || !dotc(n, x, incx, x, incx, &squares)) return false;
    const auto sum = convert<Real<T>>(squares);
    if (SumOfSquares<Real<T>>().add_or_find_scale(sum) != 1) return false;
    *result = refined_sqrt(sum);
    return true;
}

template <class T>
bool iamax(int n, T* x, int incx, i32* result) {
    if (!result || !is_short(n, x, incx)) return false;
    Real<T> largest = sum_of_parts(x[0]);
    i64 index = 0;
    for (i64 i = 1; i < n; ++i) {
        if (const Real<T> size = sum_of_parts(x[i * incx]); size > largest) largest = size, index = i;
    }
    *result = static_cast<i32>(index + 1);
    return true;
}

}  // namespace anyblas::netlib::short_vector
