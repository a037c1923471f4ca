// The plans and the cost model of every GPU GEMM that follows generic/gemm_schedule.hpp.
#pragma once

#include <cmath>

#include "select/solution.hpp"

namespace anyblas {

// Like max(a, b), but two limits that are close disturb each other.
inline double soft_max(double a, double b) { return std::sqrt(std::hypot(a * a, b * b)); }

struct TiledKernel {
    // Reads the parameters tile_m, tile_n, tile_k and threads.
    explicit TiledKernel(const Solution& solution);
    // Sets the costs of a kernel whose threads each read thread_m + thread_n values of this type for each k.
    void use_thread_tiles(const Solution& solution, Type in_shared);

    int tile_m, tile_n, tile_k;  // of one block
    int math_threads;
    double multiply_adds_per_cycle = 1;  // real ones, in one unit
    double shared_bytes_per_k = 0;       // that a block reads from shared memory
    // The share of the time on shared memory and on loads that adds to the arithmetic instead of hiding behind it.
    double contention = 0.15;
    double load_cost = 1;     // relative to wide, aligned loads
    int tiles_in_flight = 1;  // loads that are under way while a block computes
    int cluster = 1;          // blocks, stacked along m, that work as one and share their tile of B
    bool persistent = false;  // one wave of blocks loops over the work, and loads ahead across tiles
    bool hides_epilogue = false;
};

// One plan for each worthwhile split of k.
void plan_tiled_gemm(const Problem& problem, const Solution& solution, const Machine& machine,
                     const TiledKernel& kernel, std::vector<Plan>& plans);

}  // namespace anyblas
