// Our header beside HIP's, in either order, and the classes that HIP C++ gets. check-headers.sh compiles this for a GPU,
// and runs it on the host.
#ifdef HIP_FIRST
#include <hip/hip_runtime.h>
#endif
#include <rocblas/rocblas.h>
#ifndef HIP_FIRST
#include <hip/hip_runtime.h>
#endif

#include <cstdio>
#include <sstream>
#include <type_traits>

using C = rocblas_float_complex;
using Z = rocblas_double_complex;
using B = rocblas_bfloat16;

static_assert(std::is_same<Z, rocblas_complex_num<double>>::value && std::is_same<C::value_type, float>::value, "");
static_assert(sizeof(C) == 8 && alignof(C) == 4 && sizeof(Z) == 16 && alignof(Z) == 8 && sizeof(B) == 2, "");
static_assert(std::is_trivial<C>::value && std::is_trivial<B>::value && std::is_trivial<rocblas_union_t>::value, "");
static_assert(rocblas_is_complex<C> && !rocblas_is_complex<float>, "");
static_assert(!std::is_convertible<Z, C>::value && !std::is_convertible<float, B>::value, "");
static_assert(std::is_same<decltype(&rocblas_set_stream), rocblas_status (*)(rocblas_handle, hipStream_t)>::value, "");

#define HOLDS(condition) \
    if (!(condition)) return __LINE__

// Returns the line of the first statement that does not hold, or 0.
__host__ __device__ int check_arithmetic() {
    C z(3, -4);
    HOLDS(z + C(1, 1) == C(4, -3) && 1 - z == C(-2, 4) && z + 2.0 == C(5, -4) && -z == C(-3, 4) && +z != 3);
    HOLDS(z * C(0, 1) == C(4, 3) && 2 * z == C(6, -8) && z * 2.0 == C(6, -8) && z / 2 == C(1.5F, -2));
    HOLDS(C(4, 3) / C(0, 1) == z && 4 / C(1, 1) == C(2, -2) && C(2e30F, 0) / C(1e30F, 1e30F) == C(1, -1));
    HOLDS(std::real(z) == 3 && std::imag(z) == -4 && std::conj(z) == C(3, 4) && std::norm(z) == 25 && asum(z) == 7);
    HOLDS(std::abs(z) == 5 && std::abs(Z(3, 4) * 0x1p1000) == 5 * 0x1p1000 && std::abs(C(0)) == 0);
    HOLDS(z++ == C(3, -4) && --z == C(3, -4) && (z *= 2) == C(6, -8) && (z /= C(0, 2)) == C(-4, -3));
    z.real(0), z.imag(0);
    HOLDS(!z && (z += 1) && Z(z) == Z(1));

    const float tie = 1 + 3.0F / 256;  // half way from an odd number to an even one
    HOLDS(B(tie).data == 0x3f82 && B(tie, B::rocblas_round_near_zero).data == 0x3f81);
    HOLDS(B(tie + 0x1p-10F, B::rocblas_truncate).data == 0x3f81 && B(1 + 1.0F / 256).data == 0x3f80);
    HOLDS(std::isnan(B(__builtin_nansf("1"), B::rocblas_truncate)) && std::isinf(B(3.4e38F)) && std::iszero(-B(0.0F)));
    B b(3.0F);
    HOLDS(b + b == B(6.0F) && b - b < b && 2.0F * b == 6 && b / B(2.0F) == 1.5F && -b <= b && std::real(b) == b);
    HOLDS(b++ == 3 && --b == 3 && (b *= b) == 9 && b && B(256.0F) + B(1.0F) == 256);
    HOLDS(std::real(rocblas_half{0x3c00}).data == 0x3c00);
    return 0;
}

#ifdef __HIP_DEVICE_COMPILE__
__global__ void check_on_device(int* line) { *line = check_arithmetic(); }
#endif

static int check_on_host() {
    const std::complex<float> standard = C(1, 2);
    const C back = standard;
    std::ostringstream text;
    text << back << B(1.5F) << std::cos(B(0.0F));
    HOLDS(text.str() == "(1,2)1.51");

    rocblas_handle handle = nullptr;
    C x[] = {{1, 2}, {3, 4}}, sum;
    HOLDS(!rocblas_create_handle(&handle) && !rocblas_cdotu(handle, 2, x, 1, x, 1, &sum) && !rocblas_destroy_handle(handle));
    HOLDS(sum == x[0] * x[0] + x[1] * x[1]);
    return check_arithmetic();
}

int main() {
    const int line = check_on_host();
    if (line != 0) std::printf("line %d does not hold\n", line);
    return line != 0;
}
