#include "select/operations/gemm_tiling.hpp"

#include <algorithm>

namespace anyblas {
namespace {

// Keeps the counters of all teams within counter_count.
constexpr i64 most_split_items = 4096;

// A cluster lies within one group of units, so large ones leave some over. An H100's 132 run as many as would seven
// groups of 16 and one of 8.
i64 cluster_count(const Machine& machine, int cluster) {
    constexpr double grouped_share = 0.915;
    constexpr i64 group = 16;
    const auto units = static_cast<i64>(machine.compute_units * (cluster > 2 ? grouped_share : 1));
    return std::max<i64>(1, units / group * (group / cluster) + units % group / cluster);
}

bool fits_one_schedule(i64 tiles) { return tiles + most_split_items <= GemmSchedule::most_items; }

}  // namespace

Tiling::Tiling(const Problem& problem, const Machine& machine, const TileShape& shape, i64 occupancy)
    : problem(problem),
      shape(shape),
      occupancy(occupancy),
      units(cluster_count(machine, shape.cluster() * shape.blocks_k) * shape.blocks_k),
      steps(ceil_div(problem.k, shape.tile_k)) {
    const int tile_m = shape.height * shape.blocks_m, tile_n = shape.tile_n * shape.blocks_n;
    if (problem.has(Problem::triangular)) {
        const int side = GemmSchedule::square_side(tile_m, tile_n);
        squares = ceil_div(problem.m, side);
        tiles_m = (squares | 1) * (side / tile_m);
        tiles_n = ceil_div(squares, 2) * (side / tile_n);
    } else {
        tiles_m = ceil_div(problem.m, tile_m);
        tiles_n = ceil_div(problem.n, tile_n);
    }
    tiles = tiles_m * tiles_n * problem.batch;
}

// Where all tiles run at once, the tail is those that give some units one more than the others. Blocks would land
// unevenly if a part of a wave were followed by more; on Hopper also in a full wave, or with three to a unit.
bool Tiling::splits_beside_whole_tiles(i64 split) const {
    const i64 items = tiles / units * units + tiles % units * split;
    return tiles < slots() && (shape.persistent ? occupancy == 2 && items < slots() : items <= slots());
}

i64 Tiling::whole_tiles(i64 split) const {
    if (split == 1) return tiles;
    if (shape.blocks_k > 1) return 0;
    const i64 wave = splits_beside_whole_tiles(split) ? units : slots();
    return tiles / wave * wave;
}

i64 Tiling::uneven_split() const {
    const i64 last_wave = tiles % slots();
    if (!shape.splits_unevenly || last_wave == 0 || finishers() == 0) return 0;
    const i64 split = slots() / last_wave + 1;
    return steps >= split * split && !splits_beside_whole_tiles(split) ? split : 0;
}

i64 Tiling::long_steps(double steps_per_share) const {
    const i64 long_shares = uneven_split() - 1, turns = short_shares_per_finisher();
    const double balanced = (turns * (steps + steps_per_share) - steps_per_share) / (turns * long_shares + 1);
    return std::min<i64>(std::ceil(balanced), (steps - 1) / long_shares);
}

std::vector<i64> Tiling::splits() const {
    std::vector<i64> splits;
    const i64 last_wave = tiles % slots(), tail = tiles < slots() && tiles % units > 0 ? tiles % units : last_wave;
    if (last_wave == 0 || tapers() || !fits_one_schedule(tiles)) return splits;
    splits.reserve(16);
    if (uneven_split() > 0) splits.push_back(uneven_split());
    for (const i64 wanted :
         {i64{2}, i64{3}, i64{4}, i64{5}, i64{6}, i64{8}, i64{16}, units / tail / 2, units / tail, 2 * units / tail,
          slots() / last_wave, 2 * slots() / last_wave, 3 * slots() / last_wave, 4 * slots() / last_wave}) {
        if (wanted < 2 || wanted > std::min<i64>(max_split, steps / 2)) continue;
        const i64 split = ceil_div(steps, ceil_div(steps, wanted));  // no share may be empty
        const i64 items = split_items(split);
        if (items > 0 && items <= std::min(4 * slots(), most_split_items) && std::ranges::count(splits, split) == 0)
            splits.push_back(split);
    }
    return splits;
}

// Shares may wait for each other only if each has a block, and none has work first that the rest lack.
bool Tiling::can_gather(i64 split) const {
    return split > 1 && shape.cluster() <= 2 && partial_bytes(shape.widest_n) >= GemmSchedule::least_gathered_bytes &&
           whole_tiles(split) % slots() + split_items(split) <= slots();
}

Plan Tiling::plan(i64 split, Summing summing, double microseconds) const {
    const i64 items = whole_tiles(split) + split_items(split);
    Plan plan{
        .split = static_cast<int>(split),
        .blocks = (shape.persistent ? std::min(items, slots()) : items) * shape.cluster(),
        .scratch_bytes = shape.blocks_k > 1 ? 0 : split_items(split) * shape.cluster() * partial_bytes(shape.tile_n),
        .microseconds = microseconds,
        .tile_m = shape.height,
        .tile_n = shape.tile_n,
        .tile_k = shape.tile_k,
        .in_halves = !fits_one_schedule(tiles)};
    if (plan.in_halves) return plan;

    // Tiles of a triangular operand must come roughly in the order of their length.
    constexpr i64 band_height = 2048, most_band_rows = 16, tapering_band_rows = 2;
    const i64 band_rows = problem.has(Problem::a_tapers) ? tapering_band_rows
                          : problem.has(Problem::b_tapers)
                              ? tiles_m
                              : std::min(band_height / (i64{shape.tile_m} * shape.blocks_m), most_band_rows);
    const auto narrow = [](i64 value) { return static_cast<u32>(value); };
    plan.schedule = {
        .items = narrow(items),
        .whole_tiles = narrow(whole_tiles(split)),
        .tiles_m = narrow(tiles_m),
        .tiles_n = narrow(tiles_n),
        .squares = narrow(squares),
        .split = narrow(split),
        .fan_in = narrow(summing.fan_in),
        .gathers = summing.gathers,
        .finishers = narrow(summing.long_steps > 0 ? finishers() : 0),
        .by_long_shares = Divisor(summing.long_steps > 0 ? split - 1 : 1),
        .by_split = Divisor(split),
        .by_tiles = Divisor(tiles_m * tiles_n),
        .by_band_tiles = Divisor(std::min(band_rows, tiles_m) * tiles_n),
        .by_band_rows = Divisor(band_rows),
        .by_last_band_rows = Divisor((tiles_m - 1) % band_rows + 1),
        .k_per_share = (summing.long_steps > 0 ? summing.long_steps : ceil_div(steps, split)) * shape.tile_k};
    return plan;
}

}  // namespace anyblas
