// The cost model of Hopper's GEMMs, whose tiles the copy engine loads.
#pragma once

#include "select/operations/gemm_tiling.hpp"

namespace anyblas {

// Least-squares fits to the times of the likely plans for several hundred random products, on an H100 and in its
// cycles. They are chosen to rank plans: one alone need not be the physical figure.
struct PipelineCosts {
    // A step along k.
    double math, shared;                 // times what the data sheet says
    double contention;                   // the share of the lesser limits that adds to the greatest
    double request;                      // for a line of 128 bytes that this block asks for
    double crowding;                     // and more for it when every unit does
    double line;                         // for one that it receives, whoever asked
    double copied_operand, copied_line;  // that a block's threads take to copy what the engine cannot
    double copying_share;                // of that, which the unit's other blocks feel
    double latency, least_step;
    double lone_warp;  // how much slower one warp to a scheduler multiplies

    // The end of a tile.
    double epilogue, epilogue_with_c;
    double stored_byte, c_byte, unaligned_byte;
    double unhidden;  // the share of those bytes' time that shows even where other work goes on
    double least_tile;
    double last_epilogue;  // the share of a hidden one that shows at the kernel's end

    // Adding up shares.
    double tree_level, tree_byte, gather, gather_byte, per_share;

    // The whole kernel.
    double start;
    double memory_share;                                         // of the data sheet's bandwidth
    double written, reread, short_run, straddling_run, spilled;  // in bytes of memory traffic for each byte
    double math_power, request_power, shared_power;              // the card slows down to keep within its power limit
};
extern const PipelineCosts wgmma_costs, dmma_costs;

struct PipelinedKernel : TileShape {
    using TileShape::TileShape;

    const PipelineCosts* costs = nullptr;
    double multiply_adds_per_cycle = 1;  // real ones, in one unit
    double shared_bytes_per_k = 0;       // that a block reads from shared memory
    double element_bytes = 0;            // as the copy engine sees them
    int stages = 2;
    bool has_lone_warps = false;  // a block gives each scheduler only one warp that multiplies
    bool hides_epilogue = false;
    bool can_gather = true;
};

// For each of the more promising splits of k, a plan with the fastest of these shapes of one solution's kernel.
void plan_pipelined_gemm(const Problem& problem, const Solution& solution, const Machine& machine,
                         std::span<const PipelinedKernel> shapes, std::vector<Plan>& plans);

}  // namespace anyblas
