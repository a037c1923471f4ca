// rotg and rotmg: one thread for each entry.
#pragma once

#include "args/rotation.hpp"
#include "primitives/gpu.hpp"

namespace anyblas::gpu {

template <class Config>
struct FindRotations {
    using Args = RotationArgs;
    struct Shared {};

    static void run(const Args& args, Shared& /*shared*/) {
        const i64 step = i64{block_count()} * Config::threads;
        for (i64 entry = i64{block_index()} * Config::threads + thread_index(); entry < args.batch; entry += step) {
            find_entry_rotation<typename Config::Input>(args, entry);
        }
    }
};

}  // namespace anyblas::gpu
