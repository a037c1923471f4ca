// The constants of the cost model in gemm_pipelined.cpp.
#pragma once

namespace anyblas {

// Fitted to the times of the likely plans for thousands of random products, on an H100 and in its cycles. The fit
// weighs both the time that the model's choice loses and its logarithmic error, so the constants rank plans: one alone
// need not be the physical figure. Large products must be timed with the card at its power limit.
struct PipelineCosts {
    // A step along k.
    double math, shared;                             // times what the data sheet says
    double contention;                               // the share of the lesser limits that adds to the greatest
    double request;                                  // for a line of 128 bytes that this block asks for
    double crowding;                                 // and more for it when every unit does
    double paired_request, low_tile_request;         // when over half of them do; in a tile of one warpgroup
    double paired_multicast;                         // times the first of those, where blocks share their loads
    double straddling_along_k, straddling_across_k;  // more requests for a line that straddles two of the cache
    double torn_request;                             // and more where its ends lie inside sectors
    double neighbours_request;                       // times all that, for lines that the next blocks ask for too
    double lockstep_request;                         // and again where those are whole lines, and all tiles run at once
    double ragged_request;                           // more for a line that k's end leaves to be filled with zeros
    double line;                                     // for one that it receives, whoever asked
    double multicast_line;                           // more for that where another block did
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
    double lowered_tile;  // times those two, for an aligned tile that is lowered
    double tall_tile;     // times all of that, where each warpgroup stores two slabs through a small staging area
    // In place of those for bytes and tiles; see nvidia/packed_store.hpp.
    double packed_tile, packed_sum, packed_byte;
    double held_sum;       // for each real sum of the tile, whether or not it is stored
    double unhidden;       // the share of those bytes' time that shows even where other work goes on
    double unhidden_load;  // and that adds to the loads' time, as they take the same path
    double turn;           // that ping-pong adds to each tile
    double preloaded;      // the share of a full ring's loads that an epilogue hides
    double least_per_row, least_per_col, loaded_c_byte;  // that a tile takes however much is hidden
    double last_epilogue;                                // the share of a hidden one that shows at the kernel's end

    // Adding up shares through scratch.
    double saving, saved_byte;  // to write a share's sums
    double tree_level, tree_byte, gather, gather_byte, per_share;
    double later_round;           // times all that, for each round of shares after the first
    double finisher_turn;         // for each short share that one block takes after its first
    double crowded_partial_byte;  // of all shares, over the units

    // Adding them up in a cluster.
    double cluster_sum, cluster_with_c;
    double cluster_byte;      // that one block receives
    double cluster_draining;  // the share of the tile's stores that one block makes

    // The whole kernel.
    double start;
    double lone_start;     // more where a block fills its unit, and cannot start beside the kernel before
    double cluster_start;  // more for each doubling of a cluster
    double first_line;     // of the first step, which nothing hides
    double wide_cluster;   // times the rest, with over two blocks to a cluster
    double crowded_wave;   // see Tiling::cycles
    double memory_share;   // of the data sheet's bandwidth
    double idle_memory;    // more traffic, times the share of the units that do not load
    // In bytes of memory traffic for each byte.
    double written, reread, short_run, straddling_run, torn_run, spilled;
    double seam;                       // bytes for each sector that two tiles share
    double drifted_seam;               // more of them once the blocks are out of step
    double cluster_seam, inner_seam;   // times that, between the blocks of a cluster and between a tile's warpgroups
    double math_power, request_power;  // the card slows down to keep within its power limit
    double step_power;                 // that a step takes whatever its size
};
extern const PipelineCosts wgmma_costs, dmma_costs;

}  // namespace anyblas
