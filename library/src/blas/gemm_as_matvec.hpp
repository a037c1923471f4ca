// A product with one row or one column is a gemv, whose kernels waste no arithmetic on the rest of a tile.
#pragma once

#include <optional>

#include "args/gemm.hpp"
#include "args/level2.hpp"

namespace anyblas {

// None where level 2 cannot express the product.
std::optional<Matvec> as_matvec(const Gemm& product, Type compute);

}  // namespace anyblas
