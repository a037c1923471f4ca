// Makes up legal calls of any function.
#pragma once

#include <array>

#include "gtest/support.hpp"

namespace anyblas::clients {

// The transposes that a function takes.
std::vector<int> legal_operations(const Case& test);
// The case under every combination of its transposes, triangle, side, diagonal and operation.
std::vector<Case> with_every_option(const Case& test);

// Sets m, n and k, and the widths of a band, to this.
void set_sizes(Case& test, i64 size);
// With scalars that leave nothing out, no padding, and every size the one that is given for its level.
Case sized_case(Case test, const std::array<i64, 3>& sizes);
// Mostly at or beside a multiple of a power of two, where tiles end.
i64 draw_size(i64 largest, Random& random);
// Draws increments, padding, alignment, scalars and their place, the kind of data, and whether it is in place.
void draw_layout(Case& test, Random& random);
// Leading dimensions and strides that keep every column on 16 bytes.
void pack_aligned(Case& test);

}  // namespace anyblas::clients
