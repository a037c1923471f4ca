#include "select/operations/gemm_warp.hpp"

#include "select/operations/gemm_tiling.hpp"

namespace anyblas {
namespace {

// Fitted to the times of random shapes on an H100, like PipelineCosts.
struct WarpCosts {
    double start;                                     // cycles
    double item, prefetch, load, store, read_c;       // instructions of one warp
    double math, conversion;                          // cycles: times the data sheet's, and for widening a fragment
    double fragment, k_major_fragment, reloaded;      // cycles of the cache: for a load, and for a byte read again
    double step_trips, item_trips, c_trips, fetched;  // to memory; the share of them that is left after a prefetch
    double memory_share;                              // of the data sheet's bandwidth
    double written, sliver, evicted;                  // in bytes of memory traffic for each byte
};
// clang-format off
const WarpCosts warp_costs{
    .start = 3890, .item = 271, .prefetch = 29.1, .load = 5.19, .store = 31.6, .read_c = 21.5, .math = 0.756,
    .conversion = 0.851, .fragment = 1.19, .k_major_fragment = 5.23, .reloaded = 0.0515, .step_trips = 1.8,
    .item_trips = 0.446, .c_trips = 2.17, .fetched = 0.502, .memory_share = 0.967, .written = 1.11, .sliver = 0.103,
    .evicted = 0.341};
// clang-format on

double cycles_of(const Tiling& tiling, const Solution& solution, const Machine& machine) {
    const Problem& problem = tiling.problem;
    const TileShape& tile = tiling.shape;
    const WarpCosts& costs = warp_costs;
    const Type type = problem.types.input;
    const auto layout = static_cast<GemmLayout>(problem.layout);
    const double parts = is_complex(type) ? 2 : 1, bytes = size_of(type), steps = tiling.steps;
    const double reads_c = problem.has(Problem::reads_c), prefetches = solution.parameter("prefetches");
    const double m = problem.m, n = problem.n, k = problem.k, batch = problem.batch;
    const double items = std::ceil(tiling.tiles / machine.compute_units);  // of one unit

    // A warp loads or stores 32 real numbers at a time.
    const double loads = steps * tile.tile_k * (tile.tile_m + tile.tile_n) * parts / 32,
                 stores = tile.tile_m * tile.tile_n * parts / 32;
    const double issuing = (costs.item + prefetches * costs.prefetch + costs.load * loads +
                            stores * (costs.store + reads_c * costs.read_c)) *
                           machine.wave_size / machine.rate("vector", Type::f32);
    const double multiplying = costs.math * steps * tile.tile_k * tile.tile_m * tile.tile_n * parts * parts /
                                   machine.rate("matrix", Type::f64) +
                               (bytes / parts == 4 ? costs.conversion * (loads + stores) : 0);

    const auto per_fragment = [&](bool k_major) { return k_major ? costs.k_major_fragment : costs.fragment; };
    const double operands = batch * (m + n) * k * bytes, results = batch * m * n / (tiling.squares > 0 ? 2 : 1);
    const double rows = m / ceil_div(problem.m, tile.tile_m), cols = n / ceil_div(problem.n, tile.tile_n);
    const double loading =
        (rows * k * per_fragment(is_a_k_major(layout)) + cols * k * per_fragment(is_b_k_major(layout)) +
         rows * cols * (1 + reads_c) * costs.fragment) *
            parts / 32 +
        costs.reloaded * std::max((rows + cols) * k * bytes - operands / tiling.tiles, 0.0);

    const bool is_fetched = prefetches != 0 && std::max(m, n) * k * bytes <= most_prefetched_bytes;
    const double trips = costs.item_trips + (is_fetched ? costs.fetched : 1) *
                                                (costs.step_trips * steps + reads_c * costs.c_trips * tile.tile_n / 8);
    const double waiting = std::max(items / tiling.occupancy, 1.0) * trips * machine.latency_cycles;
    // Prefetches push each other out once those of all resident warps fill the cache; this much of it holds them.
    constexpr double cached_bytes = 25e6, line_bytes = 128;
    const double waste = is_fetched ? costs.evicted * operands / tiling.tiles * tiling.slots() / cached_bytes
                                    : costs.sliver * line_bytes / (tile.tile_k * bytes);
    const double traffic = operands * (1 + waste) + results * bytes * (costs.written + reads_c);
    return costs.start + soft_max(items * soft_max(issuing, multiplying, loading), waiting,
                                  traffic / (machine.memory_gbs * 1e3 * costs.memory_share) * machine.clock_mhz);
}

void plan_warp(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    if (problem.k > TensorGemmArgs::longest_side) return;
    const i64 warps = solution.parameter("threads") / machine.wave_size;
    const Tiling tiling(problem, machine, TileShape(solution), solution.occupancy(machine) * warps);
    Plan plan = tiling.plan(1, {}, cycles_of(tiling, solution, machine) / machine.clock_mhz);
    plan.blocks = ceil_div(plan.blocks, warps);
    plans.add(plan);
}

}  // namespace

std::vector<KernelTemplate> warp_gemm_kernels() {
    return {{.name = "gemm_warp",
             .header = "nvidia/gemm_warp.hpp",
             .template_name = "GemmWarp",
             .types = "sss ddd ccc zzz",
             .parameters = {{"tile_m", 8, 64},
                            {"tile_n", 8, 64},
                            {"tile_k", 4, 64},
                            {"threads", 32, 256, 128},
                            {"prefetches", 0, 1, 0}},
             .plan = plan_warp,
             .needs_hopper = true}};
}

}  // namespace anyblas
