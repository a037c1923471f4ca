// What netlib's BLAS has and rocBLAS lacks a function for.
#include <rocblas/internal/rocblas-export.h>

#include "api/routines.hpp"
#include "args/level1_arithmetic.hpp"
#include "netlib/entry.hpp"

namespace anyblas::netlib {
namespace {

f64 dot_in_double(Caller caller, int n, f32* x, int incx, f32* y, int incy) {
    thread_local const Function* const dot_ex = find_function("rocblas_dot_ex");  // a shared one would need a lock
    const Entry entry{"DSDOT ", "cblas_dsdot", *dot_ex, api::dot, Shape::vectors, false};
    f64 result = 0;
    Call call;
    call.n = n;
    call.x = {x, incx, 0, rocblas_datatype_f32_r};
    call.y = {y, incy, 0, rocblas_datatype_f32_r};
    call.result = {&result, 0, 0, rocblas_datatype_f64_r};
    call.compute_type = rocblas_datatype_f64_r;
    run(entry, caller, call);
    return result;
}

}  // namespace

extern "C" {

ROCBLAS_EXPORT f64 cblas_dsdot(int n, f32* x, int incx, f32* y, int incy) {
    return dot_in_double(Caller::column_major, n, x, incx, y, incy);
}
ROCBLAS_EXPORT f64 dsdot_(const int* n, f32* x, const int* incx, f32* y, const int* incy) {
    return dot_in_double(Caller::fortran, *n, x, *incx, y, *incy);
}
ROCBLAS_EXPORT void dsdotsub_(const int* n, f32* x, const int* incx, f32* y, const int* incy, f64* result) {
    *result = dsdot_(n, x, incx, y, incy);
}

ROCBLAS_EXPORT f32 cblas_sdsdot(int n, f32 addend, f32* x, int incx, f32* y, int incy) {
    return static_cast<f32>(addend + cblas_dsdot(n, x, incx, y, incy));
}
ROCBLAS_EXPORT f32 sdsdot_(const int* n, const f32* addend, f32* x, const int* incx, f32* y, const int* incy) {
    return static_cast<f32>(*addend + dsdot_(n, x, incx, y, incy));
}
ROCBLAS_EXPORT void sdsdotsub_(const int* n, const f32* addend, f32* x, const int* incx, f32* y, const int* incy,
                               f32* result) {
    *result = sdsdot_(n, addend, x, incx, y, incy);
}

ROCBLAS_EXPORT f32 cblas_scabs1(const c32* value) { return sum_of_parts(*value); }
ROCBLAS_EXPORT f32 scabs1_(const c32* value) { return sum_of_parts(*value); }
ROCBLAS_EXPORT void scabs1sub_(const c32* value, f32* result) { *result = sum_of_parts(*value); }
ROCBLAS_EXPORT f64 cblas_dcabs1(const c64* value) { return sum_of_parts(*value); }
ROCBLAS_EXPORT f64 dcabs1_(const c64* value) { return sum_of_parts(*value); }
ROCBLAS_EXPORT void dcabs1sub_(const c64* value, f64* result) { *result = sum_of_parts(*value); }

ROCBLAS_EXPORT int lsame_(const char* first, const char* second) { return capital(*first) == capital(*second); }
}

}  // namespace anyblas::netlib
