// The operations of level 1. A problem's n is the length of its vectors.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

// A trait: each entry has its own scalars, the elements must be taken in order, or an increment is negative or huge.
inline constexpr u32 irregular_vectors = 1 << 19;
// A trait of a map: it skips elements, and those that it takes lie 16 bytes or more apart.
inline constexpr u32 sparse_vectors = 1 << 20;

// copy, swap, scal, axpy, rot and rotm; the layout is the MapKind.
const Operation& map_operation();
const Operation& dot_operation();
const Operation& asum_operation();
const Operation& nrm2_operation();
// iamax and iamin.
const Operation& extreme_operation();
// rotg and rotmg.
const Operation& rotation_operation();

}  // namespace anyblas
