// The kernels that compete for a matrix product.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

// Its layouts are GemmLayout's.
const Operation& gemm_operation();

}  // namespace anyblas
