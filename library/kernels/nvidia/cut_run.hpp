// A run of neighbouring elements, cut into whole packs and the few elements before and after them.
#pragma once

#include "primitives/gpu.hpp"

namespace anyblas::gpu {

template <class T>
struct CutRun {
    static constexpr int width = pack_width<T>;

    CutRun(T* to, int length)
        : to(to),
          length(length),
          head(min<int>(-reinterpret_cast<u64>(to) / sizeof(T) % width, length)),
          packed((length - head) & -width) {}

    // One element to a thread. `from` is the run's copy in shared memory.
    void store_ends(const T* from, int thread) const {
        const int at = thread < head ? thread : thread + packed;
        if (at < length) store(to + at, read_pack<1>(from + at).at[0]);
    }

    T* to;
    int length, head, packed;
};

}  // namespace anyblas::gpu
