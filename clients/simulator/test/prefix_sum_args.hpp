// The arguments of the kernel that tests the simulator.
#pragma once

#include "args/element.hpp"

namespace anyblas {

enum class Mistake { none, no_barrier, no_ticket, early_return, divergent_shuffle, shared_overrun, plain_overrun };

struct PrefixSumArgs {
    const f32* x;
    f32* totals;
    u32* tickets;
    u32* finished;
    Mistake mistake;
};

}  // namespace anyblas
