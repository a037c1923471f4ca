// syr2k and her2k. The other updates of one triangle are a single GEMM.
#pragma once

#include "args/gemm.hpp"
#include "blas/context.hpp"

namespace anyblas {

// Runs the product and adds its transpose; with real_diagonal, its conjugate transpose.
void rank_2k_update(Context& context, const Gemm& product);

}  // namespace anyblas
