// What Hopper's GEMM kernels are given.
#pragma once

#include "args/gemm.hpp"

namespace anyblas {

// The CUDA driver's opaque description of a matrix to Hopper's copy engine.
struct alignas(64) TensorMap {
    u64 opaque[16];
};

// The copy engine takes over twice as long to fill a line with zeros as to load it. So what lies beyond the last row
// of A or column of B is not asked for; its stale values reach only sums that are never stored.
struct OperandMaps {
    TensorMap whole;
    TensorMap edge;  // k-major: the box that holds the operand's last lines. Otherwise: a box of half the width
};

// The layout of a product once it is repacked: wgmma cannot transpose 8-bit operands.
constexpr GemmLayout repacked_layout(GemmLayout given, Type input) {
    return input == Type::i8 ? GemmLayout::tn : given;
}

// What a wgmma kernel leaves to its plan.
struct WgmmaShape {
    static constexpr int slab_rows = 64, height_step = 8, width_step = 16, most_stages = 16;
    // A B that is not k-major comes in boxes of 64 columns. The last may be half as wide, but takes as much room.
    static constexpr int box_cols = 64;
    static constexpr int room_for(int width, bool b_k_major) { return b_k_major ? width : round_up(width, box_cols); }

    // Whether a 16-bit tile with all of D's `rows` is better stored as one run, where D has no padding and C no part.
    static constexpr bool packs(i64 rows, int height) { return rows < height && rows % 16 != 0; }

    int height = 0, width = 0;       // of a block's tile; it is lower than the kernel's only if A is k-major
    int blocks_m = 1, blocks_n = 1;  // of a cluster, whose blocks each load a part of the operands that they share
    int blocks_k = 1;  // above 1, the cluster also has all shares of its tiles; see nvidia/gemm_cluster_sum.hpp
    int stages = 0;

    constexpr int sharers() const { return blocks_m * blocks_n; }
    constexpr int cluster() const { return sharers() * blocks_k; }
};

// gemm_warp asks the cache for a whole matrix up to this size.
inline constexpr int most_prefetched_bytes = 32768;

struct TensorGemmArgs {
    // The copy engine's coordinates are 32-bit, and count 4-byte words in wider elements.
    static constexpr i64 longest_side = (i64{1} << 29) - 1024;
    static constexpr int d_box_cols = 16;
    // The map of a pointer array spans all memory. Its last two coordinates count steps of 16 bytes from the array
    // itself, and wrap around. The origin must be real memory: a box that is all out of bounds faults otherwise.
    static constexpr int address_bits = 30;  // in each of the two
    static u64 origin_of(const Batch& pointers) { return reinterpret_cast<u64>(pointers.base) / 16 * 16; }

    OperandMaps a, b;
    OperandMaps mirrored_a, mirrored_b;  // for Gemm::adds_mirror: B in the boxes of A, and A in those of B
    TensorMap c, d;
    Gemm gemm;
    GemmSchedule schedule;
    WgmmaShape shape;
    bool has_a_map = false, has_b_map = false, has_c_map = false, has_d_map = false;
    bool streams_a = false, streams_b = false;  // wgmma reads it once, and it would not stay in the cache
    bool packs_d = false;                       // see nvidia/packed_store.hpp
    // For nvidia/gemm_dmma.hpp, the sign bits of a.im b.im, of a.re b.im, and of the finished sum's imaginary part.
    struct Signs {
        u64 im_im = 0, re_im = 0, sum_im = 0;
    } signs;
    HeadStart head_start;  // where threads copy the operands
};

// Copies a product's operands into scratch, where every line starts on 16 bytes. Skips entries whose alpha is 0.
struct RepackArgs {
    static constexpr int tile_packs = 1024, least_pack_bits = 3;  // packs of 16 bytes

    struct Operand {
        Matrix from, to;  // `from` is column-major; `to` is row-major only for 8-bit elements
        i64 batch = 0;

        int pack_bits = least_pack_bits;  // a tile has 2 to this power packs of each line
        Divisor by_tiles_along, by_tiles_across;

        i64 tiles() const { return batch * by_tiles_along.value() * by_tiles_across.value(); }
    };
    Scalar alpha;
    Operand operands[2];
    HeadStart head_start;
};

// Cuts single-precision operands into what the tensor cores take: three bf16 pieces, or one TF32. A line of the result
// holds, for each 64 real values of k, the low, middle and high pieces in turn. A column of a complex B becomes two
// lines, whose products with a row of A are the real and the imaginary part.
struct SplitArgs {
    static constexpr int chunk = 64, tile_lines = 128;

    struct Operand {
        Matrix from;  // lines by k
        void* to = nullptr;

        i64 chunks() const { return ceil_div(from.cols * (is_complex(from.data.type) ? 2 : 1), chunk); }
        i64 tiles() const { return ceil_div(from.rows, tile_lines) * chunks(); }  // of one entry
    };
    Scalar alpha;
    Operand operands[2];
    i64 batch = 1;
    // For three pieces: each entry's alpha for the product of the pieces, then for a native one. A first launch sets
    // them to alpha and 0; the second exchanges those if a value is not the sum of its pieces.
    void* alphas = nullptr;
    bool is_first_launch = false;
};

}  // namespace anyblas
