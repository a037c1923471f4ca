// Level 1 on a few elements, which LAPACK calls in its inner loops: choosing a kernel would take longer than the work.
// Each function returns false, having touched nothing, if it leaves the call to the library's routine.
#pragma once

#include <atomic>

#include "api/status.hpp"
#include "host/vector_loops.hpp"
#include "netlib/host_handle.hpp"
#include "runtime/host_device.hpp"

namespace anyblas::netlib::short_vector {

using host::parts_of;
using host::reals_in;

// Up to here a plain loop is about as fast as a kernel with its overhead.
template <class T>
bool is_short(int n, const T* x, int increment) {
    return n > 0 && n <= (is_complex_v<T> ? 96 : 256) && increment > 0 && x != nullptr;
}

template <class T>
[[gnu::cold]] const host::VectorLoops<T>* make_loops() {
    const host::VectorLoops<T>* loops = nullptr;
    guarded("level 1", [&] { loops = new host::VectorLoops<T>(isa_of(host_handle().context.device())); });
    return loops;
}

template <class T>
inline constexpr int least_vectorised = 24 / reals_in<T>;

// The kernels' own loops, for vectors that are contiguous and too short for a second thread; otherwise null.
template <class T>
const host::VectorLoops<T>* loops_for(int n, const T* x, int incx, const T* y, int incy,
                                      int shortest = least_vectorised<T>) {
    constexpr int most_bytes = 32 << 10;
    if (n < shortest || n > most_bytes / static_cast<int>(sizeof(T))) return nullptr;
    if (incx != 1 || incy != 1 || !x || !y) return nullptr;
    static constinit std::atomic<const host::VectorLoops<T>*> loops;  // a fork could inherit a guard that is locked
    if (!loops.load(std::memory_order_acquire)) loops = make_loops<T>();
    return loops.load(std::memory_order_acquire);
}

template <class Factor>
Scalar scalar_of(Factor value) {
    constexpr bool is_single = is_same<Real<Factor>, f32>;
    const Type type = is_complex_v<Factor> ? (is_single ? Type::c32 : Type::c64) : (is_single ? Type::f32 : Type::f64);
    return {.value = convert<c64>(value), .type = type};
}

template <class T>
[[gnu::always_inline]] inline bool map_in_vectors(MapKind kind, int n, T* x, int incx, T* y, int incy,
                                                  const Scalar& alpha = {}, const Scalar& sine = {}) {
    // Those loops fuse multiplications and additions, and an element should round alike at every length.
    const bool is_fused = kind == MapKind::axpy || kind == MapKind::rotate || is_complex(alpha.type);
    const auto* loops = loops_for(n, x, incx, y, incy, is_fused ? 1 : least_vectorised<T>);
    if (loops) loops->map({kind, {.alpha = alpha, .sine = sine}, 0}, parts_of(x), parts_of(y), n * reals_in<T>);
    return loops != nullptr;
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
    for (i64 i = 0; i < n; ++i) visit(x[i * incx], y[i * incy]);
    return true;
}

template <class T>
bool copy(int n, T* x, int incx, T* y, int incy) {
    if (map_in_vectors(MapKind::copy, n, x, incx, y, incy)) return true;
    return for_each_pair(n, x, incx, y, incy, [](const T& from, T& to) { to = from; });
}

template <class T>
bool swap(int n, T* x, int incx, T* y, int incy) {
    if (map_in_vectors(MapKind::swap, n, x, incx, y, incy)) return true;
    return for_each_pair(n, x, incx, y, incy, [](T& first, T& second) {
        const T old_first = first;
        first = second;
        second = old_first;
    });
}

template <class T>
bool axpy(int n, const T* alpha, T* x, int incx, T* y, int incy) {
    if (!alpha || *alpha == T{}) return false;
    if (map_in_vectors(MapKind::axpy, n, x, incx, y, incy, scalar_of(*alpha))) return true;
    return for_each_pair(n, x, incx, y, incy, [factor = *alpha](const T& from, T& to) { to = factor * from + to; });
}

template <class Factor, class T>
bool scal(int n, const Factor* alpha, T* x, int incx) {
    if (!alpha || *alpha == convert<Factor>(1.0F)) return false;
    if (map_in_vectors(MapKind::scale, n, x, incx, x, incx, scalar_of(*alpha))) return true;
    if (!is_short(n, x, incx)) return false;
    const Factor factor = *alpha;
    for (i64 i = 0; i < n; ++i) x[i * incx] = scaled(factor, x[i * incx]);
    return true;
}

template <class T>
bool rot(int n, T* x, int incx, T* y, int incy, const Real<T>* c, const Real<T>* s) {
    if (!c || !s) return false;
    if (map_in_vectors(MapKind::rotate, n, x, incx, y, incy, scalar_of(*c), scalar_of(*s))) return true;
    return for_each_pair(n, x, incx, y, incy, [cosine = *c, sine = *s](T& first, T& second) {
        const T old_first = first;
        first = times_real(cosine, old_first) + times_real(sine, second);
        second = times_real(cosine, second) - times_real(sine, old_first);
    });
}

template <bool conjugate = false, class T>
bool dot(int n, T* x, int incx, T* y, int incy, T* result) {
    if (!result) return false;
    if (const auto* loops = loops_for(n, x, incx, y, incy)) {
        *result = loops->dot(parts_of(x), parts_of(y), n * reals_in<T>, conjugate);
        return true;
    }
    T sum{};
    const auto add = [&](T first, T second) { sum = sum + conjugate_if(conjugate, first) * second; };
    if (!for_each_pair(n, x, incx, y, incy, add)) return false;
    *result = sum;
    return true;
}

template <class T>
bool dotc(int n, T* x, int incx, T* y, int incy, T* result) {
    return dot<true>(n, x, incx, y, incy, result);
}

template <class T>
bool asum(int n, T* x, int incx, Real<T>* result) {
    if (!result) return false;
    if (const auto* loops = loops_for(n, x, incx, x, incx)) {
        *result = loops->asum(parts_of(x), n * reals_in<T>);
        return true;
    }
    if (!is_short(n, x, incx)) return false;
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
    const auto* loops = loops_for(n, x, incx, x, incx);
    if (!result || (!loops && !is_short(n, x, incx))) return false;
    // A NaN counts only as the first element, where nothing is larger.
    Real<T> largest = sum_of_parts(x[0]);
    const i64 whole = loops ? n * reals_in<T> / host::key_grain * host::key_grain : 0;
    const auto raise = [&](Real<T> size) { largest = size > largest ? size : largest; };
    if (whole > 0) raise(loops->largest(parts_of(x), whole, 1));
    for (i64 i = whole / reals_in<T>; i < n; ++i) raise(sum_of_parts(x[i * incx]));
    i64 index = 0;
    while (!__builtin_isnan(largest) && index + 1 < n && sum_of_parts(x[index * incx]) != largest) ++index;
    *result = static_cast<i32>(index + 1);
    return true;
}

}  // namespace anyblas::netlib::short_vector
