// The kernel for batches of small products.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> small_gemm_kernels();

}  // namespace anyblas
