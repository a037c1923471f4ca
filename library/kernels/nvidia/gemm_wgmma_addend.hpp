// C follows a tile's A and B through the ring of stages, so it has landed by the time that the sums are complete.
#pragma once

#include "nvidia/gemm_pipeline.hpp"

namespace anyblas::gpu {

// A strip is a few columns of the tile, as a pile of boxes. A stage takes as many strips as it has room for.
template <class Output, class Compute, int TileM>
class WgmmaAddend {
public:
    explicit WgmmaAddend(u32 stage_bytes) : per_stage_(stage_bytes / strip_bytes) {}

    int steps(int width) const {
        int count = 0;
        ANYBLAS_NO_UNROLL
        for (; width > 0; width -= per_stage_ * strip_cols) ++count;
        return count;
    }

    // One thread fills the stage of this step. `size` is the part of the tile that lies inside C.
    void load(const TensorMap& map, BoxPlace tile, TilePlace size, int step, u32 to, PhaseBarrier& landed) const {
        const int first = step * per_stage_ * strip_cols, end = min<int>(first + per_stage_ * strip_cols, size.col);
        u32 bytes = 0;
        ANYBLAS_NO_UNROLL
        for (int col = first; col < end; col += strip_cols, to += strip_bytes) {
            ANYBLAS_NO_UNROLL
            for (int row = 0; row < size.row; row += box_rows, bytes += box_bytes)
                load_box(to + row * (box_bytes / box_rows), map, {tile.inner + row, tile.outer + col, tile.entry},
                         landed);
        }
        landed.arrive_expecting(bytes);
    }

    // A warpgroup's sums, of `Slabs` from `first_row` on, become alpha sums + beta C. take() waits for the next stage
    // and returns its address; leave() frees it.
    template <int Slabs, int N, class Take, class Leave>
    void add(Compute alpha, Compute beta, int width, int first_row, u32 thread, Compute (&sums)[N], Take take,
             Leave leave) const {
        u32 strip = 0, left = 0;
        ANYBLAS_UNROLL
        for (int col = 0; col < N * 2 / Slabs; col += strip_cols) {
            if (col >= width) continue;
            if (left == 0) strip = take() + first_row * (box_bytes / box_rows), left = per_stage_;
            ANYBLAS_UNROLL
            for (int slab = 0; slab < Slabs; ++slab) {
                const auto old = read(strip + slab * 64 * (box_bytes / box_rows), thread);
                ANYBLAS_UNROLL
                for (int i = 0; i < 8; ++i) {
                    Compute& sum = sums[((col / 8 + i / 4) * Slabs + slab) * 4 + i % 4];
                    sum = multiply_add(alpha, sum, multiply_add(beta, convert<Compute>(old.at[i]), {}));
                }
            }
            strip += strip_bytes;
            if (--left == 0 || col + strip_cols >= width) leave();
        }
    }

private:
    static constexpr int strip_cols = TensorGemmArgs::d_box_cols, box_rows = line_bytes / sizeof(Output);
    static constexpr int box_bytes = strip_cols * line_bytes, strip_bytes = TileM * strip_cols * sizeof(Output);

    // A thread's part of a slab of a strip, in the order of wgmma_place.
    static Pack<Output, 8> read(u32 slab, u32 thread) {
        if constexpr (sizeof(Output) == 2) {
            return __builtin_bit_cast(Pack<Output, 8>, load_fragments_transposed(slab + fragments_offset(thread)));
        } else {
            const TilePlace first = wgmma_place(thread, 0);
            Pack<Output, 8> old;
            ANYBLAS_UNROLL
            for (int i = 0; i < 8; ++i) {
                const u32 row = first.row + i / 2 % 2 * 8;
                const u32 offset = row / box_rows * box_bytes + swizzled(first.col + i % 2, row % box_rows * 4);
                old.at[i] = __builtin_bit_cast(Output, load_shared_word(slab + offset + i / 4 * swizzle_bytes));
            }
            return old;
        }
    }

    u32 per_stage_;
};

}  // namespace anyblas::gpu
