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

template <class Compute, int TileM, int TileN>
GemmWork find_work(const Gemm& gemm, const GemmSchedule& schedule, i64 item) {
    GemmWork work{0, 0, 0, 0, gemm.k(), 0, 1, 0, true};
    u64 tile = item;
    if (item >= schedule.whole_tiles) {
        const u32 slot = item - schedule.whole_tiles;
        tile = schedule.whole_tiles + slot / schedule.split;
        work.shares = schedule.split;
        work.share = slot % schedule.split;
        work.first_slot = slot - work.share;
        work.k_begin = work.share * schedule.k_per_share;
        work.depth = min(schedule.k_per_share, gemm.k() - work.k_begin);
    }
    // No D that fits in memory has 2^32 tiles.
    const u32 tiles = schedule.tiles_m * schedule.tiles_n;
    work.entry = gemm.batch == 1 ? 0 : tile / tiles;
    const u32 position = tile - work.entry * tiles;

    // Tiles that run together form a near-square patch, and so share rows of A and columns of B in the cache. Bands
    // of rows are walked to and fro, so that each starts with the columns that the last one left there.
    constexpr u32 band_rows = min(2048 / TileM, 16);
    const u32 band_tiles = min(band_rows, schedule.tiles_m) * schedule.tiles_n;
    const u32 band = position / band_tiles, within = position - band * band_tiles;
    const u32 height = min(band_rows, schedule.tiles_m - band * band_rows);
    const u32 step = within / height;
    work.row = static_cast<i64>(band * band_rows + within - step * height) * TileM;
    work.col = static_cast<i64>(band % 2 == 0 ? step : schedule.tiles_n - 1 - step) * TileN;

    work.is_needed =
        is_inside(gemm.fill, work.row, work.col + TileN - 1) || is_inside(gemm.fill, work.row + TileM - 1, work.col);
    if (gemm.alpha.get<Compute>(work.entry) == Compute{}) work.depth = 0;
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
    for (u32 level = 0, spacing = 1; spacing < work.shares; ++level, spacing *= share_fan_in) {
        const u32 first = share & ~(spacing * share_fan_in - 1);
        const u32 members = min(share_fan_in, (work.shares - first + spacing - 1) / spacing);
        if (members == 1) continue;
        auto* mine = partial_of(share);
        ANYBLAS_UNROLL
        for (int i = 0; i < N / width; ++i) {
            Pack<Compute, width> pack;
            ANYBLAS_UNROLL
            for (int j = 0; j < width; ++j) pack.at[j] = sums[i * width + j];
            store(mine + i * Threads, pack);
        }
        if (!arrives_last(schedule.counters + slot_of(first + level), members, flag, team)) return false;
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
