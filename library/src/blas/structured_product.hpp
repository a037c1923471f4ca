// symm, hemm and trmm. A product from the right is the transpose of one from the left.
#pragma once

#include "args/structured.hpp"
#include "blas/context.hpp"

namespace anyblas {

// C = alpha A B + beta C, where C does not overlap B.
void structured_product(Context& context, const Scalar& alpha, const Structured& a, const Matrix& b, const Scalar& beta,
                        const Matrix& c, i64 batch);

// C = alpha A B for a triangular A, where any entry of C may be that of B.
void trmm(Context& context, const Scalar& alpha, const Structured& a, const Matrix& b, const Matrix& c, i64 batch);

}  // namespace anyblas
