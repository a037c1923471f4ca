// The cost model of Hopper's GEMMs, whose tiles the copy engine loads.
#pragma once

#include "select/operations/gemm_pipeline_costs.hpp"
#include "select/operations/gemm_tiling.hpp"

namespace anyblas {

struct PipelinedKernel : TileShape {
    using TileShape::TileShape;

    const PipelineCosts* costs = nullptr;
    double multiply_adds_per_cycle = 1;  // real ones, in one unit
    double shared_bytes_per_k = 0;       // that a block reads from shared memory, where that is a limit
    double element_bytes = 0;            // as the copy engine sees them
    int stages = 2, occupancy = 1;
    double warps_per_scheduler = 1;  // of one block, that multiply
    bool widens = false;
    int teams = 1;  // of warps, that each have some of a tile's rows
    bool hides_epilogue = false, stages_d = false;
    bool can_gather = true, can_pack = false;

    // The most sums that a block is sent; see nvidia/gemm_cluster_sum.hpp.
    i64 received_bytes() const { return ceil_div(teams, blocks_k) * (blocks_k - 1) * (tile_m / teams) * tile_n * 4; }
};

// The launches that first copy a kernel's operands into scratch.
struct Preparation {
    bool repack_a = false, repack_b = false, in_halves = false;  // see Plan
    int pieces = 0;
    i64 scratch_bytes = 0;
    double microseconds = 0, host_microseconds = 0;

    double with_kernel(double kernel_microseconds) const {
        return soft_max(kernel_microseconds + microseconds, host_microseconds);
    }
};

// Offers a plan for each worthwhile split of k, or for the kernel's own. The problem is as the kernel sees it, once
// prepared.
void plan_pipelined_gemm(const Problem& problem, const Machine& machine, const PipelinedKernel& kernel,
                         const Preparation& preparation, Plans& plans);

}  // namespace anyblas
