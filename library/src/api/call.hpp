// One call of any BLAS function, as data. The generated entry points fill it in, the routines' checks and the logs
// read it, and the clients fill it in to call through the public header.
#pragma once

#include <rocblas/rocblas.h>

#include "args/element.hpp"

namespace anyblas {

// A pointer argument with the integers and the type that go with it.
struct Array {
    void* data = nullptr;  // in a _batched function, a device array of pointers
    i64 ld = 0;            // leading dimension, or increment
    i64 stride = 0;        // in a _strided_batched function
    // From the function's name, or from its *_type argument: then it may be any value.
    rocblas_datatype type = rocblas_datatype_invalid;
};

enum class Form : u8 { plain, batched, strided };

// Enums are plain ints because a caller may pass any value. Members that a function lacks keep these values.
struct Call {
    Form form = Form::plain;
    int trans_a = rocblas_operation_none, trans_b = rocblas_operation_none;
    int uplo = rocblas_fill_upper, side = rocblas_side_left, diag = rocblas_diagonal_non_unit;
    i64 m = 0, n = 0, k = 0, kl = 0, ku = 0, batch = 1;
    Array alpha, beta;
    Array a, b, c, d, x, y, result;
    rocblas_datatype compute_type = rocblas_datatype_invalid;
    int algo = 0, solution_index = 0;
    u32 flags = 0;
};

}  // namespace anyblas
