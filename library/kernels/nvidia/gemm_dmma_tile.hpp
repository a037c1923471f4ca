// One operand's tile for the FP64 tensor cores: how it lies in shared memory, gets there, and is read by a warp.
#pragma once

#include "generic/gemm_loader.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

// The tile keeps the order it has in global memory, cut into boxes that are one swizzled line wide.
template <class T, int Outer, int Depth>
struct DmmaTile {
    static constexpr int per_line = line_bytes / sizeof(T);
    static_assert(Depth % per_line == 0 && Depth % 16 == 0,
                  "tile_k must be a multiple of 16, and fill whole lines of 128 bytes");

    static constexpr int box_lines(bool k_major) { return k_major ? Outer : Depth; }
    static constexpr int boxes(bool k_major) { return ceil_div(k_major ? Depth : Outer, per_line); }
    static constexpr int size(bool k_major) { return boxes(k_major) * box_lines(k_major) * line_bytes; }

    alignas(swizzle_bytes) u8 bytes[max(size(true), size(false))];

    // By the copy engine, which counts in 4-byte words. One thread calls it.
    template <bool KMajor>
    void load(const TensorMap& map, int outer, int k, int entry, PhaseBarrier& landed) {
        constexpr int words = sizeof(T) / 4;
        ANYBLAS_UNROLL
        for (int box = 0; box < boxes(KMajor); ++box) {
            load_box(shared_address(bytes) + box * box_lines(KMajor) * line_bytes, map,
                     {((KMajor ? k : outer) + box * per_line) * words, KMajor ? outer : k, entry}, landed);
        }
    }

    // By a warpgroup, for an operand that the copy engine cannot take. What lies outside it reads as zero.
    void copy(const GemmOperand<T>& operand, i64 outer, i64 k, i64 k_end) {
        const bool k_major = operand.k_major;
        const T* corner = operand.data + (k_major ? outer * operand.pitch + k : outer + k * operand.pitch);
        const int outer_left = min<i64>(operand.extent - outer, Outer), k_left = min<i64>(k_end - k, Depth);
        const int length = (k_major ? k_left : outer_left) * sizeof(T), lines = k_major ? outer_left : k_left;
        // A wide copy that is partly filled with zeros still counts as reading all 16 bytes.
        if (is_pack_aligned<pack_width<T>>(corner, operand.pitch) && length % 16 == 0) {
            copy_pieces<16>(corner, operand.pitch, k_major, length, lines);
        } else {
            copy_pieces<sizeof(Real<T>)>(corner, operand.pitch, k_major, length, lines);
        }
    }

    // Which of 16 rows or columns, and which of 8 values of k, lane 4 g + t holds is free to choose, as long as A, B
    // and the sums agree. Where two elements fit in one load a lane takes neighbours, in an order that keeps the lanes
    // of a load on different banks whichever way the tile lies.
    static constexpr bool pairs = sizeof(T) <= 8;
    static constexpr int outer_index(int half, int g) { return pairs ? 2 * (g ^ (g % 2 * 2)) + half : 8 * half + g; }
    static constexpr int k_index(int half, int t) { return 2 * t + half; }

    struct Fragment {
        T at[2][2];  // by half of the rows or columns, then by half of k
    };

    // `outer` is a multiple of 16, and `k` of 8.
    template <bool KMajor>
    Fragment fragment(u32 outer, u32 k) const {
        const u32 lane = lane_index(), g = lane / 4, t = lane % 4;
        Fragment values;
        ANYBLAS_UNROLL
        for (int line = 0; line < 2; ++line) {
            const auto at = [&](int along) {
                const u32 i = outer_index(KMajor ? line : along, g), l = k_index(KMajor ? along : line, t);
                const u32 first_line = KMajor ? outer : k, byte = (KMajor ? k + l : outer + i) * sizeof(T);
                const u32 whole_lines = byte / line_bytes * box_lines(KMajor) + first_line;
                return reinterpret_cast<const T*>(bytes + whole_lines * line_bytes +
                                                  swizzled(KMajor ? i : l, byte % line_bytes));
            };
            Pack<T, 2> two;
            if constexpr (pairs) {
                two = read_pack<2>(at(0));
            } else {
                two = {{read_pack<1>(at(0)).at[0], read_pack<1>(at(1)).at[0]}};
            }
            (KMajor ? values.at[line][0] : values.at[0][line]) = two.at[0];
            (KMajor ? values.at[line][1] : values.at[1][line]) = two.at[1];
        }
        return values;
    }

private:
    // Neighbouring threads copy neighbouring pieces, so that a warp asks for whole cache lines.
    template <int Piece>
    void copy_pieces(const T* corner, i64 pitch, bool k_major, int length, int lines) {
        constexpr int per_row = line_bytes / Piece, line_step = warpgroup_size / per_row;
        const u32 thread = computed_here(thread_index()), first_line = thread / per_row,
                  byte = thread % per_row * Piece;
        const i64 step = line_step * pitch * sizeof(T);
        ANYBLAS_NO_UNROLL
        for (int box = 0; box < boxes(k_major); ++box) {
            const int valid = max(min(length - static_cast<int>(box * line_bytes + byte), Piece), 0);
            const u8* from = reinterpret_cast<const u8*>(corner + first_line * pitch) + box * line_bytes + byte;
            const u32 to = shared_address(bytes) + box * box_lines(k_major) * line_bytes;
            // Several addresses at a time, as a copy holds its address registers until it has been sent.
            constexpr int together = max(min(min(Outer, Depth) / line_step, 4), 1);
            ANYBLAS_NO_UNROLL
            for (int line = first_line; line < box_lines(k_major);
                 line += together * line_step, from += together * step) {
                ANYBLAS_UNROLL
                for (int i = 0; i < together; ++i) {
                    const int mine = line + i * line_step;
                    copy_async<Piece>(to + swizzled(mine, byte), from + i * step, mine < lines ? valid : 0);
                }
            }
        }
    }
};

}  // namespace anyblas::gpu
