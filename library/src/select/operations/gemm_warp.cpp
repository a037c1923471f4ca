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
    double own_instruction;                           // cycles that a warp waits for each of its own
    double memory_share;                              // of the data sheet's bandwidth
    double written, sliver, evicted;                  // in bytes of memory traffic for each byte
};
// clang-format off
const WarpCosts warp_costs{
    .start = 5550, .item = 195, .prefetch = 26.6, .load = 6.47, .store = 34.9, .read_c = 7.28, .math = 1.3,
    .conversion = 0.0865, .fragment = 4, .k_major_fragment = 6.68, .reloaded = 0.0222, .step_trips = 1.34,
    .item_trips = 0.0288, .c_trips = 3.11, .fetched = 0.616, .own_instruction = 1.96, .memory_share = 0.857,
    .written = 0.815, .sliver = 0.11, .evicted = 0.233};
const WarpCosts half_warp_costs{
    .start = 3880, .item = 424, .prefetch = 80.9, .load = 11.3, .store = 9.79, .read_c = 0.969, .math = 14.2,
    .conversion = 0, .fragment = 6.73, .k_major_fragment = 6.96, .reloaded = 0.0416, .step_trips = 0.249,
    .item_trips = 0.329, .c_trips = 0.74, .fetched = 0.245, .own_instruction = 4.69, .memory_share = 1, .written = 1.49,
    .sliver = 0.0368, .evicted = 0.201};
// clang-format on

// Elements that a lane moves at a time, of a run of `most` in lines of that length. Only 16-bit types move more than 1.
double access_width(const Problem& problem, u32 unaligned, i64 length, int most) {
    if (size_of(problem.types.input) > 2) return 1;
    if (!problem.has(unaligned) && length % most == 0) return most;
    return length % 2 == 0 && unaligned != Problem::d_unaligned ? 2 : 1;
}

double cycles_of(const Tiling& tiling, const Solution& solution, const Machine& machine) {
    const Problem& problem = tiling.problem;
    const TileShape& tile = tiling.shape;
    const Type type = problem.types.input;
    const bool is_half = size_of(type) == 2;
    const WarpCosts& costs = is_half ? half_warp_costs : warp_costs;
    const auto layout = static_cast<GemmLayout>(problem.layout);
    const double parts = is_complex(type) ? 2 : 1, bytes = size_of(type), steps = tiling.steps;
    const double reads_c = problem.has(Problem::reads_c), prefetches = solution.parameter("prefetches");
    const double m = problem.m, n = problem.n, k = problem.k, batch = problem.batch;
    const double items = std::ceil(tiling.tiles / machine.compute_units);  // of one unit

    // A warp loads or stores 32 real numbers at a time, or 32 runs of them.
    const auto load_width = [&](u32 unaligned, bool k_major, i64 outer, int extent) {
        return access_width(problem, unaligned, k_major ? problem.k : outer, k_major ? 8 : extent / 8);
    };
    const double a_width = load_width(Problem::a_unaligned, is_a_k_major(layout), problem.m, tile.tile_m),
                 b_width = load_width(Problem::b_unaligned, is_b_k_major(layout), problem.n, tile.tile_n),
                 d_width = access_width(problem, Problem::d_unaligned, problem.m, tile.tile_m / 4);
    const double loads = steps * tile.tile_k * (tile.tile_m / a_width + tile.tile_n / b_width) * parts / 32,
                 stores = tile.tile_m * tile.tile_n * parts / 32 / d_width;
    const double instructions =
        costs.item + prefetches * costs.prefetch + costs.load * loads + stores * (costs.store + reads_c * costs.read_c);
    const double issuing = instructions * machine.wave_size / machine.rate("vector", Type::f32);
    const double multiplying = costs.math * steps * tile.tile_k * tile.tile_m * tile.tile_n * parts * parts /
                                   machine.rate("matrix", is_half ? type : Type::f64) +
                               (bytes / parts == 4 ? costs.conversion * (loads + stores) : 0);

    const auto per_fragment = [&](bool k_major) { return k_major ? costs.k_major_fragment : costs.fragment; };
    const double operands = batch * (m + n) * k * bytes, results = batch * m * n / (tiling.squares > 0 ? 2 : 1);
    const double rows = m / ceil_div(problem.m, tile.tile_m), cols = n / ceil_div(problem.n, tile.tile_n);
    const double loading = (rows * k * per_fragment(is_a_k_major(layout)) / a_width +
                            cols * k * per_fragment(is_b_k_major(layout)) / b_width +
                            rows * cols * (1 + reads_c) * costs.fragment / d_width) *
                               parts / 32 +
                           costs.reloaded * std::max((rows + cols) * k * bytes - operands / tiling.tiles, 0.0);

    const bool is_fetched = prefetches != 0 && std::max(m, n) * k * bytes <= most_prefetched_bytes;
    const double trips = costs.item_trips + (is_fetched ? costs.fetched : 1) *
                                                (costs.step_trips * steps + reads_c * costs.c_trips * tile.tile_n / 8);
    const double waiting = std::max(items / tiling.occupancy, 1.0) *
                           (trips * machine.latency_cycles + costs.own_instruction * instructions);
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
    constexpr u32 triangles = Problem::triangular | Problem::a_tapers | Problem::b_tapers;
    if (size_of(problem.types.input) == 2 && problem.has(triangles)) return;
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
             .types = "hhs bbs sss ddd ccc zzz",
             .parameters = {{"tile_m", 8, 64},
                            {"tile_n", 8, 64},
                            {"tile_k", 4, 64},
                            {"threads", 32, 256, 128},
                            {"prefetches", 0, 1, 0}},
             .plan = plan_warp,
             .needs_hopper = true}};
}

}  // namespace anyblas
