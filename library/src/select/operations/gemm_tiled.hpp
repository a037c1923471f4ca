// The cost model of the GPU GEMMs whose threads load their own tiles.
#pragma once

#include "select/operations/gemm_tiling.hpp"

namespace anyblas {

struct TiledKernel : TileShape {
    explicit TiledKernel(const Solution& solution) : TileShape(solution), threads(solution.parameter("threads")) {}
    // Sets the costs of a kernel whose threads each read thread_m + thread_n values of this type for each k.
    void use_thread_tiles(const Solution& solution, Type in_shared);

    int threads;
    double multiply_adds_per_cycle = 1;  // real ones, in one unit
    double shared_bytes_per_k = 0;       // that a block reads from shared memory
    // The share of the time on shared memory and on loads that adds to the arithmetic instead of hiding behind it.
    double contention = 0.15;
};

// One plan for each worthwhile split of k.
void plan_tiled_gemm(const Problem& problem, const Solution& solution, const Machine& machine,
                     const TiledKernel& kernel, Plans& plans);

}  // namespace anyblas
