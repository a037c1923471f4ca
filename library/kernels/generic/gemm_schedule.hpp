// Which part of a product a work item is, and how the shares of a split tile become one sum.
#pragma once

#include "args/gemm.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

struct GemmWork {
    i64 entry, row, col;  // of the tile's first element
    i64 k_begin, depth;   // depth is 0 where alpha is: then A and B must not be touched
    u32 share, shares;
    u32 first_slot;  // of this tile's partial sums
    bool is_needed;  // false for a tile outside the triangle, which all its shares skip
};

// Turns a place in the folded rectangle into one in the triangle.
template <int Side>
void unfold(GemmWork& work, Fill fill, u32 squares) {
    u32 i = static_cast<u64>(work.row) / Side, j = static_cast<u64>(work.col) / Side;
    work.row -= i64{i} * Side;
    work.col -= i64{j} * Side;
    if (const u32 long_column = squares - j; i >= long_column) {
        i -= long_column;
        j = long_column - (squares + 1) % 2;
    }
    work.row += i64{fill == Fill::lower ? i + j : j} * Side;
    work.col += i64{fill == Fill::lower ? j : i + j} * Side;
}

template <class Compute, int TileM, int TileN>
GemmWork find_work(const Gemm& gemm, const GemmSchedule& schedule, u32 item) {
    GemmWork work{0, 0, 0, 0, gemm.k(), 0, 1, 0, true};
    u32 tile = item;
    if (item >= schedule.whole_tiles) {
        const u32 slot = item - schedule.whole_tiles;
        const auto [split_tile, share] = schedule.by_split.divide(slot);
        tile = schedule.whole_tiles + split_tile;
        work.shares = schedule.split;
        work.share = share;
        work.first_slot = slot - share;
        work.k_begin = share * schedule.k_per_share;
        work.depth = min(schedule.k_per_share, gemm.k() - work.k_begin);
    }
    const auto [entry, position] = schedule.by_tiles.divide(tile);
    work.entry = entry;

    // Tiles that run together form a near-square patch, and so share rows of A and columns of B in the cache. Bands
    // of rows are walked to and fro, so that each starts with the columns that the last one left there.
    constexpr u32 band_rows = GemmSchedule::band_rows(TileM);
    const auto [band, within] = schedule.by_band_tiles.divide(position);
    const bool is_last_band = (band + 1) * band_rows >= schedule.tiles_m;
    const auto [step, band_row] = is_last_band ? schedule.by_last_band_rows.divide(within)
                                               : Divisor::Result{within / band_rows, within % band_rows};
    work.row = i64{band * band_rows + band_row} * TileM;
    work.col = i64{band % 2 == 0 ? step : schedule.tiles_n - 1 - step} * TileN;

    if (schedule.squares != 0) {
        constexpr int side = GemmSchedule::square_side(TileM, TileN);
        unfold<side>(work, gemm.fill, schedule.squares);
        work.is_needed = work.row < gemm.m() && work.col < gemm.n() &&
                         (is_inside(gemm.fill, work.row, work.col + TileN - 1) ||
                          is_inside(gemm.fill, work.row + TileM - 1, work.col));
    }
    // The host has already set k to 0 for an alpha of 0 that it could see.
    if (gemm.alpha.address != nullptr && gemm.alpha.get<Compute>(work.entry) == Compute{}) work.depth = 0;
    return work;
}

// A tile's sums are held by `count` teams of threads, each of which is summed over the shares on its own.
struct TilePart {
    int index = 0, count = 1;
};

// Adds up the shares of a tile, in an order that does not depend on which of them finishes last. Returns true in the
// one team that is left with the total. Each of the team's `Threads` threads holds N sums.
template <int Threads, class Compute, int N, class Team = WholeBlock>
bool sum_shares(const GemmSchedule& schedule, const GemmWork& work, Compute (&sums)[N], u32& flag, Team team = {},
                TilePart part = {}) {
    constexpr int width = N % pack_width<Compute> == 0 ? pack_width<Compute> : 1;
    // Small tiles load several shares at once, as they are bound by latency.
    constexpr int unrolled = N * sizeof(Compute) <= 64 ? 4 : 1;
    const auto slot_of = [&](u32 share) { return (work.first_slot + share) * part.count + part.index; };
    const auto partial_of = [&](u32 share) {
        return static_cast<Pack<Compute, width>*>(schedule.partials) + u64{slot_of(share)} * (N / width * Threads) +
               team.rank();
    };

    // A tree, so that no block reads more than a few partial tiles in a row. A group's sum goes to its first slot.
    u32 share = work.share;
    ANYBLAS_NO_UNROLL
    for (u32 spacing = 1; spacing < work.shares; spacing *= schedule.fan_in) {
        const u32 first = share & ~(spacing * schedule.fan_in - 1);
        const u32 members = min(schedule.fan_in, ((work.shares - first - 1) >> __builtin_ctz(spacing)) + 1);
        if (members == 1) continue;
        auto* mine = partial_of(share);
        ANYBLAS_UNROLL
        for (int i = 0; i < N / width; ++i) {
            Pack<Compute, width> pack;
            ANYBLAS_UNROLL
            for (int j = 0; j < width; ++j) pack.at[j] = sums[i * width + j];
            store(mine + i * Threads, pack);
        }
        // A group counts in its second member's slot, which no other group of any level does.
        if (!arrives_last(schedule.counters + slot_of(first + spacing), members, flag, team)) return false;
        ANYBLAS_UNROLL
        for (Compute& sum : sums) sum = {};
#pragma unroll unrolled
        for (u32 member = 0; member < members; ++member) {
            const auto* theirs = partial_of(first + member * spacing);
            ANYBLAS_UNROLL
            for (int i = 0; i < N / width; ++i) {
                const auto pack = load_shared_result(theirs + i * Threads);
                ANYBLAS_UNROLL
                for (int j = 0; j < width; ++j) sums[i * width + j] = add(sums[i * width + j], pack.at[j]);
            }
        }
        share = first;
    }
    return true;
}

}  // namespace anyblas::gpu
