// geam_ex: the min-plus and plus-min matrix products.
#pragma once

#include "args/level3.hpp"
#include "generic/tile.hpp"

namespace anyblas::gpu {

template <class Config>
struct MinProductTiled {
    using Stored = typename Config::Input;
    using T = typename Config::Compute;
    using Args = MinProductArgs;
    static constexpr int tile = Config::tile, tile_k = Config::tile_k, threads = Config::threads;

    struct Shared {
        SharedTile<T, tile, tile_k> a, b;  // B is transposed
    };

    static void run(const Args& args, Shared& shared) {
        const i64 tiles_m = ceil_div(args.d.rows, tile), tiles = tiles_m * ceil_div(args.d.cols, tile);
        const MinProduct<T> product(args);
        for (i64 item = block_index(); item < tiles; item += block_count()) {
            const i64 row = item % tiles_m * tile, col = item / tiles_m * tile;
            Results terms;
            terms.for_each([&](T& value, int, int) { value = product.start; });
            for (i64 l = 0; l < product.depth; l += tile_k) {
                stage(shared.a, window(args.a, args.a.data.entry<Stored>(0), row, l), product.operand_factor);
                stage(shared.b, window(args.b, args.b.data.entry<Stored>(0), l, col).transposed(),
                      product.operand_factor);
                barrier();
                const int depth = min<i64>(tile_k, product.depth - l);
                if (product.is_min_plus) {
                    terms.template accumulate<1>(shared.a, shared.b, depth, [](T a, T b, T least) {
                        return MinProduct<T>::min_plus(a, b, least);
                    });
                } else {
                    terms.template accumulate<1>(shared.a, shared.b, depth,
                                                 [](T a, T b, T sum) { return MinProduct<T>::plus_min(a, b, sum); });
                }
                barrier();
            }

            const Window<Stored> c = window(args.c, args.c.data.entry<Stored>(0), row, col);
            const Window<Stored> d = window(args.d, args.d.data.entry<Stored>(0), row, col);
            terms.for_each([&](T value, int i, int j) {
                if (i >= d.rows || j >= d.cols) return;
                const T old = product.beta == 0 ? 0 : convert<T>(load(c.corner + i + j * c.col_stride));
                store(d.corner + i + j * d.col_stride, convert<Stored>(product.result(value, old)));
            });
        }
    }

private:
    using Results = ResultTile<T, tile, tile, threads, Config::row_threads>;

    static void stage(SharedTile<T, tile, tile_k>& to, const Window<Stored>& from, T factor) {
        SpreadTile<T, tile, tile_k, threads> spread;
        spread.fetch(from);
        ANYBLAS_UNROLL
        for (T& value : spread.at) value *= factor;
        spread.stash(to);
    }
};

}  // namespace anyblas::gpu
