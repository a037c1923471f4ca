#include "select/operations/gemm_tiled.hpp"

#include <algorithm>

namespace anyblas {
namespace {

// Times are in cycles.
class TiledModel {
public:
    TiledModel(const Tiling& tiling, Types types, const Machine& machine, const TiledKernel& kernel)
        : tiling_(tiling), problem_(tiling.problem), machine_(machine), kernel_(kernel), types_(types) {}

    // No split is faster than this, where the units share all steps evenly.
    double least_microseconds() const {
        const double steps = double{1} * tiling_.tiles * tiling_.steps / (tiling_.tapers() ? 2 : 1) / tiling_.slots();
        return microseconds(steps * step(tiling_.occupancy), 0);
    }

    void offer(i64 split, Plans& plans) const {
        const i64 fan_in = std::ranges::min({4, 8, 16, 32}, {}, [&](i64 children) { return summing(split, children); });
        const double busy = tiling_.cycles(split, [&](i64 resident, i64 steps, bool) { return item(resident, steps); });
        const double time = microseconds(busy, summing(split, fan_in));
        if (plans.wants(split, time)) plans.add(tiling_.plan(split, {fan_in}, time));
    }

private:
    double microseconds(double busy, double summing) const {
        const double traffic = memory_bytes() / (machine_.memory_gbs * 1e3) * machine_.clock_mhz;
        const double cycles = soft_max(busy, traffic) / sustained_share + machine_.latency_cycles + summing;
        return machine_.launch_microseconds + cycles / machine_.clock_mhz;
    }

    double rows() const { return std::min<i64>(kernel_.tile_m, problem_.m); }
    double cols() const { return std::min<i64>(kernel_.tile_n, problem_.n); }

    // One step along k, while `resident` blocks share the unit.
    double step(i64 resident) const {
        const double math = double{1} * kernel_.tile_m * kernel_.tile_n * kernel_.tile_k *
                            (is_complex(types_.compute) ? 4 : 1) / kernel_.multiply_adds_per_cycle;
        const double shared = kernel_.shared_bytes_per_k * kernel_.tile_k / machine_.shared_bytes_per_cycle;
        // Zeros past the edge spare the cache, but must still reach shared memory.
        const double loads = (0.4 * (rows() + cols()) + 0.6 * (kernel_.tile_m + kernel_.tile_n)) * kernel_.tile_k *
                             size_of(types_.input) / machine_.cache_bytes_per_cycle;
        const double bound = std::max({math, shared, loads});
        const double busy = bound + kernel_.contention * (math + shared + loads - bound);

        // A unit has four schedulers, and each wants a second wave to run while one waits.
        constexpr double schedulers = 4, stalls_of_lone_wave = 0.25;
        const double waves_each = resident * kernel_.threads / machine_.wave_size / schedulers;
        const double issue = (1 + stalls_of_lone_wave / std::max(waves_each, 1.0)) / std::min(waves_each, 1.0);
        return soft_max(resident * busy * issue, machine_.latency_cycles);
    }

    double item(i64 resident, i64 steps) const {
        const double loop = steps * step(resident);
        const bool reads_c = problem_.has(Problem::reads_c);
        const double stores = rows() * cols() * size_of(types_.output) * (reads_c ? 2 : 1) *
                              (problem_.has(Problem::d_unaligned) ? 2 : 1) / machine_.cache_bytes_per_cycle;
        const double after = resident * stores + machine_.latency_cycles * (1.5 + (reads_c ? 2 : 0));
        return resident > 1 ? soft_max(loop, after) + 0.25 * after : loop + after;
    }

    double summing(i64 split, i64 children) const {
        double cycles = 0;
        for (i64 left = split; left > 1; left = ceil_div(left, children)) {
            const double members = std::min<i64>(left, children);
            cycles += (2.5 + 0.2 * members) * machine_.latency_cycles +
                      (members + 1) * tiling_.partial_bytes(kernel_.tile_n) / machine_.cache_bytes_per_cycle;
        }
        return cycles;
    }

    double memory_bytes() const {
        const double m = problem_.m, n = problem_.n, k = problem_.k;
        return problem_.batch * ((m + n) * k * size_of(types_.input) +
                                 m * n * size_of(types_.output) * (problem_.has(Problem::reads_c) ? 2 : 1));
    }

    const Tiling& tiling_;
    const Problem& problem_;
    const Machine& machine_;
    const TiledKernel& kernel_;
    Types types_;
};

}  // namespace

void TiledKernel::use_thread_tiles(const Solution& solution, Type in_shared) {
    // The lanes of a wave that want one value share a read, which serves about two for the price of one.
    constexpr double shared_reads = 0.5;
    shared_bytes_per_k =
        shared_reads * threads * size_of(in_shared) * (solution.parameter("thread_m") + solution.parameter("thread_n"));
    contention = 0.45;
}

void plan_tiled_gemm(const Problem& problem, const Solution& solution, const Machine& machine,
                     const TiledKernel& kernel, Plans& plans) {
    const Tiling tiling(problem, machine, kernel, solution.occupancy(machine));
    const TiledModel model(tiling, solution.spec.types, machine, kernel);
    const double least = model.least_microseconds();
    if (!plans.wants(least)) return;
    model.offer(1, plans);
    for (const i64 split : tiling.splits()) {
        if (plans.wants(split, least)) model.offer(split, plans);
    }
}

}  // namespace anyblas
