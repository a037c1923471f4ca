// What the kernel for batches of small products is given.
#pragma once

#include "args/gemm.hpp"

namespace anyblas {

// One product in shared memory, in elements. A and then B are stored with k as their slow index, and padded to whole
// patches.
struct SmallGemmLayout {
    constexpr SmallGemmLayout(int m, int n, int k, int patch_m, int patch_n, int element_bytes)
        : patches_m((m + patch_m - 1) / patch_m),
          patches_n((n + patch_n - 1) / patch_n),
          pitch_a(odd_pitch(patches_m * patch_m, 16 / element_bytes)),
          pitch_b(odd_pitch(patches_n * patch_n, 16 / element_bytes)),
          b_start(k * pitch_a),
          size(odd_pitch(b_start + k * pitch_b, 16 / element_bytes)) {}

    int patches_m, patches_n;
    int pitch_a, pitch_b;
    int b_start, size;

private:
    // An odd number of 16-byte words, so that consecutive lines and entries start on different banks.
    static constexpr int odd_pitch(int length, int word) { return ((length + word - 1) / word | 1) * word; }
};

struct SmallGemmArgs {
    // Elements in one load, where the operand's alignment allows more than one.
    static constexpr int wide_load(int element_bytes) { return min(16 / element_bytes, 4); }

    // How consecutive loads cover an operand: along a line, then over lines, then over entries.
    struct Walk {
        Divisor by_line, by_entry;
        i64 pitch = 0;
        bool k_major = false, is_wide = false;
    };

    Gemm gemm;
    SmallGemmLayout layout;
    Walk a, b;
    Divisor by_patches, by_patches_m;
    int entries_per_block = 1;
    u32 first_block = 0;  // of this launch
    HeadStart head_start;
};

}  // namespace anyblas
