// A routine of the classic BLAS, as its generated entry points see it.
#pragma once

#include "api/dispatch.hpp"

namespace anyblas::netlib {

enum class Shape : u8 {
    vectors,  // level 1
    general,  // gemv, gbmv
    outer,    // ger
    square,   // level 2 with a symmetric, Hermitian or triangular A
    product,  // gemm, gemmtr
    beside,   // symm, hemm, trmm, trsm
    rank_k,   // syrk, herk, syr2k, her2k
};

struct Entry {
    const char* fortran_name;  // for xerbla: in capitals, and padded to six letters
    const char* cblas_name;
    const Function& function;
    Routine& routine;
    Shape shape;
    bool is_hermitian;  // gerc counts

    bool is_level3() const { return shape >= Shape::product; }
};

enum class Caller : u8 { fortran, column_major, row_major, illegal_layout };

// CBLAS's enums have rocBLAS's values.
constexpr Caller caller_with(int layout) {
    constexpr int row_major = 101, column_major = 102;
    return layout == column_major ? Caller::column_major
           : layout == row_major  ? Caller::row_major
                                  : Caller::illegal_layout;
}

constexpr char capital(char letter) { return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter; }

// `letters` stand for `first` and the values after it. Any other letter gives an illegal value.
constexpr int enum_of_letter(char letter, const char* letters, int first) {
    for (int index = 0; letters[index] != '\0'; ++index) {
        if (capital(letter) == letters[index]) return first + index;
    }
    return 0;
}
constexpr int operation_of_letter(char letter) { return enum_of_letter(letter, "NTC", rocblas_operation_none); }
constexpr int fill_of_letter(char letter) { return enum_of_letter(letter, "UL", rocblas_fill_upper); }
constexpr int side_of_letter(char letter) { return enum_of_letter(letter, "LR", rocblas_side_left); }
constexpr int diagonal_of_letter(char letter) { return enum_of_letter(letter, "NU", rocblas_diagonal_non_unit); }

// Checks the call by netlib's rules, and has its result in host memory on return.
// Only a program's own xerbla can throw through it, as Octave's does.
void run(const Entry& entry, Caller caller, Call& call);

}  // namespace anyblas::netlib
