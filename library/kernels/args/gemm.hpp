// What every GEMM kernel is given.
#pragma once

#include "args/views.hpp"

namespace anyblas {

// D = alpha A B + beta C for each entry of a batch. A and B are not read where alpha is 0 or k is 0, nor C where
// beta is 0. Kernels get C and D column-major; they are the same view or do not overlap.
struct Gemm {
    Scalar alpha;
    Matrix a, b;
    Scalar beta;
    Matrix c, d;
    i64 batch = 1;
    Fill fill = Fill::full;      // the part of a square C and D that is read and written
    bool real_diagonal = false;  // Hermitian result: the diagonal's imaginary parts are not read, and are set to 0

    i64 m() const { return d.rows; }
    i64 n() const { return d.cols; }
    i64 k() const { return a.cols; }
};

// BLAS's transpose letters for A and B: T is a row-major view. Kernels built for `any` test the strides as they run.
enum class GemmLayout : int { any = -1, nn, nt, tn, tt };

constexpr GemmLayout gemm_layout(bool a_row_major, bool b_row_major) {
    return static_cast<GemmLayout>(2 * a_row_major + b_row_major);
}
constexpr bool is_a_k_major(GemmLayout layout) { return layout == GemmLayout::tn || layout == GemmLayout::tt; }
constexpr bool is_b_k_major(GemmLayout layout) { return layout == GemmLayout::nn || layout == GemmLayout::tn; }

// How a GPU grid shares out the tiles of D. The first `whole_tiles` fill whole waves of the machine and are one
// work item each; every later tile is cut along k into `split` items, so that the last wave is full too.
struct GemmSchedule {
    u32 tiles_m = 0, tiles_n = 0;
    u32 split = 1;
    i64 whole_tiles = 0;
    i64 items = 0;
    i64 first_item = 0;        // of this launch: more than max_blocks blocks take several
    i64 k_per_share = 0;       // a multiple of the tile's depth
    void* partials = nullptr;  // one tile of sums for each item of a split tile
    u32* counters = nullptr;   // likewise; zero before and after the launch
};

// Partial sums are added in a tree with this many children to a node.
inline constexpr u32 share_fan_in = 16;

struct GemmArgs {
    Gemm gemm;
    GemmSchedule schedule;
};

// The CUDA driver's opaque description of a matrix to Hopper's copy engine.
struct alignas(64) TensorMap {
    u64 opaque[16];
};

// The layout in which wgmma reads a product: it can transpose only 16-bit operands.
constexpr GemmLayout wgmma_layout(GemmLayout given, Type input) { return size_of(input) == 2 ? given : GemmLayout::tn; }

struct TensorGemmArgs {
    static constexpr int d_box_cols = 32;

    TensorMap a, b, d;
    Gemm gemm;
    GemmSchedule schedule;
    bool has_d_map = false;
};

// Copies a product's operands into scratch, where every line starts on 16 bytes. Skips entries whose alpha is 0.
struct RepackArgs {
    static constexpr int tile_bytes = 128, tile_lines = 128;

    struct Operand {
        Matrix from, to;  // `from` is column-major; `to` is row-major only for 8-bit elements
        i64 batch = 0;

        i64 tiles() const {
            return ceil_div(from.rows * size_of(from.data.type), tile_bytes) * ceil_div(from.cols, tile_lines) * batch;
        }
    };
    Scalar alpha;
    Operand operands[2];
};

}  // namespace anyblas
