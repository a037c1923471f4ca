// The matrix-vector product for any storage. A team owns a tile of y, and walks along the part of the band that
// feeds it: along a row of patches, down a column of them, or for a symmetric matrix both.
#pragma once

#include "generic/matvec_entry.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

template <class Config>
struct MatvecKernel {
    using Args = MatvecArgs;
    static constexpr bool takes_head_start = true;
    using Entry = MatvecEntry<Config>;
    using T = typename Entry::T;
    static constexpr auto layout = static_cast<MatvecLayout>(Config::layout);
    static constexpr int rows = Entry::rows, cols = Entry::cols;
    static constexpr int walks = layout == MatvecLayout::symmetric ? 2 : 1;
    using Sums = TeamSums<T, layout == MatvecLayout::plain ? rows : max(rows, cols)>;

    struct Shared {
        typename Sums::Cells cells[walks];
        u32 flag;
    };

    // Where the product has no work for a team, that team still keeps the block's barriers.
    struct Item {
        const Entry& entry;
        Interval tile;
        int share, shares;
        bool is_real;

        // This share of the indices that feed the tile, in whole steps.
        Interval share_of(Interval all, int step) const {
            if (!is_real || !entry.multiplies) return {};
            if (shares == 1) return all;
            const i64 length = ceil_div((all.size() + step - 1) >> __builtin_ctz(step), shares) * step;
            return all.within({all.first + share * length, all.first + (share + 1) * length});
        }
    };

    static Sums walk_along(const Item& item, Team team, typename Sums::Cells& cells) {
        const Matvec& product = item.entry.product;
        const typename Entry::Access access(product.a, item.entry.a, team);
        const int step = team.across() * cols;
        const Interval walk = item.share_of(product.a.cols_of(item.tile), step);
        T own[rows] = {};
        ANYBLAS_NO_UNROLL
        for (i64 col = walk.first; col < walk.end; col += step) {
            typename Entry::Input x[cols];
            gather(product.x, item.entry.x, col, access.col_comb(), x);
            access.read(item.tile.first, col).multiply(x, own);
        }
        return add_up(Sums(cells, team, team.across(), team.down() * rows), team.lane_across(), access.row_comb(), own);
    }

    static Sums walk_down(const Item& item, Team team, typename Sums::Cells& cells) {
        const Matvec& product = item.entry.product;
        const typename Entry::Access access(product.a, item.entry.a, team);
        const int step = team.down() * rows;
        Interval all = product.a.rows_of(item.tile);
        all.first &= -rows;
        const Interval walk = item.share_of(all, step);
        T own[cols] = {};
        ANYBLAS_NO_UNROLL
        for (i64 row = walk.first; row < walk.end; row += step) {
            typename Entry::Input x[rows];
            gather(product.x, item.entry.x, row, access.row_comb(), x);
            access.read(row, item.tile.first).multiply_transposed(product.conjugate, x, own);
        }
        return add_up(Sums(cells, team, team.down(), team.across() * cols), team.lane_down(), access.col_comb(), own);
    }

    template <int N>
    static Sums add_up(const Sums& sums, int part, Comb results, const T (&own)[N]) {
        ANYBLAS_UNROLL
        for (int i = 0; i < N; ++i) sums.cell(part, results[i]) = own[i];
        sums.add_up();
        return sums;
    }

    static Sums sum_tile(const Args& args, const Item& item, Shared& shared) {
        const Team team{args.team};
        if constexpr (layout == MatvecLayout::transposed) return walk_down(item, team, shared.cells[0]);
        const Sums sums = walk_along(item, team, shared.cells[0]);
        if constexpr (layout == MatvecLayout::symmetric) {
            // The same threads, regrouped so that their patches span the tile's columns.
            const int across_bits = __builtin_ctz(args.tile / cols);
            const Sums mirror = walk_down(item, {{team.bits() - across_bits, across_bits}}, shared.cells[1]);
            for (int i = team.rank(); i < args.tile; i += team.size())
                sums.cell(0, i) = sums.total(i) + mirror.total(i);
        }
        return sums;
    }

    // The last block to finish a share of the tile gets the sums of all shares. Here a team is a whole block.
    static bool merge_shares(const Args& args, i64 item, int share, const Sums& sums, Shared& shared) {
        constexpr int width = pack_width<T>;
        T* partials = static_cast<T*>(args.partials) + (item - share) * args.tile;
        for (int i = thread_index(); i < args.tile; i += level2_threads) {
            store(partials + share * args.tile + i, sums.total(i));
        }
        if (!arrives_last(args.counters + static_cast<u32>(item) / args.split, args.split, shared.flag)) return false;

        const int down_bits = __builtin_ctz(args.tile / width);
        const Team team{{down_bits, args.team.bits() - down_bits}};
        const int count = (args.split - team.lane_across() + team.across() - 1) >> team.across_bits;
        const auto own = add_shared_results(reinterpret_cast<const Pack<T, width>*>(partials) + thread_index(), count,
                                            level2_threads);
        add_up(Sums(shared.cells[0], team, team.across(), args.tile), team.lane_across(), {team.lane_down() * width, 1},
               own.at);
        return true;
    }

    static void run(const Args& args, Shared& shared) {
        const Team team{args.team};
        const i64 turns = args.order != 0 ? args.tiles : 1, tiles_apart = args.order != 0 ? 1 : args.tiles;
        const i64 items = args.product.batch * tiles_apart * args.split;
        for (i64 first = team.first_item_of_block(); first < items; first += team.items_in_grid()) {
            const bool is_real = first + team.index() < items;
            i64 rest = is_real ? first + team.index() : first;
            const int share = take_coordinate(rest, args.split);
            const i64 own_tile = take_coordinate(rest, tiles_apart);
            const Entry entry(args.product, rest);

            ANYBLAS_NO_UNROLL
            for (i64 turn = 0; turn < turns; ++turn) {
                const i64 start = (args.order < 0 ? turns - 1 - turn : own_tile + turn) * args.tile;
                const Item item{
                    entry, {start, min(start + args.tile, args.product.y.size)}, share, args.split, is_real};
                const Sums sums = sum_tile(args, item, shared);
                if (args.split == 1 ? is_real : merge_shares(args, first, share, sums, shared)) {
                    const Entry again(args.product,
                                      computed_here(rest));  // cheaper than registers for all of it meanwhile
                    ANYBLAS_NO_UNROLL
                    for (int i = team.rank(); i < item.tile.size(); i += team.size())
                        again.finish(start + i, sums.total(i));
                }
                barrier();
            }
        }
    }
};

}  // namespace anyblas::gpu
