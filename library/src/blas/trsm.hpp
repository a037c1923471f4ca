// Triangular solves with many right-hand sides, and the triangular inverse. Both substitute, and use no block inverses.
#pragma once

#include "args/structured.hpp"
#include "blas/context.hpp"

namespace anyblas {

// B = alpha A^-1 B. A solve from the right is the transpose of this.
void trsm(Context& context, const Scalar& alpha, const Structured& a, const Matrix& b, i64 batch);

// Out of place every element of `inverse` is written; in place, only those that A stores.
void trtri(Context& context, const Structured& a, const Matrix& inverse, i64 batch);

}  // namespace anyblas
