// The ways to share out a product among the blocks of a kernel that follows generic/gemm_schedule.hpp.
#pragma once

#include <cmath>

#include "select/plans.hpp"

namespace anyblas {

// Like a maximum, but limits that are close disturb each other.
template <class... Limits>
double soft_max(Limits... limits) {
    const auto fourth_power = [](double value) { return value * value * value * value; };
    return std::sqrt(std::sqrt((fourth_power(limits) + ...)));
}

// The share of the data sheet's rates that the portable kernels sustain, as measured on an H100.
inline constexpr double sustained_share = 0.74;

struct TileShape {
    TileShape(int tile_m, int tile_n, int tile_k)
        : tile_m(tile_m), tile_n(tile_n), tile_k(tile_k), height(tile_m), widest_n(tile_n) {}
    explicit TileShape(const Solution& solution)
        : TileShape(solution.parameter("tile_m"), solution.parameter("tile_n"), solution.parameter("tile_k")) {}

    int tile_m, tile_n, tile_k;      // of one block
    int height;                      // the rows of tile_m that are used
    int widest_n;                    // the largest tile_n that the kernel's code allows
    int blocks_m = 1, blocks_n = 1;  // of a cluster, which works as one and shares its loads
    int blocks_k = 1;  // above 1, the one split: all shares of a tile are launched as a cluster, and add up in it
    bool persistent = false;       // one wave of blocks loops over the work
    bool splits_unevenly = false;  // see GemmSchedule::finishers

    int cluster() const { return blocks_m * blocks_n; }
};

// How the shares of a split tile are added up; see GemmSchedule.
struct Summing {
    i64 fan_in = 2;
    bool gathers = false;
    i64 long_steps = 0;  // of each share but the last, where the split is uneven
};

// A cluster counts as one block, on a machine with that many times fewer units.
struct Tiling {
    Tiling(const Problem& problem, const Machine& machine, const TileShape& shape, i64 occupancy);

    i64 slots() const { return units * occupancy; }
    bool splits_beside_whole_tiles(i64 split) const;
    i64 whole_tiles(i64 split) const;
    i64 split_items(i64 split) const { return (tiles - whole_tiles(split)) * split; }
    bool tapers() const { return problem.has(Problem::a_tapers | Problem::b_tapers); }
    // Even f16 sums are kept in f32.
    i64 partial_bytes(int tile_n) const { return i64{shape.tile_m} * tile_n * max(size_of(problem.types.compute), 4); }

    // The one split that would just overflow a wave is made uneven, so that it fills it. 0 if there is none.
    i64 uneven_split() const;
    i64 finishers() const { return slots() % (tiles % slots()); }
    i64 short_shares_per_finisher() const { return ceil_div(tiles % slots(), finishers()); }
    // So that all blocks end together, if a share costs `steps_per_share` on top of its own.
    i64 long_steps(double steps_per_share) const;

    // Those above 1 that are worth considering.
    std::vector<i64> splits() const;
    bool can_gather(i64 split) const;
    Plan plan(i64 split, Summing summing, double microseconds) const;

    // The cycles of a split's items in all, given item(resident blocks, steps, is_whole). Persistent blocks stay where
    // they are, so those with work in the last wave may share units while others idle: that is `crowding` of the time.
    template <class Item>
    double cycles(i64 split, Item item, double crowding = 0) const {
        if (tapers()) return soft_max(item(1, steps, true), item(occupancy, steps / 2 + 1, true) * tiles / slots());
        const bool comes_round = whole_tiles(split) + split_items(split) > slots();
        const auto waves = [&](i64 items, i64 depth, bool is_whole) {
            const i64 full = items / slots(), rest = items % slots(), resident = ceil_div(rest, units);
            const bool can_crowd = comes_round && rest > 0 && resident < occupancy;
            const double crowded = can_crowd ? std::min(crowding * rest / (resident * units), 1.0) : 0;
            return (full + crowded > 0 ? (full + crowded) * item(occupancy, depth, is_whole) : 0) +
                   (rest > 0 ? (1 - crowded) * item(resident, depth, is_whole) : 0);
        };
        return waves(whole_tiles(split), steps, true) + waves(split_items(split), ceil_div(steps, split), false);
    }

    template <class Item>
    double uneven_cycles(i64 long_steps, Item item) const {
        const i64 short_steps = steps - (uneven_split() - 1) * long_steps, whole_waves = tiles / slots();
        return whole_waves * item(occupancy, steps, true) +
               std::max(item(occupancy, long_steps, false),
                        short_shares_per_finisher() * item(occupancy, short_steps, false));
    }

    const Problem& problem;
    TileShape shape;
    i64 occupancy, units, steps;
    i64 tiles_m = 0, tiles_n = 0, squares = 0, tiles = 0;
};

}  // namespace anyblas
