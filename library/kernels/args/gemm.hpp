// What every GEMM kernel is given.
#pragma once

#include "args/divisor.hpp"
#include "args/head_start.hpp"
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
    // A square operand that holds zeros outside this part, which a kernel may skip.
    Fill a_fill = Fill::full, b_fill = Fill::full;
    bool adds_mirror = false;  // also B' A', where ' leaves each side's conjugation in its place; see gemm_with_mirror
    bool may_split = false, may_use_tf32 = false;  // the caller's math modes

    i64 m() const { return d.rows; }
    i64 n() const { return d.cols; }
    i64 k() const { return a.cols; }
    bool operator==(const Gemm&) const = default;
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
//
// Tiles form a rectangle of `tiles_m` by `tiles_n`, walked in bands of rows. A triangle is covered with squares of
// whole tiles, and folded into such a rectangle: each long column of squares is continued by a short one.
struct GemmSchedule {
    static constexpr i64 most_items = (i64{1} << 31) - 1;
    // A tile of sums this large can be gathered; see nvidia/gemm_gather.hpp.
    static constexpr int least_gathered_bytes = 32768;
    static constexpr int square_side(int tile_m, int tile_n) {
        int side = tile_m;
        while (side % tile_n != 0) side += tile_m;
        return side;
    }

    u32 items = 0, whole_tiles = 0;
    u32 first_item = 0;  // of this launch: more than max_blocks blocks take several
    u32 tiles_m = 0, tiles_n = 0;
    u32 squares = 0;  // along the side of a triangle; 0 for a full D
    u32 split = 1;
    u32 fan_in = 2;            // partial sums are added in a tree with this many children to a node; a power of two
    bool gathers = false;      // instead, every share adds up a slice of the tile
    bool is_reversed = false;  // the last tile comes first, as it has the longest sum
    bool keeps_d = false;      // D is C and beta is 1, so a tile whose alpha is 0 is left alone
    // Hopper's persistent blocks can split unevenly. All shares but each tile's last then have a block of their own,
    // and this many that are left over take the short last ones in turn.
    u32 finishers = 0;
    Divisor by_long_shares;
    Divisor by_split, by_tiles, by_band_tiles, by_band_rows, by_last_band_rows;
    i64 k_per_share = 0;       // a multiple of the tile's depth
    void* partials = nullptr;  // one tile of sums for each item of a split tile
    u32* counters = nullptr;   // likewise; zero before and after the launch
};

struct GemmArgs {
    Gemm gemm;
    GemmSchedule schedule;
    HeadStart head_start;
};

}  // namespace anyblas
