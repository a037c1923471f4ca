// How the blocks of one launch hand results to each other. No generic kernel fences global memory in another way.
#pragma once

#include "primitives/gpu.hpp"

namespace anyblas::gpu {

// The threads that act together: by default the whole block.
struct WholeBlock {
    int rank() const { return thread_index(); }
    void sync() const { barrier(); }
};

// Publishes what the team has stored, and tells whether it is the last of `expected` teams to do so. The last one
// may read the others' results with load_shared_result, and leaves the counter at zero for the next launch.
// `flag` is a word of shared memory that the team uses for nothing else.
template <class Team = WholeBlock>
bool arrives_last(u32* counter, u32 expected, u32& flag, Team team = {}) {
    team.sync();
    if (team.rank() == 0) {
        release_fence();
        const bool last = counter_add(counter, 1) == expected - 1;
        if (last) {
            counter_store(counter, 0);
            acquire_fence();
        }
        flag = last;
    }
    team.sync();
    return flag != 0;
}

// Publishes what the block has stored, then sets the counter.
inline void signal(u32* counter, u32 value) {
    barrier();
    if (thread_index() == 0) {
        release_fence();
        counter_store(counter, value);
    }
}

// Waits for a signal of at least `value`. Only wait for a block that drew a lower ticket: others may not have started.
inline void wait_for(const u32* counter, u32 value) {
    if (thread_index() == 0) {
        while (counter_load(counter) < value) pause();
        acquire_fence();
    }
    barrier();
}

}  // namespace anyblas::gpu
