// The symmetric or Hermitian product that reads each stored element once. A block multiplies a square tile by x both
// ways, which feeds two tiles of y. Each tile of y so gets one sum from every tile in its row or column of the
// triangle, and the block that brings the last adds them in order.
#pragma once

#include "generic/matvec_entry.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

template <class Config>
struct SymmetricMatvecKernel {
    using Args = MatvecArgs;
    using Entry = MatvecEntry<Config>;
    using T = typename Entry::T;
    static constexpr int rows = Entry::rows, cols = Entry::cols;
    static constexpr int down = 1 << symmetric_down_bits, across = level2_threads / down;
    static constexpr int largest = largest_symmetric_tile(sizeof(T));
    static_assert(down <= wave_size && largest <= level2_threads);

    struct Shared {
        T of_row[across][largest];
        T of_col[largest];
        u32 flag;
    };

    // Sums each column over the `down` lanes that hold it. Lanes trade half of their columns at each step, so this
    // takes 9 shuffles for 8 columns in place of 40. Lane l ends with column l / (down / cols).
    static T sum_over_lanes(T (&sums)[cols]) {
        ANYBLAS_UNROLL
        for (int round = 1; round <= symmetric_down_bits; ++round) {
            const int kept = cols >> round, distance = down >> round, partner = lane_index() ^ distance;
            const bool keeps_last = (lane_index() & distance) != 0;
            ANYBLAS_UNROLL
            for (int i = 0; i < kept; ++i) {
                const T front = sums[i], back = sums[i + kept];
                sums[i] = (keeps_last ? back : front) + shuffle(keeps_last ? front : back, partner);
            }
            if (kept == 0) sums[0] = sums[0] + shuffle(sums[0], partner);
        }
        return sums[0];
    }

    static void multiply_tile(const Entry& entry, i64 top, i64 left, int side, Shared& shared) {
        const Matvec& product = entry.product;
        const Team team{{symmetric_down_bits, __builtin_ctz(across)}};
        const typename Entry::Access access(product.a, entry.a, team);
        ANYBLAS_NO_UNROLL
        for (i64 col = left; col < min(left + side, product.a.cols); col += across * cols) {
            T x_of_cols[cols], col_sums[cols] = {};
            gather(product.x, entry.x, col, access.col_comb(), x_of_cols);
            const Interval walk = product.a.rows_of({col, col + across * cols}).within({top, top + side});
            ANYBLAS_NO_UNROLL
            for (i64 row = walk.first & -(down * rows); row < walk.end; row += down * rows) {
                T x_of_rows[rows], row_sums[rows];
                T* kept = shared.of_row[team.lane_across()] + (row - top);
                gather(product.x, entry.x, row, access.row_comb(), x_of_rows);
                ANYBLAS_UNROLL
                for (int i = 0; i < rows; ++i) row_sums[i] = kept[access.row_comb()[i]];
                const auto patch = access.read(row, col);
                patch.multiply(x_of_cols, row_sums);
                patch.multiply_transposed(product.conjugate, x_of_rows, col_sums);
                ANYBLAS_UNROLL
                for (int i = 0; i < rows; ++i) kept[access.row_comb()[i]] = row_sums[i];
            }
            const T sum = sum_over_lanes(col_sums);
            constexpr int alike = down / cols;
            if (team.lane_down() % alike == 0)
                shared.of_col[col - left + access.col_comb()[team.lane_down() / alike]] = sum;
        }
    }

    static void run(const Args& args, Shared& shared) {
        const int thread = thread_index(), side = args.tile, tiles = static_cast<int>(args.tiles);
        const i64 in_triangle = i64{tiles} * (tiles + 1) / 2;
        for (i64 item = block_index(); item < args.product.batch * in_triangle; item += block_count()) {
            // Tile t pairs with t + 0, t + 1, ... around a circle. The half-empty diagonal tiles come last.
            i64 index = item;
            const u32 pair = in_triangle - 1 - take_coordinate(index, in_triangle);
            const int one = pair % tiles, other = (one + pair / tiles) % tiles;
            const int tile_row = args.product.a.is_upper() ? min(one, other) : max(one, other);
            const int tile_col = one + other - tile_row;
            const Entry entry(args.product, index);

            if (thread < side) {
                shared.of_col[thread] = T{};
                for (auto& sums : shared.of_row) sums[thread] = T{};
            }
            barrier();
            if (entry.multiplies) multiply_tile(entry, i64{tile_row} * side, i64{tile_col} * side, side, shared);
            barrier();

            const auto slot = [&](int tile, int from) {
                return static_cast<T*>(args.partials) + ((index * tiles + tile) * tiles + from) * side + thread;
            };
            T sum{};
            if (thread < side) {
                for (const auto& sums : shared.of_row) sum = sum + sums[thread];
                if (one == other) sum = sum + shared.of_col[thread];
                if (one != other) store(slot(tile_col, tile_row), shared.of_col[thread]);
                if (tiles > 1) store(slot(tile_row, tile_col), sum);
            }
            ANYBLAS_NO_UNROLL
            for (int turn = one == other ? 1 : 0; turn < 2; ++turn) {
                const int tile = turn == 0 ? one : other;
                if (tiles > 1 && !arrives_last(args.counters + index * tiles + tile, tiles, shared.flag)) continue;
                const i64 i = i64{tile} * side + thread;
                if (thread >= side || i >= args.product.y.size) continue;
                if (tiles > 1)
                    sum = add_shared_results(reinterpret_cast<Pack<T, 1>*>(slot(tile, 0)), tiles, side).at[0];
                entry.finish(i, sum);
            }
        }
    }
};

}  // namespace anyblas::gpu
