// The cost model of Hopper's GEMMs, whose tiles the copy engine loads.
#pragma once

#include "select/operations/gemm_tiling.hpp"

namespace anyblas {

// Fitted to the times of the likely plans for thousands of random products, on an H100 and in its cycles. The fit
// weighs both the time that the model's choice loses and its logarithmic error, so the constants rank plans: one alone
// need not be the physical figure.
struct PipelineCosts {
    // A step along k.
    double math, shared;                             // times what the data sheet says
    double contention;                               // the share of the lesser limits that adds to the greatest
    double request;                                  // for a line of 128 bytes that this block asks for
    double crowding;                                 // and more for it when every unit does
    double paired_request, low_tile_request;         // when over half of them do; in a tile of one warpgroup
    double straddling_along_k, straddling_across_k;  // more requests for a line that straddles two of the cache
    double line;                                     // for one that it receives, whoever asked
    double copied_operand, copied_line;              // that a block's threads take to copy what the engine cannot
    double stage_line;                               // more for each line of the stage
    double narrow_copy, k_major_copy, second_copy;  // times those two: in pieces under 8 bytes, along k, beside another
    double copying_share;                           // of that, which the unit's other blocks feel
    double latency, least_step;
    double lone_warp;        // how much slower a warp multiplies than a scheduler could
    double widening;         // more for `math`, where the operands are singles
    double skipped_padding;  // the share of `math` that is saved where D is smaller than a tile

    // The end of a tile.
    double epilogue, epilogue_with_c;
    double stored_byte, c_byte, unaligned_byte, torn_byte;
    double unaligned_tile, unaligned_col;
    double tall_tile;  // times all of that, where each warpgroup stores two slabs through a small staging area
    double held_sum;   // for each real sum of the tile, whether or not it is stored
    double unhidden;   // the share of those bytes' time that shows even where other work goes on
    double least_per_row, least_per_col, loaded_c_byte;  // that a tile takes however much is hidden
    double last_epilogue;                                // the share of a hidden one that shows at the kernel's end

    // Adding up shares.
    double saving, saved_byte;  // to write a share's sums
    double tree_level, tree_byte, gather, gather_byte, per_share;
    double later_round;           // times all that, for each round of shares after the first
    double crowded_partial_byte;  // of all shares, over the units

    // The whole kernel.
    double start;
    double lone_start;    // more where a block fills its unit, and cannot start beside the kernel before
    double first_line;    // of the first step, which nothing hides
    double crowded_wave;  // see Tiling::cycles
    double memory_share;  // of the data sheet's bandwidth
    double idle_memory;   // more traffic, times the share of the units that do not load
    double written, reread, short_run, straddling_run, spilled;  // in bytes of memory traffic for each byte
    double seam;                                                 // bytes for each sector that two tiles share
    double math_power, request_power;                            // the card slows down to keep within its power limit
    double step_power;                                           // that a step takes whatever its size
};
extern const PipelineCosts wgmma_costs, dmma_costs;

struct PipelinedKernel : TileShape {
    using TileShape::TileShape;

    const PipelineCosts* costs = nullptr;
    double multiply_adds_per_cycle = 1;  // real ones, in one unit
    double shared_bytes_per_k = 0;       // that a block reads from shared memory, where that is a limit
    double element_bytes = 0;            // as the copy engine sees them
    int stages = 2, occupancy = 1;
    double warps_per_scheduler = 1;  // of one block, that multiply
    bool widens = false;
    bool hides_epilogue = false, stages_d = false;
    bool can_gather = true;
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

// Offers a plan for each worthwhile split of k. The problem is as the kernel sees it, once prepared.
void plan_pipelined_gemm(const Problem& problem, const Machine& machine, const PipelinedKernel& kernel,
                         const Preparation& preparation, Plans& plans);

}  // namespace anyblas
