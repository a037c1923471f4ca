// One call of any BLAS function, as data. The generated entry points fill it in, the routines' checks and the logs
// read it, and the clients fill it in to call through the public header.
#pragma once

#include <rocblas/internal/rocblas-types.h>

#include "args/element.hpp"

namespace anyblas {

// A pointer argument with the integers and the type that go with it.
struct Array {
    void* data = nullptr;  // in a _batched function, a device array of pointers
    i64 ld = 0;            // leading dimension, or increment
    i64 stride = 0;        // in a _strided_batched function
    // A rocblas_datatype: from the function's name, or from a *_type argument, and then it may be any value.
    int type = rocblas_datatype_invalid;
};

enum class Form : u8 { plain, batched, strided };

// Enums are plain ints because a caller may pass any value. Members that a function lacks keep these values.
struct Call {
    Form form = Form::plain;
    bool is_64 = false;  // also the width of iamax's and iamin's results, whose type says i32_r
    bool is_ex = false;
    int trans_a = rocblas_operation_none, trans_b = rocblas_operation_none;
    int uplo = rocblas_fill_upper, side = rocblas_side_left, diag = rocblas_diagonal_non_unit;
    i64 m = 0, n = 0, k = 0, kl = 0, ku = 0, batch = 1;
    Array alpha, beta;
    Array a, b, c, d, x, y;  // AP is a; rotmg's d1, d2, x1 and y1 are a, b, x and y
    Array s, param;          // of rotations, whose cosine is c
    Array inverse;           // invA; trsm_ex's invA_size is its ld
    Array result;            // get_solutions' list_array too, whose list_size is param
    // compute_type or execution_type. In a function without one, its third type letter if it has three, else its first.
    int compute_type = rocblas_datatype_invalid;
    int algo = 0, solution_index = 0, geam_operation = 0;
    u32 flags = 0;
};

// The type of the parts of a complex datatype; any other value is returned as it is.
constexpr int real_datatype(int type) {
    return type == rocblas_datatype_f32_c   ? rocblas_datatype_f32_r
           : type == rocblas_datatype_f64_c ? rocblas_datatype_f64_r
                                            : type;
}

// Type::none for a datatype that no routine takes.
constexpr Type element_type(int datatype) {
    switch (datatype) {
        case rocblas_datatype_f16_r: return Type::f16;
        case rocblas_datatype_bf16_r: return Type::bf16;
        case rocblas_datatype_f32_r: return Type::f32;
        case rocblas_datatype_f64_r: return Type::f64;
        case rocblas_datatype_f32_c: return Type::c32;
        case rocblas_datatype_f64_c: return Type::c64;
        case rocblas_datatype_i8_r: return Type::i8;
        case rocblas_datatype_i32_r: return Type::i32;
        default: return Type::none;
    }
}

}  // namespace anyblas
