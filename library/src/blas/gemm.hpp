// The GEMM engine, on which all of level 3 runs.
#pragma once

#include <vector>

#include "args/gemm.hpp"
#include "blas/context.hpp"

namespace anyblas {

// Runs a product whose views may have any majorness, C's being D's. The input and output types are the views';
// `compute` is the least precision of the sums. An empty D is no work; k = 0 gives D = beta C and needs no A or B.
// A positive `solution_index` forces that candidate.
void gemm(Context& context, const Gemm& product, Type compute, int solution_index = 0);

// C = alpha A B + beta C, computed in C's type.
inline void gemm(Context& context, const Scalar& alpha, const Matrix& a, const Matrix& b, const Scalar& beta,
                 const Matrix& c, i64 batch) {
    gemm(context, {alpha, a, b, beta, c, c, batch}, c.data.type);
}

// D = alpha (A B + B' A') + beta C in one launch, where ' transposes and leaves each side's conjugation in its place.
// False, with nothing done, where no kernel can.
bool gemm_with_mirror(Context& context, const Gemm& product);

// Whether all lines start on this power of two, if the entries of a pointer array do.
bool is_aligned(const Matrix& matrix, i64 batch, u64 bytes = 16);

// Whether C is D.
inline bool is_in_place(const Gemm& product) {
    const Batch &c = product.c.data, &d = product.d.data;
    return c.base == d.base && c.offset == d.offset && c.stride == d.stride &&
           product.c.col_stride == product.d.col_stride;
}

// The solution indices that can run this product, fastest first by the cost model.
std::vector<int> gemm_solutions(Context& context, const Gemm& product, Type compute);
// One index for each solution of these types, whether or not it fits a given shape.
std::vector<int> gemm_solutions(Context& context, Types types);

}  // namespace anyblas
