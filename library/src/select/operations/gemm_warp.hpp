// Hopper's kernel for small and shallow products, in which each warp takes a tile.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> warp_gemm_kernels();

}  // namespace anyblas
