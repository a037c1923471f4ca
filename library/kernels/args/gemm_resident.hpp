// What nvidia/gemm_resident.hpp is given.
#pragma once

#include "args/gemm.hpp"

namespace anyblas {

// A block's shared memory, in bytes: all of A, `cols` columns of B, and for 16-bit types a strip of D for each warp.
struct ResidentLayout {
    // The tensor cores take tiles with this side, and this much of k.
    static constexpr int side = 16;
    static constexpr int step_k(int element_bytes) { return element_bytes == 2 ? 16 : 8; }
    // Of a strip, that a warp sums at a time.
    static constexpr int chunk_rows(int element_bytes) { return element_bytes == 2 ? 64 : 32; }

    // An operand keeps its majorness. It is filled with zeros up to a whole step of k.
    struct Panel {
        constexpr Panel(int outer, int k, bool k_major, int element_bytes)
            : packs(ceil_div((k_major ? round_up(k, step_k(element_bytes)) : outer) * element_bytes, 16)),
              lines(k_major ? round_up(outer, side) : round_up(k, step_k(element_bytes))),
              // The lines that a warp reads together must start on different banks.
              pitch(element_bytes == 2 ? (packs | 1) * 16 : (ceil_div(packs, 2) | 1) * 32) {}

        int packs, lines, pitch;
    };

    constexpr ResidentLayout(int m, int cols, int k, GemmLayout layout, int element_bytes, int warps)
        : a(m, k, is_a_k_major(layout), element_bytes),
          b(cols, k, is_b_k_major(layout), element_bytes),
          b_start(a.lines * a.pitch),
          strips_start(b_start + b.lines * b.pitch),
          // A strip and each of its columns are shifted to lie on 16 bytes as they do in D.
          strip_bytes(element_bytes == 2 ? side * (m + 7) * element_bytes + 16 : 0),
          // The last tile of a line may reach beyond it.
          bytes(strips_start + min<int>(warps, ceil_div(cols, side)) * strip_bytes + side * element_bytes) {}

    Panel a, b;
    int b_start, strips_start, strip_bytes, bytes;
};

struct ResidentGemmArgs {
    Gemm gemm;
    ResidentLayout layout;
    int cols = 0;  // of a block; a multiple of ResidentLayout::side
    Divisor by_parts;
    Divisor by_a_lanes, by_b_lanes;  // the threads along a panel's line
    u32 first_block = 0;             // of this launch
    HeadStart head_start;
};

}  // namespace anyblas
