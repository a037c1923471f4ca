// The vectorised pieces of the host's GEMM, for one ISA and one set of types. The loops around them see only bytes.
//
// Every type runs on the f32 or the f64 tile. Narrower inputs are widened as they are packed; int8 sums are exact in
// f32 up to max_block_depth. A complex product is a real one of twice the height and depth, in which each packed
// column of A is followed by that column times i.
#pragma once

#include <optional>

#include "args/views.hpp"
#include "host/kernel.hpp"

namespace anyblas::host {

inline constexpr int max_tile_vectors = 4, max_tile_cols = 8, max_tile_bytes = 24 * 64;
inline constexpr int max_block_depth = 1024;  // 128 * 128 * 1024 = 2^24
inline constexpr int dot_rows = 4, max_dot_cols = 4;

// D = alpha A B + beta C in registers, all real. Steps and pitches are in bytes.
struct Tile {
    i64 depth = 0;
    const char* a = nullptr;  // whole vectors are read
    i64 a_step = 0;
    i64 a_lookahead = 0;  // from a load of A to the line to prefetch
    const char* b = nullptr;
    i64 b_step = 0, b_pitch = 0;
    const char* upcoming = nullptr;  // `depth` reals that a later tile needs; null if all is in cache, D too
    f64 alpha = 1, beta = 0;
    const char* c = nullptr;
    char* d = nullptr;
    i64 c_pitch = 0, d_pitch = 0;
    int last_lanes = 0;  // of the last vector of each column of C and D
};

// sums = A B, for up to dot_rows rows of A and a few columns of B that are all contiguous along k.
struct Dots {
    i64 depth = 0;
    int rows = 0;
    const char *a = nullptr, *b = nullptr;
    char* sums = nullptr;
    i64 a_pitch = 0, b_pitch = 0, sums_pitch = 0;
};

// `count` runs of `length` contiguous elements.
struct Runs {
    const char* from = nullptr;
    i64 from_pitch = 0;
    i64 length = 0, count = 0;
    char* to = nullptr;
    i64 to_pitch = 0;
    i64 lookahead = 0;  // from a load to the line to prefetch
};

// D = alpha sums + beta C on a block, with everything that a Tile leaves out.
struct Update {
    i64 rows = 0, cols = 0;
    c64 alpha{1, 0}, beta{0, 0};
    const char* c = nullptr;
    char* d = nullptr;
    i64 c_pitch = 0, d_pitch = 0;
    Fill fill = Fill::full;
    bool real_diagonal = false;
    i64 diagonal = 0;  // the block's row at which the matrix's diagonal meets the block's column 0
};

struct TileShape {
    int vectors = 0, cols = 0;
};

struct GemmParts {
    int lanes = 0;
    TileShape wide, tall;                                                 // the largest tiles; they may be the same
    void (*multiply[max_tile_vectors][max_tile_cols])(const Tile&) = {};  // by vectors and columns, less 1
    void (*dots[max_dot_cols])(const Dots&) = {};

    // Both widen, and fill the last vector of what they write with zeros.
    void (*copy)(const Runs&) = nullptr;
    void (*transpose)(const Runs&) = nullptr;
    // Complex only: given the even columns of a panel, conjugates them if asked and writes the odd ones.
    void (*expand)(char* panel, i64 column_bytes, i64 depth, bool conjugate_a, bool conjugate_b) = nullptr;

    // Null sums are zeros that alpha does not multiply.
    void (*update)(const Update&, const char* sums, i64 sums_pitch) = nullptr;
};

std::optional<GemmParts> gemm_parts(Isa isa, Types types);

}  // namespace anyblas::host
