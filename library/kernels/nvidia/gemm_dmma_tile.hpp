// One operand's tile for the FP64 tensor cores: how it lies in shared memory, gets there, and is read by a warp.
#pragma once

#include "generic/gemm_loader.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

// The tile keeps the order it has in global memory, cut into boxes that are one swizzled line wide.
template <class T, int Outer, int Depth, bool IsA>
struct DmmaTile {
    static constexpr int per_line = line_bytes / sizeof(T);
    static_assert(Depth % per_line == 0 && Depth % 16 == 0,
                  "tile_k must be a multiple of 16, and fill whole lines of 128 bytes");

    static constexpr int box_lines(bool k_major) { return k_major ? Outer : Depth; }
    static constexpr int boxes(bool k_major) { return ceil_div(k_major ? Depth : Outer, per_line); }
    static constexpr int size(bool k_major) { return boxes(k_major) * box_lines(k_major) * line_bytes; }

    alignas(swizzle_bytes) u8 bytes[max(size(true), size(false))];

    // By the copy engine. `inside` of the tile's rows or columns exist. One thread calls it.
    void load(const OperandMaps& maps, bool k_major, MapEntry entry, int outer, int inside, int k,
              PhaseBarrier& landed) {
        landed.arrive_expecting(boxes_inside(k_major, inside) * (k_major ? inside : Depth) * line_bytes);
        for_each_box(maps, k_major, entry, outer, inside, k, [&](u32 offset, const TensorMap& map, BoxPlace at) {
            load_box(shared_address(bytes) + offset, map, at, landed);
        });
    }

    static u32 boxes_inside(bool k_major, u32 inside) {
        return k_major ? boxes(true) : (inside + per_line - 1) / per_line;
    }

    // Calls use(offset in the tile, map, place). The copy engine counts in 4-byte words.
    template <class Use>
    static void for_each_box(const OperandMaps& maps, bool k_major, MapEntry entry, int outer, int inside, int k,
                             Use use) {
        constexpr int words = sizeof(T) / 4;
        const TensorMap& map = k_major && inside < Outer ? maps.edge : maps.whole;
        ANYBLAS_NO_UNROLL
        for (u32 box = 0; box < boxes_inside(k_major, inside); ++box) {
            use(box * box_lines(k_major) * line_bytes, map,
                BoxPlace{static_cast<int>(((k_major ? k : outer) + box * per_line) * words), k_major ? outer : k,
                         entry});
        }
    }

    // By a warpgroup, for an operand that the copy engine cannot take. What lies beyond `k_end` reads as zero.
    void copy(const GemmOperand<T>& operand, int outer, int inside, int k, int k_end) {
        // Or the compiler would keep all that the copies need in registers that the producers do not have.
        const i64 pitch = computed_here(operand.pitch);
        inside = computed_here(inside);
        const int k_left = min(k_end - k, Depth);
        if (operand.k_major) {
            copy_lines<true>(operand.data + outer * pitch + k, pitch, k_left * sizeof(T), inside);
        } else {
            copy_lines<false>(operand.data + outer + k * pitch, pitch, inside * sizeof(T), k_left);
        }
    }

    // Which of 16 rows or columns, and which of 8 values of k, lane 4 g + t holds is free to choose, as long as A, B
    // and the sums agree. These orders keep the lanes of a load on different banks whichever way the tile lies.
    //
    // Where two elements fit in one load a lane takes neighbours, unless they are doubles that the instruction wants
    // in registers apart: moving them would cost more than loading each alone. `Crossed` is the order of k for that.
    static constexpr bool is_double = is_same<T, f64>, pairs = sizeof(T) <= 8 && (IsA || !is_double);
    static constexpr int outer_index(int half, int g) {
        if (pairs) return 2 * (g ^ (g % 2 * 2)) + half;
        return 8 * half + (is_double ? g ^ (g % 2 * 4) : g);
    }

    struct Fragment {
        T at[2][2];  // by half of the rows or columns, then by half of k
    };

    // `outer` is a multiple of 16, and `k` of 8.
    template <bool KMajor, bool Crossed>
    Fragment fragment(u32 outer, u32 k, u32 lane) const {
        const u32 g = lane / 4, t = lane % 4;
        Fragment values;
        ANYBLAS_UNROLL
        for (int line = 0; line < 2; ++line) {
            const auto at = [&](int along) {
                const u32 i = outer_index(KMajor ? line : along, g),
                          l = 2 * t + ((KMajor ? along : line) ^ (Crossed ? t / 2 : 0));
                const u32 first_line = KMajor ? outer : k, byte = (KMajor ? k + l : outer + i) * sizeof(T);
                const u32 whole_lines = byte / line_bytes * box_lines(KMajor) + first_line;
                return reinterpret_cast<const T*>(bytes + whole_lines * line_bytes +
                                                  swizzled(KMajor ? i : l, byte % line_bytes));
            };
            Pack<T, 2> two;
            if constexpr (KMajor ? sizeof(T) <= 8 && !Crossed : pairs) {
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
    template <bool KMajor>
    void copy_lines(const T* corner, i64 pitch, int length, int lines) {
        // A wide copy that is partly filled with zeros still counts as reading all 16 bytes.
        if (is_pack_aligned<pack_width<T>>(corner, pitch) && length % 16 == 0) {
            copy_pieces<KMajor, 16>(corner, pitch, length, lines);
        } else {
            copy_pieces<KMajor, sizeof(Real<T>)>(corner, pitch, length, lines);
        }
    }

    // Neighbouring threads copy neighbouring pieces, so that a warp asks for whole cache lines.
    template <bool KMajor, int Piece>
    void copy_pieces(const T* corner, i64 pitch, int length, int lines) {
        constexpr int per_row = line_bytes / Piece, line_step = warpgroup_size / per_row;
        // Several addresses at a time, as a copy holds its address registers until it has been sent.
        constexpr int together = boxes(KMajor) <= 2 ? 4 : 2;
        const u32 thread = computed_here(thread_index()), first_line = thread / per_row,
                  byte = thread % per_row * Piece;
        const u8* from = reinterpret_cast<const u8*>(corner + first_line * pitch) + byte;
        const i64 step = line_step * pitch * sizeof(T);
        const int end = KMajor ? lines : Depth, bytes_left = length - static_cast<int>(byte);
        ANYBLAS_NO_UNROLL
        for (int line = first_line; line < end; line += together * line_step, from += together * step) {
            ANYBLAS_UNROLL
            for (int i = 0; i < together * boxes(KMajor); ++i) {
                const int mine = line + i / boxes(KMajor) * line_step, box = i % boxes(KMajor);
                const bool is_in_line = box * line_bytes < bytes_left;
                if (mine >= end || (!KMajor && !is_in_line)) continue;
                copy_async<Piece>(shared_address(bytes) + box * box_lines(KMajor) * line_bytes + swizzled(mine, byte),
                                  from + i / boxes(KMajor) * step + box * line_bytes,
                                  is_in_line && mine < lines ? Piece : 0);
            }
        }
    }
};

}  // namespace anyblas::gpu
