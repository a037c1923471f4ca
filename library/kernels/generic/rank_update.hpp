// Updates of rank one and two, for any storage. A thread reads one patch, adds to it and writes it back.
#pragma once

#include "generic/patch.hpp"

namespace anyblas::gpu {

template <class Config>
struct RankUpdateKernel {
    using Args = RankUpdateArgs;
    using T = typename Config::Compute;
    static constexpr int cols = rank_update_patch_cols;
    using Access = PatchAccess<T, T, cols>;
    static constexpr int rows = Access::rows;
    struct Shared {};

    // The part of one outer product that falls on a patch.
    struct Term {
        T down[rows], across[cols];

        Term(const Access& access, i64 entry, i64 row, i64 col, const Vector& left, const Vector& right) {
            gather(left, left.data.entry<T>(entry), row, access.row_comb(), down);
            gather(right, right.data.entry<T>(entry), col, access.col_comb(), across);
        }

        void add(T alpha, bool conjugate, typename Access::Values& patch) const {
            ANYBLAS_UNROLL
            for (int j = 0; j < cols; ++j) {
                const T factor = alpha * conjugate_if(conjugate, across[j]);
                ANYBLAS_UNROLL
                for (int i = 0; i < rows; ++i) patch.at[j][i] = multiply_add(down[i], factor, patch.at[j][i]);
            }
        }
    };

    static void update_patch(const RankUpdate& update, Team team, i64 entry, i64 row, i64 col) {
        const T alpha = update.alpha.get<T>(entry);
        if (alpha == T{}) return;
        const Access access(update.a, update.a.data.entry<T>(entry), team);
        auto patch = access.read(row, col);
        Term(access, entry, row, col, update.x, update.y).add(alpha, update.conjugate, patch);
        if (update.rank_two) {
            Term(access, entry, row, col, update.y, update.x)
                .add(conjugate_if(update.conjugate, alpha), update.conjugate, patch);
        }
        if constexpr (is_complex_v<T>) {
            const int lead = saturate(row - col);
            ANYBLAS_UNROLL
            for (int index = 0; index < rows * cols; ++index) {
                const int i = index % rows, j = index / rows;
                if (update.real_diagonal && lead + access.row_comb()[i] == access.col_comb()[j]) patch.at[j][i].im = 0;
            }
        }
        access.write(row, col, patch);
    }

    static void run(const Args& args, Shared& /*shared*/) {
        const Team team{args.team};
        const int height = team.down() * rows, width = team.across() * cols;
        // The second half of the items are the tiles opposite those of the first. A triangle gets a grid for one half,
        // so that each block meets one full tile and one empty one, and none idles.
        const i64 tiles = args.tiles_down * args.tiles_across, half = (tiles + 1) >> 1;
        const i64 items = args.update.batch * tiles, first_half = args.update.batch * half;
        for (i64 item = team.first_item_of_block() + team.index(); item < items; item += team.items_in_grid()) {
            const bool is_opposite = item >= first_half;
            i64 entry = is_opposite ? item - first_half : item;
            i64 tile = take_coordinate(entry, is_opposite ? tiles - half : half);
            if (is_opposite) tile = tiles - 1 - tile;
            const i64 row = take_coordinate(tile, args.tiles_down) * height, col = tile * width;
            if (args.update.a.rows_of({col, col + width}).within({row, row + height}).size() == 0) continue;
            update_patch(args.update, {args.team}, entry, row, col);
        }
    }
};

}  // namespace anyblas::gpu
