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
        const auto read = [](const T* address) { return load(address); };
        const Window<T> c = window(args.c, entry.c, row, col);
        Spread a{}, b{};
        if (entry.a) fetch_structured(a, args.a, entry.a, row, col);
        if (entry.b) b.fetch(window(args.b, entry.b, row, col));
        turn_down(a, shared);
        turn_down(b, shared);
        ANYBLAS_UNROLL
        for (int i = 0; i < Spread::count; ++i) {
            // Clamped, so that the factors of elements beyond the edge are not read there.
            a.at[i] = entry.combined(args, row + min(a.row(i), c.rows - 1), col + min(a.col(i), c.cols - 1), a.at[i],
                                     b.at[i], read);
        }
        a.write(c);
    }

    // Tiles are square, so each is all stored, all mirrored, or on the diagonal.
    static void fetch_structured(Spread& spread, const Structured& a, const T* entry, i64 row, i64 col) {
        if (a.fill != Fill::full && row == col) {
            spread.set(true, [&](int i, int j) {
                if (max(i, j) >= a.order() - row) return T{};
                return a.element(entry, row + i, col + j, [](const T* address) { return load(address); });
            });
            return;
        }
        const bool is_stored = is_inside(a.fill, row, col);
        if (!is_stored && a.mirror == Mirror::zeros) return;
        Window<const T> part =
            is_stored ? window(a.stored, entry, row, col) : window(a.stored, entry, col, row).transposed();
        part.conjugate ^= !is_stored && a.mirror == Mirror::hermitian;
        spread.fetch(part);
    }

    static void turn_down(Spread& spread, Shared& shared) {
        if (spread.down) return;
        spread.stash(shared);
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
            store(entry.c + row + col * args.c.col_stride,
                  entry.element(args, row, col, [](const T* address) { return load(address); }));
        }
    }
};

}  // namespace anyblas::gpu
