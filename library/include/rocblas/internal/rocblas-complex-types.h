/* The complex types. All their forms have one layout: the real part, then the imaginary part. */
#ifndef ROCBLAS_COMPLEX_TYPES_H
#define ROCBLAS_COMPLEX_TYPES_H

#include <rocblas/internal/rocblas-export.h>

#if defined(ROCM_MATHLIBS_API_USE_HIP_COMPLEX)

#include <hip/hip_complex.h>
typedef hipFloatComplex rocblas_float_complex;
typedef hipDoubleComplex rocblas_double_complex;

#elif !defined(__HIPCC__) || !defined(__cplusplus) || __cplusplus < 201402L

typedef struct {
    float x, y;
} rocblas_float_complex;
typedef struct {
    double x, y;
} rocblas_double_complex;

#else /* HIP C++ gets a class, for use on the host and in kernels. */

extern "C++" {
#include <complex>
#include <ostream>

template <class T>
class rocblas_complex_num {
public:
    using value_type = T;

    rocblas_complex_num() = default;
    ROCBLAS_ANYWHERE_ constexpr rocblas_complex_num(T re, T im = 0) : x(re), y(im) {}
    ROCBLAS_ANYWHERE_ constexpr rocblas_complex_num(const std::complex<T>& z) : x(z.real()), y(z.imag()) {}
    template <class Other>
    ROCBLAS_ANYWHERE_ explicit constexpr rocblas_complex_num(const rocblas_complex_num<Other>& z)
        : x(static_cast<T>(z.real())), y(static_cast<T>(z.imag())) {}

    ROCBLAS_ANYWHERE_ constexpr operator std::complex<T>() const { return {x, y}; }
    ROCBLAS_ANYWHERE_ explicit constexpr operator bool() const { return x != 0 || y != 0; }

    ROCBLAS_ANYWHERE_ constexpr T real() const { return x; }
    ROCBLAS_ANYWHERE_ constexpr T imag() const { return y; }
    ROCBLAS_ANYWHERE_ constexpr void real(T value) { x = value; }
    ROCBLAS_ANYWHERE_ constexpr void imag(T value) { y = value; }

private:
    using Z = rocblas_complex_num;

    ROCBLAS_ANYWHERE_ static constexpr T size(T part) { return part < 0 ? -part : part; }

    // A real operand has overloads of its own, so that an infinite part is never multiplied by its missing 0.
    ROCBLAS_ANYWHERE_ friend constexpr Z operator+(Z a) { return a; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator-(Z a) { return {-a.x, -a.y}; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator+(Z a, Z b) { return {a.x + b.x, a.y + b.y}; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator-(Z a, Z b) { return {a.x - b.x, a.y - b.y}; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator*(Z a, Z b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator*(Z a, T b) { return {a.x * b, a.y * b}; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator*(T a, Z b) { return b * a; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator/(Z a, T b) { return {a.x / b, a.y / b}; }
    // Smith's method: the parts of b are never squared, so they may be large or small.
    ROCBLAS_ANYWHERE_ friend constexpr Z operator/(Z a, Z b) {
        if (size(b.x) < size(b.y)) {
            a = {a.y, -a.x};
            b = {b.y, -b.x};
        }
        const T ratio = b.y / b.x;
        return Z(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
    }
    ROCBLAS_ANYWHERE_ friend constexpr bool operator==(Z a, Z b) { return a.x == b.x && a.y == b.y; }
    ROCBLAS_ANYWHERE_ friend constexpr bool operator!=(Z a, Z b) { return !(a == b); }

    ROCBLAS_ANYWHERE_ friend constexpr Z& operator+=(Z& a, Z b) { return a = a + b; }
    ROCBLAS_ANYWHERE_ friend constexpr Z& operator-=(Z& a, Z b) { return a = a - b; }
    ROCBLAS_ANYWHERE_ friend constexpr Z& operator*=(Z& a, Z b) { return a = a * b; }
    ROCBLAS_ANYWHERE_ friend constexpr Z& operator*=(Z& a, T b) { return a = a * b; }
    ROCBLAS_ANYWHERE_ friend constexpr Z& operator/=(Z& a, Z b) { return a = a / b; }
    ROCBLAS_ANYWHERE_ friend constexpr Z& operator/=(Z& a, T b) { return a = a / b; }
    ROCBLAS_ANYWHERE_ friend constexpr Z& operator++(Z& a) { return ++a.x, a; }
    ROCBLAS_ANYWHERE_ friend constexpr Z& operator--(Z& a) { return --a.x, a; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator++(Z& a, int) { return {a.x++, a.y}; }
    ROCBLAS_ANYWHERE_ friend constexpr Z operator--(Z& a, int) { return {a.x--, a.y}; }

    ROCBLAS_ANYWHERE_ friend constexpr T asum(Z a) { return size(a.x) + size(a.y); }
    friend std::ostream& operator<<(std::ostream& stream, Z a) { return stream << std::complex<T>(a.x, a.y); }

    T x, y;
};

using rocblas_float_complex = rocblas_complex_num<float>;
using rocblas_double_complex = rocblas_complex_num<double>;

template <class T>
static constexpr bool rocblas_is_complex = false;
template <class T>
static constexpr bool rocblas_is_complex<rocblas_complex_num<T> > = true;

// Clients of rocBLAS call these by their qualified names.
namespace std {
template <class T>
ROCBLAS_ANYWHERE_ constexpr T real(const rocblas_complex_num<T>& z) {
    return z.real();
}
template <class T>
ROCBLAS_ANYWHERE_ constexpr T imag(const rocblas_complex_num<T>& z) {
    return z.imag();
}
template <class T>
ROCBLAS_ANYWHERE_ constexpr rocblas_complex_num<T> conj(const rocblas_complex_num<T>& z) {
    return {z.real(), -z.imag()};
}
template <class T>
ROCBLAS_ANYWHERE_ constexpr T norm(const rocblas_complex_num<T>& z) {
    return z.real() * z.real() + z.imag() * z.imag();
}
template <class T>
ROCBLAS_ANYWHERE_ T abs(const rocblas_complex_num<T>& z) {
    const T re = z.real() < 0 ? -z.real() : z.real(), im = z.imag() < 0 ? -z.imag() : z.imag();
    const T larger = re < im ? im : re;
    if (larger == 0 || __builtin_isinf(larger)) return larger + (larger == 0 ? im : 0);
    const double ratio = (re < im ? re : im) / larger;
    return static_cast<T>(larger * __builtin_sqrt(1 + ratio * ratio));
}
}  // namespace std
}

#endif

#endif
