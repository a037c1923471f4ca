// The operations of level 3 beside GEMM. kernels/args/level3.hpp says what each computes.
#pragma once

#include "select/ranking.hpp"

namespace anyblas {

// m and n are the result's sides.
const Operation& matrix_map_operation();
const Operation& diagonal_product_operation();
// A plan with a split of 2 gives each tile a block of its own, and needs counters.
const Operation& trsm_operation();
const Operation& min_product_operation();

// Problem::traits of a trsm.
inline constexpr u32 trsm_inverts = 1 << 6, trsm_lacks_counters = 1 << 7;

// The order up to which a kernel solves on matrix units; 0 if none does.
i64 trsm_leaf_order(const Ranking& ranking, Type type);
// Without one: whether the off-diagonal half of a solve is better left to GEMM than to the trsm kernel.
bool is_trsm_worth_halving(const Machine& machine, bool is_host, i64 order, i64 cols, i64 batch);

}  // namespace anyblas
