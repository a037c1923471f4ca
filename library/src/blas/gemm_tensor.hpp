// Runs the GEMM kernels that read their operands through tensor maps.
#pragma once

#include "args/gemm_tensor.hpp"
#include "blas/context.hpp"

namespace anyblas {

// The schedule's `partials` is the plan's scratch; repacked operands take the start of it.
// Returns false, having done nothing, if the catalog was given up on the way.
bool launch_tensor_gemm(Context& context, const Choice& choice, const Problem& problem, const GemmArgs& args);

}  // namespace anyblas
