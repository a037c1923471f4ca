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
inline void unfold(GemmWork& work, Fill fill, u32 squares, u32 side) {
    u32 i = static_cast<u32>(work.row) / side, j = static_cast<u32>(work.col) / side;
    work.row -= i * side;
    work.col -= j * side;
    if (const u32 long_column = squares - j; i >= long_column) {
        i -= long_column;
        j = long_column - (squares + 1) % 2;
    }
    work.row += (fill == Fill::lower ? i + j : j) * side;
    work.col += (fill == Fill::lower ? j : i + j) * side;
}

// Leaves out the part of k where a triangular operand is all zeros.
inline void taper(GemmWork& work, const Gemm& gemm, int tile_m, int tile_n) {
    if (gemm.a_fill == Fill::upper) work.k_begin = work.row;
    if (gemm.b_fill == Fill::lower) work.k_begin = work.col;
    if (gemm.a_fill == Fill::lower) work.depth = min(work.depth, work.row + tile_m);
    if (gemm.b_fill == Fill::upper) work.depth = min(work.depth, work.col + tile_n);
    work.depth -= work.k_begin;
}

// Touches no global memory. `Triangles` is false for a kernel that is never given one, as result or operand.
template <bool Triangles = true>
GemmWork locate_work(const Gemm& gemm, const GemmSchedule& schedule, u32 item, int tile_m, int tile_n) {
    GemmWork work{0, 0, 0, 0, gemm.k(), 0, 1, 0, true};
    u32 tile = Triangles && schedule.is_reversed ? schedule.items - 1 - item : item;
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
    const u32 band_rows = schedule.by_band_rows.value();
    const auto [band, within] = schedule.by_band_tiles.divide(position);
    const bool is_last_band = (band + 1) * band_rows >= schedule.tiles_m;
    const auto [step, band_row] = (is_last_band ? schedule.by_last_band_rows : schedule.by_band_rows).divide(within);
    work.row = i64{band * band_rows + band_row} * tile_m;
    work.col = i64{band % 2 == 0 ? step : schedule.tiles_n - 1 - step} * tile_n;

    if (Triangles && schedule.squares != 0) {
        unfold(work, gemm.fill, schedule.squares, GemmSchedule::square_side(tile_m, tile_n));
        work.is_needed = work.row < gemm.m() && work.col < gemm.n() &&
                         (is_inside(gemm.fill, work.row, work.col + tile_n - 1) ||
                          is_inside(gemm.fill, work.row + tile_m - 1, work.col));
    }
    if (Triangles && work.shares == 1) taper(work, gemm, tile_m, tile_n);
    return work;
}

// The host has already set k to 0 for an alpha of 0 that it could see.
template <class Compute>
GemmWork unless_alpha_is_zero(const Gemm& gemm, const GemmSchedule& schedule, GemmWork work) {
    if (gemm.alpha.address != nullptr && gemm.alpha.get<Compute>(work.entry) == Compute{}) {
        work.depth = 0;
        work.is_needed = work.is_needed && !schedule.keeps_d;
    }
    return work;
}

template <class Compute>
GemmWork find_work(const Gemm& gemm, const GemmSchedule& schedule, u32 item, int tile_m, int tile_n) {
    return unless_alpha_is_zero<Compute>(gemm, schedule, locate_work(gemm, schedule, item, tile_m, tile_n));
}

// A tile's sums are held by `count` teams of threads, each of which is summed over the shares on its own.
struct TilePart {
    int index = 0, count = 1;
};

// Where the shares of a tile leave a team's sums. Each of its `Threads` threads holds N, and uses the first `used`.
template <int Threads, class Compute, int N>
struct PartialSums {
    static constexpr int width = N % pack_width<Compute> == 0 ? pack_width<Compute> : 1;
    using Sums = Pack<Compute, width>;

    const GemmSchedule& schedule;
    u32 first_slot;
    TilePart part;
    int used;

    u32 slot_of(u32 share) const { return (first_slot + share) * part.count + part.index; }
    u32* counter_of(u32 share) const { return schedule.counters + slot_of(share); }
    // Pack i of thread t is at i * Threads + t.
    Sums* of(u32 share) const {
        return static_cast<Sums*>(schedule.partials) + u64{slot_of(share)} * (used / width * Threads);
    }

    void save(u32 share, int thread, const Compute (&sums)[N]) const {
        Sums* mine = of(share) + thread;
        ANYBLAS_UNROLL
        for (int i = 0; i < N / width; ++i) {
            Sums pack;
            ANYBLAS_UNROLL
            for (int j = 0; j < width; ++j) pack.at[j] = sums[i * width + j];
            if (i * width < used) store(mine + i * Threads, pack);
        }
    }
};

// Adds up the shares of a tile, in an order that does not depend on which of them finishes last. Returns true in the
// one team that is left with the total.
template <int Threads, class Compute, int N, class Team = WholeBlock>
bool sum_shares(const GemmSchedule& schedule, const GemmWork& work, Compute (&sums)[N], u32& flag, Team team = {},
                TilePart part = {}, int used = N) {
    using Partials = PartialSums<Threads, Compute, N>;
    constexpr int width = Partials::width;
    // Small tiles load several shares at once, as they are bound by latency.
    constexpr int unrolled = N * sizeof(Compute) <= 64 ? 4 : 1;
    const Partials partials{schedule, work.first_slot, part, used};

    // A tree, so that no block reads more than a few partial tiles in a row. A group's sum goes to its first slot.
    u32 share = work.share;
    ANYBLAS_NO_UNROLL
    for (u32 spacing = 1; spacing < work.shares; spacing *= schedule.fan_in) {
        const u32 first = share & ~(spacing * schedule.fan_in - 1);
        const u32 members = min(schedule.fan_in, ((work.shares - first - 1) >> __builtin_ctz(spacing)) + 1);
        if (members == 1) continue;
        partials.save(share, team.rank(), sums);
        // A group counts in its second member's slot, which no other group of any level does.
        if (!arrives_last(partials.counter_of(first + spacing), members, flag, team)) return false;
        ANYBLAS_UNROLL
        for (Compute& sum : sums) sum = {};
#pragma unroll unrolled
        for (u32 member = 0; member < members; ++member) {
            const auto* theirs = partials.of(first + member * spacing) + team.rank();
            ANYBLAS_UNROLL
            for (int i = 0; i < N / width; ++i) {
                const auto pack =
                    i * width < used ? load_shared_result(theirs + i * Threads) : typename Partials::Sums{};
                ANYBLAS_UNROLL
                for (int j = 0; j < width; ++j) sums[i * width + j] = add(sums[i * width + j], pack.at[j]);
            }
        }
        share = first;
    }
    return true;
}

}  // namespace anyblas::gpu
