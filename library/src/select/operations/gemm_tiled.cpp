#include "select/operations/gemm_tiled.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "args/gemm.hpp"

namespace anyblas {
namespace {

// Keeps the counters of all teams within Scratch::counter_count.
constexpr i64 most_split_items = 4096;

struct Grid {
    i64 tiles_m, tiles_n, squares;
};

Grid grid_of(const Problem& problem, const TiledKernel& kernel) {
    const int tile_m = kernel.tile_m * kernel.cluster;
    if (!problem.has(Problem::triangular)) return {ceil_div(problem.m, tile_m), ceil_div(problem.n, kernel.tile_n), 0};
    const int side = GemmSchedule::square_side(tile_m, kernel.tile_n);
    const i64 squares = ceil_div(problem.m, side);
    return {(squares | 1) * (side / tile_m), ceil_div(squares, 2) * (side / kernel.tile_n), squares};
}

// Times are in cycles. A cluster counts as one block, on a machine with that many times fewer units.
class TiledModel {
public:
    TiledModel(const Problem& problem, const Solution& solution, const Machine& machine, const TiledKernel& kernel)
        : problem_(problem),
          machine_(machine),
          kernel_(kernel),
          types_(solution.spec.types),
          occupancy_(solution.occupancy(machine)),
          units_(std::max<i64>(1, static_cast<i64>(machine.compute_units) / kernel.cluster)),
          grid_(grid_of(problem, kernel)),
          tiles_(grid_.tiles_m * grid_.tiles_n * problem.batch),
          steps_(ceil_div(problem.k, kernel.tile_k)) {}

    i64 slots() const { return units_ * occupancy_; }
    i64 whole_tiles(i64 split) const { return split == 1 ? tiles_ : tiles_ / slots() * slots(); }
    bool fits_one_schedule() const { return tiles_ + most_split_items <= GemmSchedule::most_items; }
    i64 split_items(i64 split) const { return (tiles_ - whole_tiles(split)) * split; }

    std::set<i64> splits() const {
        std::set<i64> splits = {1};
        const i64 tail = tiles_ - whole_tiles(2);
        if (tail == 0 || !fits_one_schedule()) return splits;
        for (const i64 wanted : {i64{2}, i64{3}, i64{4}, i64{6}, i64{8}, i64{16}, units_ / tail / 2, units_ / tail,
                                 2 * units_ / tail, slots() / tail}) {
            if (wanted < 2 || wanted > std::min<i64>(max_split, steps_ / 2)) continue;
            const i64 split = ceil_div(steps_, ceil_div(steps_, wanted));  // no share may be empty
            if (tail * split <= 3 * slots() && split_items(split) <= most_split_items) splits.insert(split);
        }
        return splits;
    }

    double microseconds(i64 split) const {
        const double busy = waves(whole_tiles(split), steps_) + waves(split_items(split), ceil_div(steps_, split));
        const double traffic = memory_bytes() / (machine_.memory_gbs * 1e3) * machine_.clock_mhz;
        // Nothing hides the last epilogue, and the blocks of a cluster wait for each other at both ends.
        const double ends =
            (kernel_.hides_epilogue ? 2 * epilogue(1) : 0) + machine_.latency_cycles * (kernel_.cluster > 1 ? 1.7 : 1);
        const double cycles = soft_max(busy, traffic) + ends + summing(split, fan_in(split));
        return machine_.launch_microseconds + cycles / machine_.clock_mhz;
    }

    // Even f16 sums are kept in f32.
    i64 partial_bytes() const { return i64{kernel_.tile_m} * kernel_.tile_n * std::max(size_of(types_.compute), 4); }

    GemmSchedule schedule(i64 split) const {
        const auto narrow = [](i64 value) { return static_cast<u32>(value); };
        const i64 band_rows = GemmSchedule::band_rows(kernel_.tile_m * kernel_.cluster);
        return {.items = narrow(whole_tiles(split) + split_items(split)),
                .whole_tiles = narrow(whole_tiles(split)),
                .tiles_m = narrow(grid_.tiles_m),
                .tiles_n = narrow(grid_.tiles_n),
                .squares = narrow(grid_.squares),
                .fan_in = narrow(fan_in(split)),
                .by_split = Divisor(split),
                .by_tiles = Divisor(grid_.tiles_m * grid_.tiles_n),
                .by_band_tiles = Divisor(std::min(band_rows, grid_.tiles_m) * grid_.tiles_n),
                .by_last_band_rows = Divisor((grid_.tiles_m - 1) % band_rows + 1),
                .k_per_share = ceil_div(steps_, split) * kernel_.tile_k};
    }

private:
    i64 fan_in(i64 split) const {
        return std::ranges::min({4, 8, 16, 32}, {}, [&](i64 children) { return summing(split, children); });
    }

    double waves(i64 items, i64 steps) const {
        const i64 full = items / slots(), rest = items % slots();
        const double last = rest > 0 ? item(ceil_div(rest, units_), steps) : 0;
        return full * item(occupancy_, steps) + last;
    }

    // One item, while `resident` blocks share the unit.
    double item(i64 resident, i64 steps) const {
        const double rows = std::min<i64>(kernel_.tile_m, problem_.m), cols = std::min<i64>(kernel_.tile_n, problem_.n);
        const double math = double{1} * kernel_.tile_m * kernel_.tile_n * kernel_.tile_k *
                            (is_complex(types_.compute) ? 4 : 1) / kernel_.multiply_adds_per_cycle;
        const double shared = kernel_.shared_bytes_per_k * kernel_.tile_k / machine_.shared_bytes_per_cycle;
        // Zeros past the edge, and what a cluster shares, spare the cache but must still reach shared memory.
        const double fetched = rows + cols / kernel_.cluster, filled = kernel_.tile_m + kernel_.tile_n;
        const double loads = (0.4 * fetched + 0.6 * filled) * kernel_.load_cost * kernel_.tile_k *
                             size_of(types_.input) / machine_.cache_bytes_per_cycle;
        const double bound = std::max({math, shared, loads});
        const double busy = bound + kernel_.contention * (math + shared + loads - bound);

        // A unit has four schedulers, and each wants a second wave to run while one waits.
        constexpr double schedulers = 4, stalls_of_lone_wave = 0.25;
        const double waves_each = resident * kernel_.math_threads / machine_.wave_size / schedulers;
        const double issue = (1 + (kernel_.persistent ? 0 : stalls_of_lone_wave / std::max(waves_each, 1.0))) /
                             std::min(waves_each, 1.0);
        const double step = soft_max(resident * busy * issue, machine_.latency_cycles / kernel_.tiles_in_flight);

        const double loop = steps * step, after = epilogue(resident);
        return resident > 1 || kernel_.hides_epilogue ? soft_max(loop, after) + 0.25 * after : loop + after;
    }

    double epilogue(i64 resident) const {
        const bool reads_c = problem_.has(Problem::reads_c);
        const double elements = std::min<i64>(kernel_.tile_m, problem_.m) * std::min<i64>(kernel_.tile_n, problem_.n);
        const double stores = elements * size_of(types_.output) * (reads_c ? 2 : 1) *
                              (problem_.has(Problem::d_unaligned) ? 2 : 1) / machine_.cache_bytes_per_cycle;
        return resident * stores + machine_.latency_cycles * ((kernel_.persistent ? 0.25 : 1.5) + (reads_c ? 2 : 0));
    }

    double summing(i64 split, i64 children) const {
        double cycles = 0;
        for (i64 left = split; left > 1; left = ceil_div(left, children)) {
            const double members = std::min<i64>(left, children);
            cycles += (2.5 + 0.2 * members) * machine_.latency_cycles +
                      (members + 1) * partial_bytes() / machine_.cache_bytes_per_cycle;
        }
        return cycles;
    }

    double memory_bytes() const {
        const double m = problem_.m, n = problem_.n, k = problem_.k;
        return problem_.batch * ((m + n) * k * size_of(types_.input) +
                                 m * n * size_of(types_.output) * (problem_.has(Problem::reads_c) ? 2 : 1));
    }

    const Problem& problem_;
    const Machine& machine_;
    const TiledKernel& kernel_;
    Types types_;
    i64 occupancy_, units_;
    Grid grid_;
    i64 tiles_, steps_;
};

}  // namespace

TiledKernel::TiledKernel(const Solution& solution)
    : tile_m(solution.parameter("tile_m")),
      tile_n(solution.parameter("tile_n")),
      tile_k(solution.parameter("tile_k")),
      math_threads(solution.parameter("threads")) {}

void TiledKernel::use_thread_tiles(const Solution& solution, Type in_shared) {
    // The lanes of a wave that want one value share a read, which serves about two for the price of one.
    constexpr double shared_reads = 0.5;
    shared_bytes_per_k = shared_reads * math_threads * size_of(in_shared) *
                         (solution.parameter("thread_m") + solution.parameter("thread_n"));
    contention = 0.45;
}

void plan_tiled_gemm(const Problem& problem, const Solution& solution, const Machine& machine,
                     const TiledKernel& kernel, std::vector<Plan>& plans) {
    const TiledModel model(problem, solution, machine, kernel);
    for (const i64 split : model.splits()) {
        const i64 items = model.whole_tiles(split) + model.split_items(split);
        plans.push_back({.split = static_cast<int>(split),
                         .blocks = (kernel.persistent ? std::min(items, model.slots()) : items) * kernel.cluster,
                         .scratch_bytes = model.split_items(split) * kernel.cluster * model.partial_bytes(),
                         .microseconds = model.microseconds(split),
                         .schedule = model.fits_one_schedule() ? model.schedule(split) : GemmSchedule{},
                         .tile_m = kernel.tile_m * kernel.cluster,
                         .tile_n = kernel.tile_n,
                         .tile_k = kernel.tile_k,
                         .in_halves = !model.fits_one_schedule()});
    }
}

}  // namespace anyblas
