// The product with a small symmetric, Hermitian or triangular matrix: the leaf of symm and trmm that needs no scratch.
#pragma once

#include "args/level3.hpp"
#include "generic/tile.hpp"

namespace anyblas::gpu {

// A block takes tile_n whole columns, and has read them before it writes any: C may be B.
template <class Config>
struct DiagonalProduct {
    using T = typename Config::Compute;
    using Args = DiagonalProductArgs;
    static constexpr int order = Args::max_order, tile_n = Config::tile_n, threads = Config::threads;

    struct Shared {
        SharedTile<T, order, order> a;
        SharedTile<T, tile_n, order> b;  // transposed, like every tile of B and C here
    };

    static void run(const Args& args, Shared& shared) {
        const i64 panels = ceil_div(args.c.cols, tile_n);
        for (i64 item = block_index(); item < panels * args.batch; item += block_count()) {
            multiply(args, item / panels, item % panels * tile_n, shared);
        }
    }

private:
    using Panel = SpreadTile<T, tile_n, order, threads>;

    static void multiply(const Args& args, i64 entry, i64 col, Shared& shared) {
        const T alpha = args.alpha.get<T>(entry), beta = args.beta.get<T>(entry);
        const Window<T> c = window(args.c, args.c.data.entry<T>(entry), 0, col).transposed();
        Panel old{}, product{};
        if (!(beta == T{})) old.fetch(c);
        if (!(alpha == T{})) {
            multiply_in_shared(args, entry, col, shared);
            product.unstash(shared.b, c.runs_down());
            barrier();
        }
        Panel::write(c, [&](int i) { return scaled(alpha, product[i]) + scaled(beta, old[i]); });
    }

    // Leaves A B in shared.b.
    static void multiply_in_shared(const Args& args, i64 entry, i64 col, Shared& shared) {
        Panel b;
        b.fetch(window(args.b, args.b.data.entry<T>(entry), 0, col).transposed());
        stage_diagonal<threads>(shared.a, args.a, args.a.stored.data.entry<T>(entry), 0);
        b.stash(shared.b);
        barrier();

        ResultTile<T, order, tile_n, threads, Config::row_threads> sums;
        sums.template add_product<1>(shared.a, shared.b, args.a.order());
        barrier();
        sums.for_each([&](T sum, int row, int column) { shared.b.at[row][column] = sum; });
        barrier();
    }
};

}  // namespace anyblas::gpu
