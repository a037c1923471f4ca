// Runs a launch thread by thread on the calling CPU thread, in an order that brings out races.
#pragma once

#include <string>

#include "simulator/module.hpp"

namespace anyblas::simulator {

inline constexpr int max_threads = 1024;

struct Grid {
    const Entry* kernel = nullptr;
    const void* args = nullptr;
    u32 blocks = 1;
    int wave_size = 32;
    u64 seed = 0;  // decides the order of blocks, waves and lanes
};

// Returns what the kernel did wrong, or nothing. Launches from different threads take turns.
std::string run_grid(const Grid& grid);

}  // namespace anyblas::simulator
