// C = alpha A + beta B: geam and dgmm, and the copies and expansions that other routines make.
#pragma once

#include "args/level3.hpp"
#include "generic/tile.hpp"

namespace anyblas::gpu {

// A block takes square tiles. One whose rows are contiguous turns in shared memory, so every access is coalesced.
template <class Config>
struct MatrixMapTiled {
    using T = typename Config::Compute;
    using Args = MatrixMapArgs;
    static constexpr int tile = Config::tile;
    using Shared = SharedTile<T, tile, tile, 1>;
    using Spread = SpreadTile<T, tile, tile, Config::threads>;

    static void run(const Args& args, Shared& shared) {
        const i64 tiles_m = ceil_div(args.c.rows, tile), tiles = tiles_m * ceil_div(args.c.cols, tile);
        for (i64 item = block_index(); item < tiles * args.batch; item += block_count()) {
            const MatrixMapEntry<T> entry(args, item / tiles);
            if (entry.is_needed)
                map_tile(args, entry, item % tiles % tiles_m * tile, item % tiles / tiles_m * tile, shared);
        }
    }

private:
    static void map_tile(const Args& args, const MatrixMapEntry<T>& entry, i64 row, i64 col, Shared& shared) {
        Spread a{}, b{};
        if (entry.b) b.fetch(window(args.b, entry.b, row, col));
        const bool is_on_diagonal = entry.a && args.a.fill != Fill::full && row == col;
        if (is_on_diagonal) {
            stage_diagonal<Config::threads>(shared, args.a, entry.a, row);
        } else if (entry.a) {
            fetch_off_diagonal(a, args.a, entry.a, row, col);
        }
        turn_down(a, shared, is_on_diagonal);
        turn_down(b, shared, false);
        Window<T> c = window(args.c, entry.c, row, col);
        c.row_stride = 1;  // as it always is, but this tells the compiler
        Spread::write(c, [&](int i) { return entry.combined(args, a[i], b[i]); });
    }

    // Tiles are square, so one that is off the diagonal is all stored or all mirrored.
    static void fetch_off_diagonal(Spread& spread, const Structured& a, const T* entry, i64 row, i64 col) {
        const bool is_stored = is_inside(a.fill, row, col);
        if (!is_stored && a.mirror == Mirror::zeros) return;
        Window<const T> part = window(a.stored, entry, is_stored ? row : col, is_stored ? col : row);
        if (!is_stored) part = part.transposed();
        part.conjugate ^= !is_stored && a.mirror == Mirror::hermitian;
        spread.fetch(part);
    }

    static void turn_down(Spread& spread, Shared& shared, bool is_in_shared) {
        if (spread.down && !is_in_shared) return;
        if (!is_in_shared) spread.stash(shared);
        barrier();
        spread.unstash(shared, true);
        barrier();
    }
};

// A thread takes single elements of the whole batch, for matrices that would leave most of a tile empty.
template <class Config>
struct MatrixMapFlat {
    using T = typename Config::Compute;
    using Args = MatrixMapArgs;
    struct Shared {};

    static void run(const Args& args, Shared& /*shared*/) {
        const i64 rows = args.c.rows, elements = rows * args.c.cols;
        const i64 first = i64{block_index()} * Config::threads + thread_index();
        for (i64 item = first; item < elements * args.batch; item += i64{block_count()} * Config::threads) {
            const MatrixMapEntry<T> entry(args, item / elements);
            if (!entry.is_needed) continue;
            const i64 row = item % elements % rows, col = item % elements / rows;
            store(entry.c + row + col * args.c.col_stride, entry.element(args, row, col, LoadGlobal()));
        }
    }
};

}  // namespace anyblas::gpu
