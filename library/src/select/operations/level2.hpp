// The three operations of level 2. In their problems m and n are the stored matrix's rows and columns, and k is the
// number of diagonals in its band.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

// A trait of matvec: y is x.
inline constexpr u32 matvec_in_place = 1 << 5;

const Operation& matvec_operation();
const Operation& rank_update_operation();
// A plan with a split above 1 wants counters, and lets several blocks work on one entry.
const Operation& solve_operation();

}  // namespace anyblas
