// Reference results: operands are expanded into dense double-precision blocks, and BLIS multiplies them.
#pragma once

#include "common/check.hpp"

namespace anyblas::clients {

// Some rows and columns of one entry of a batch, in rising order.
struct Grid {
    i64 entry = 0;
    std::vector<i64> rows, cols;
};

// Column-major over a grid.
struct Sums {
    std::vector<Value> values;
    std::vector<double> sizes;  // the same sums over magnitudes, to which rounding errors are proportional
};

// Adds BLIS's work and time to the verdict.
Sums evaluate(Operands& operands, const std::vector<Term>& terms, const Grid& grid, Verdict& verdict);

}  // namespace anyblas::clients
