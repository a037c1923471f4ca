// A triangular solve of any order in one launch, by substitution.
//
// B is cut into panels of tile_n columns, and those into tiles of tile_m rows. For each tile a block sums the products
// of the tiles of A on its left with the solved tiles above it, takes them from B, and solves with the diagonal tile
// in registers. Where panels are many, one block does a whole panel. Where they are few, each tile has its own block,
// which sums while it waits for the tiles above.
#pragma once

#include "args/level3.hpp"
#include "generic/tile.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

template <class Config>
struct Trsm {
    using T = typename Config::Compute;
    using Args = TrsmArgs;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, threads = Config::threads;
    static constexpr int row_threads = Config::row_threads;

    struct Shared {
        SharedTile<T, tile_m, tile_m> a;
        SharedTile<T, tile_n, tile_m> x;  // transposed, like every tile of B here
        Pivot<T> diagonal[tile_m];
        u32 ticket;
    };

    static void run(const Args& args, Shared& shared) {
        const i64 panels = ceil_div(args.b.cols, tile_n), chains = panels * args.batch;
        const i64 tiles = ceil_div(args.b.rows, tile_m);
        // A block with a ticket makes one pass through both loops.
        const i64 ticket = args.counters ? draw_ticket(args.counters, shared) : 0;
        const i64 first_tile = ticket / chains, end_tile = args.counters ? first_tile + 1 : tiles;
        const i64 chain_step = args.counters ? chains : block_count();

        for (i64 chain = args.counters ? ticket % chains : block_index(); chain < chains; chain += chain_step) {
            const i64 entry = chain / panels;
            const Panel panel{args.a.data.entry<T>(entry), args.b.data.entry<T>(entry), chain % panels * tile_n,
                              args.alpha.get<T>(entry), args.counters ? args.counters + 1 + chain : nullptr};
            const bool is_needed = !(args.needed.get<T>(entry) == T{});
            for (i64 tile = first_tile; tile < end_tile; ++tile) {
                if (is_needed) solve(args, panel, tile, shared);
                write_tile(args, panel, tile, is_needed, shared);
                if (!is_needed) continue;
                // The last tile comes after every wait on this counter, so it can reset it.
                panel.progress ? signal(panel.progress, tile + 1 < tiles ? tile + 1 : 0) : barrier();
            }
        }
    }

private:
    using SpreadA = SpreadTile<T, tile_m, tile_m, threads>;
    using SpreadX = SpreadTile<T, tile_n, tile_m, threads>;
    using Results = ResultTile<T, tile_m, tile_n, threads, row_threads>;
    static_assert(threads >= tile_m && threads % wave_size == 0);

    struct Panel {
        const T* a;
        T* b;
        i64 col;
        T alpha;
        u32* progress;  // tiles solved so far; null if this block solves them all
    };

    // Tiles are handed out from the top, so a block only waits for blocks that have started.
    static u32 draw_ticket(u32* counter, Shared& shared) {
        if (thread_index() == 0) {
            shared.ticket = counter_add(counter, 1);
            if (shared.ticket == block_count() - 1) counter_store(counter, 0);
        }
        barrier();
        return shared.ticket;
    }

    static Window<T> tile_of_b(const Args& args, const Panel& panel, i64 tile) {
        return window(args.b, panel.b, tile * tile_m, panel.col).transposed();
    }

    // From shared memory; zeros if it was not solved.
    static void write_tile(const Args& args, const Panel& panel, i64 tile, bool is_solved, Shared& shared) {
        Window<T> b = tile_of_b(args, panel, tile);
        if (args.inverts) b.highest = args.unit_diagonal ? -1 : 0;
        SpreadX x{};
        if (is_solved) x.unstash(shared.x, b.runs_down());
        SpreadX::write(b, [&](int i) { return x[i]; });
    }

    static void solve(const Args& args, const Panel& panel, i64 tile, Shared& shared) {
        Results values;
        sum_solved_tiles(args, panel, tile, values, shared);
        values.for_each([&](T& value, int row, int col) {
            value = args.inverts ? convert<T>(row == col ? 1 : 0) : scaled(panel.alpha, shared.x.at[row][col]) - value;
        });
        substitute(values, min<i64>(args.b.rows - tile * tile_m, tile_m), shared);

        // Each thread overwrites the very elements that it read.
        values.for_each([&](T value, int row, int col) { shared.x.at[row][col] = shared.diagonal[row].into(value); });
        barrier();
    }

    // One element for each of the first threads; 1 beyond the matrix.
    static T load_diagonal(const Args& args, const Panel& panel, i64 tile) {
        const i64 row = tile * tile_m + thread_index();
        if (args.unit_diagonal || thread_index() >= tile_m || row >= args.a.rows) return convert<T>(1);
        return load(panel.a + row * (args.a.row_stride + args.a.col_stride));
    }

    // Walks along a row of tiles, fetching each while the one before is multiplied. It ends with the diagonal tile of
    // A, and the tile of B beside it, in shared memory.
    static void sum_solved_tiles(const Args& args, const Panel& panel, i64 tile, Results& sums, Shared& shared) {
        SpreadA a;
        SpreadX x;
        const T diagonal = load_diagonal(args, panel, tile);
        for (i64 step = 0; step <= tile; ++step) {
            const bool is_diagonal = step == tile, must_wait = panel.progress && !is_diagonal;
            Window<const T> next_a = window(args.a, panel.a, tile * tile_m, step * tile_m);
            Window<T> next_x = tile_of_b(args, panel, step);
            if (is_diagonal) next_a.lowest = 1;
            if (args.inverts) next_x.rows = 0;
            a.fetch(next_a);
            if (!must_wait) x.template fetch<true>(next_x);
            if (step > 0) {
                sums.template add_product<4>(shared.a, shared.x, tile_m);
            } else if (thread_index() < tile_m) {
                shared.diagonal[thread_index()] = Pivot<T>::of(conjugate_if(args.a.conjugate, diagonal));
            }
            barrier();
            a.stash(shared.a);
            if (must_wait) {
                wait_for(panel.progress, step + 1);
                x.template fetch<true>(next_x);
            }
            x.stash(shared.x);
            barrier();
        }
    }

    // Row by row: its owner divides, the column's other threads get the quotient by a shuffle and update their rows.
    // The rows themselves are left undivided, which spares every step a selection.
    static void substitute(Results& values, int rows, const Shared& shared) {
        constexpr int pack = Results::row_pack;
        const int first_lane = lane_index() - Results::row_thread();
        ANYBLAS_UNROLL
        for (int group = 0; group < Results::rows; group += pack) {
            const int owners = min<int>(row_threads, ceil_div(rows - group * row_threads, pack));
            ANYBLAS_NO_UNROLL
            for (int owner = 0; owner < owners; ++owner) {
                ANYBLAS_UNROLL
                for (int own = group; own < group + pack; ++own) {
                    const int row = group * row_threads + owner * pack + own - group;
                    const Pivot<T> divisor = shared.diagonal[row];
                    T column[Results::rows];
                    Results::read_rows(column, shared.a.at[row], group);
                    ANYBLAS_UNROLL
                    for (int j = 0; j < Results::cols; ++j) {
                        const T solved = shuffle(divisor.into(values.at[own][j]), first_lane + owner);
                        ANYBLAS_UNROLL
                        for (int i = group; i < Results::rows; ++i) {
                            // Rows above must stay as they are even if `solved` is infinite.
                            const bool is_below = i >= group + pack || Results::row(i) > row;
                            if (is_below) values.at[i][j] = multiply_add(-column[i], solved, values.at[i][j]);
                        }
                    }
                }
            }
        }
    }
};

}  // namespace anyblas::gpu
