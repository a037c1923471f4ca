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
        product.down = c.runs_down();
        if (!(alpha == T{})) {
            multiply_in_shared(args, entry, col, shared);
            product.unstash(shared.b, c.runs_down());
            barrier();
        }
        ANYBLAS_UNROLL
        for (int i = 0; i < Panel::count; ++i) product.at[i] = scaled(alpha, product.at[i]) + scaled(beta, old.at[i]);
        product.write(c);
    }

    // Leaves A B in shared.b.
    static void multiply_in_shared(const Args& args, i64 entry, i64 col, Shared& shared) {
        const int rows = args.a.order();
        const T* stored = args.a.stored.data.entry<T>(entry);
        Panel b;
        b.fetch(window(args.b, args.b.data.entry<T>(entry), 0, col).transposed());
        SpreadTile<T, order, order, threads> a;
        a.set(args.a.stored.is_column_major(), [&](int i, int j) {
            return max(i, j) < rows ? args.a.element(
                                          stored, i, j, [](const T* address) { return load(address); })
                                    : T{};
        });
        a.stash(shared.a);
        b.stash(shared.b);
        barrier();

        ResultTile<T, order, tile_n, threads, Config::row_threads> sums;
        sums.add_product(shared.a, shared.b, rows);
        barrier();
        sums.for_each([&](T sum, int row, int column) { shared.b.at[row][column] = sum; });
        barrier();
    }
};

}  // namespace anyblas::gpu
