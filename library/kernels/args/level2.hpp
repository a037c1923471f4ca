// What the level 2 kernels are given.
#pragma once

#include "args/divisor.hpp"
#include "args/head_start.hpp"
#include "args/scaled.hpp"
#include "args/stored_matrix.hpp"

namespace anyblas {

// `symmetric` stands for the stored triangle plus its mirror image.
enum class MatvecLayout : int { plain, transposed, symmetric };

// y = alpha op(A) x + beta y for each entry of a batch. A and x are not read where alpha is 0, nor y where beta is 0.
struct Matvec {
    Scalar alpha;
    StoredMatrix a;
    Vector x;
    Scalar beta;
    Vector y;
    i64 batch = 1;
    MatvecLayout layout = MatvecLayout::plain;
    bool conjugate = false;           // whatever of A is transposed
    bool has_pointer_arrays = false;  // none of them null, as A's and x's may be where alpha is 0
};

// A += alpha x y^T, or with `rank_two` A += alpha x y^T + alpha y x^T. `conjugate` makes those y^H and x^H, and the
// second alpha its conjugate. Nothing is read where alpha is 0.
struct RankUpdate {
    Scalar alpha;
    Vector x, y;
    StoredMatrix a;
    i64 batch = 1;
    bool conjugate = false;
    bool rank_two = false;
    bool real_diagonal = false;  // its imaginary parts are set to 0
};

// op(A) and x of x = op(A) x, or of x = op(A)^-1 x. A has its diagonal apart.
struct TriangularSystem {
    StoredMatrix a;
    Vector x;
    i64 batch = 1;
    bool transposed = false;
    bool conjugate = false;

    // Whether op(A) is upper triangular, so that a solve starts at the end.
    bool is_backward() const { return a.is_upper() != transposed; }
};

// The threads of a GPU block form teams, each with its own work item, so that small matrices share a block. A team is
// 2^down_bits threads down a column by 2^across_bits along a row.
struct TeamShape {
    int down_bits = 0, across_bits = 0;

    int down() const { return 1 << down_bits; }
    int across() const { return 1 << across_bits; }
    int bits() const { return down_bits + across_bits; }
    int size() const { return 1 << bits(); }
};

// At each step a GPU thread takes a patch of 16 bytes from each of a few columns.
constexpr int patch_rows(int element_bytes) { return 16 / element_bytes; }
constexpr int matvec_patch_cols(int element_bytes) { return element_bytes == 2 || element_bytes == 16 ? 4 : 8; }
inline constexpr int rank_update_patch_cols = 4;
inline constexpr int level2_threads = 256;
inline constexpr int dense_merge_bytes = 128;  // of other blocks' sums that a thread of matvec_dense loads at a time

// The kernel that reads a symmetric matrix once works on square tiles, whose side is a multiple of its team's reach.
inline constexpr int symmetric_down_bits = 5;
constexpr int largest_symmetric_tile(int element_bytes) { return element_bytes == 16 ? 128 : 256; }

// The lanes that substitute together. They take one row each of a small system, and a patch's rows of a larger one.
inline constexpr int solve_lanes = 32;

// In matvec_short a work item goes to this many threads, which are whole waves on any GPU.
inline constexpr int short_matvec_team = 64;

struct MatvecArgs {
    Matvec product;
    TeamShape team;
    int tile = 0;  // elements of y in a work item
    i64 tiles = 1;
    int split = 1;             // work items that share the sums of one tile
    int order = 0;             // where y is x, one team takes all tiles of an entry: 1 forward, -1 backward
    void* partials = nullptr;  // for each tile, the sums of each share
    u32* counters = nullptr;   // one for each tile
    HeadStart head_start;
};

struct ShortMatvecArgs {
    Matvec product;
    Divisor by_tiles;   // of an entry
    u32 tile = 0;       // elements of y in a work item; y has at least as many
    u32 part_bits = 0;  // 2^part_bits neighbouring lanes share each sum
    HeadStart head_start;
};

// A work item is one share of the sums of a tile of y, and goes to a team. The tile is cut into slots of a few
// elements. The team has a thread for each slot in each of its parts, which divide the sums among them.
struct DenseMatvecArgs {
    Matvec product;
    Divisor by_team_size, by_slots, by_split, by_tiles;
    Divisor by_abreast;  // 1, or all tiles: neighbouring blocks then take the same share of each
    u32 parts = 1;
    u32 items = 0;
    u32 teams = 1;             // in a block
    int adder_bits = 0;        // 2 to this power threads, 32 at most, add up the parts of one sum
    void* partials = nullptr;  // as in MatvecArgs
    u32* counters = nullptr;
    HeadStart head_start;
};

// The shared memory of an entry, or a piece of one, that matvec_staged copies on its own, in packs: A, then x, then y
// if it is read. Each may start anywhere in its first pack.
struct StagedSlot {
    static constexpr int run_bytes = 48;  // that the entry takes besides, to say where its operands lie

    constexpr StagedSlot() = default;
    constexpr StagedSlot(u32 span, u32 length, u32 results, int element_bytes, bool reads_y)
        : x(packs_for(span, element_bytes)),
          y(x + packs_for(length, element_bytes)),
          packs(y + (reads_y ? packs_for(results, element_bytes) : 0)) {
        if (packs % 4 == 0) ++packs;  // or the lanes that work on neighbouring entries would crowd a few banks
    }

    u32 x = 0, y = 0, packs = 0;

private:
    static constexpr u32 packs_for(u32 elements, int bytes) { return ceil_div((elements - 1) * bytes, 16) + 1; }
};

// The ends of an entry's operands, which fill no pack, take a trip to memory for every few entries. With many of them,
// a block does better to load single elements throughout.
constexpr bool has_many_ends(u32 entries, u32 pack_width, u32 threads) {
    return pack_width > 1 && 3 * entries * pack_width > 4 * threads;
}

// How matvec_staged's sums run through A, which keeps its padding in shared memory.
struct StagedWalk {
    u32 by_result = 0, by_term = 0;  // in elements
    bool in_packs = false;           // down columns that are likely to start on one, like x
};

// The elements of y are counted through the whole batch, and a block takes `tile` of them. Those are whole entries,
// except of a transpose. If its entries are copied one by one, a smaller tile is a piece of one of them.
struct StagedMatvecArgs {
    Matvec product;
    Divisor by_results;  // of one entry
    u32 results = 0, tile = 0;
    u32 part_bits = 0;  // 2 to this power lanes, 32 at most, share a sum
    StagedWalk walk;
    StagedSlot slot;
    Divisor by_slot;    // its packs
    Divisor by_pieces;  // of one entry
    u32 entries = 1;    // in a tile
    HeadStart head_start;
};

// The elements of y are counted through the whole batch, and the blocks together take `round` of them at a time.
struct DirectMatvecArgs {
    Matvec product;
    Divisor by_results;  // of one entry
    u32 results = 0, round = 0;
    u32 part_bits = 0;               // 2 to this power lanes, 32 at most, share a sum
    u32 by_result = 0, by_term = 0;  // in elements of A
    HeadStart head_start;
};

struct RankUpdateArgs {
    RankUpdate update;
    TeamShape team;
    i64 tiles_down = 1, tiles_across = 1;
};

struct SolveArgs {
    static constexpr int mailbox_words = 256;

    TriangularSystem system;
    TeamShape team;            // for small systems
    u32* counters = nullptr;   // the tickets, then each entry's progress. Null: one block takes a whole entry
    u32* mailboxes = nullptr;  // counters too, on 8 bytes, for each entry; null if there are too few
};

// Element (j, j) of a matrix with its diagonal apart. read(offset) fetches from the entry.
template <class T, class Read>
T diagonal_element(const StoredMatrix& a, i64 j, bool conjugate, Read read) {
    if (a.diagonal == Diagonal::unit) return convert<T>(1);
    const T value = convert<T>(read(a.column_start(j) + j));
    return a.diagonal == Diagonal::real ? convert<T>(convert<Real<T>>(value)) : conjugate_if(conjugate, value);
}

}  // namespace anyblas
