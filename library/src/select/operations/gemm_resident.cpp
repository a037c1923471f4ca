#include "select/operations/gemm_resident.hpp"

#include <numeric>
#include <utility>

#include "args/gemm_resident.hpp"
#include "runtime/device.hpp"
#include "select/operations/gemm_tiling.hpp"

namespace anyblas {
namespace {

// Fitted to the times of random shapes on an H100, like PipelineCosts.
struct ResidentCosts {
    double start;                                  // cycles
    double warp, pack, narrow_pack, shifted_pack;  // instructions of one warp, and for each pack that a lane copies
    double chunk, step, tile_step, tile, loose_tile, c_tile;  // and for the sums, and to write them
    double shared, conflict;                           // cycles of shared memory: times the data sheet's, for a store
    double math;                                       // times the data sheet's
    double trips, shifted_trips, c_trips;              // to memory: of a block, for each pack, for each tile
    double own_instruction, copied_byte;               // cycles that a block waits: for each of a warp's, for its loads
    double whole_wave;                                 // how far a part of a wave takes as long as a full one
    double memory_share, written, reread, last_block;  // of the data sheet's bandwidth; in bytes of traffic for each
};
// clang-format off
const ResidentCosts half_resident_costs{
    .start = 2330, .warp = 441, .pack = 60.4, .narrow_pack = 34.3, .shifted_pack = 41.2, .chunk = 203, .step = 9.59,
    .tile_step = 2.75, .tile = 48.7, .loose_tile = 65.1, .c_tile = 499, .shared = 1.77, .conflict = 4.24, .math = 7.15,
    .trips = 1.97, .shifted_trips = 0.513, .c_trips = 1.17, .own_instruction = 1.94, .copied_byte = 0.0528,
    .whole_wave = 1.54, .memory_share = 1.18, .written = 1.24, .reread = 0.579, .last_block = 0.232};
const ResidentCosts double_resident_costs{
    .start = 3730, .warp = 327, .pack = 17.5, .narrow_pack = 68.6, .shifted_pack = 0, .chunk = 212, .step = 28.1,
    .tile_step = 9.22, .tile = 323, .loose_tile = 32.2, .c_tile = 192, .shared = 1.05, .conflict = 0, .math = 2.11,
    .trips = 0.653, .shifted_trips = 0, .c_trips = 1.76, .own_instruction = 2.33, .copied_byte = 0.0121,
    .whole_wave = 0.814, .memory_share = 0.814, .written = 0.761, .reread = 0.167, .last_block = 0.647};
// clang-format on

constexpr int side = ResidentLayout::side;

double cycles_of(const Problem& problem, const Plan& plan, const Machine& machine, const ResidentCosts& costs) {
    const Solution& solution = *plan.solution;
    const Type type = problem.types.input;
    const bool is_half = size_of(type) == 2, reads_c = problem.has(Problem::reads_c), is_staged = is_half && !reads_c;
    const double bytes = size_of(type), m = problem.m, k = problem.k, batch = problem.batch;
    const double warps = solution.parameter("threads") / machine.wave_size, parts = plan.blocks / batch;
    const double cols = problem.n / parts, strips = ceil_div(problem.n, side) / parts;
    const double step_k = ResidentLayout::step_k(size_of(type)), steps = std::ceil(k / step_k),
                 tiles = ceil_div(problem.m, side);
    const double tiles_together = 1.0 * ResidentLayout::chunk_rows(size_of(type)) / side,
                 chunks = std::ceil(tiles / tiles_together);

    // Of one block, over its warps.
    const double loaded = (m + cols) * k * bytes, pack_bytes = 16 * machine.wave_size;
    const double unaligned =
        (problem.has(Problem::a_unaligned) * m + problem.has(Problem::b_unaligned) * cols) * k * bytes / pack_bytes;
    const double shifted = problem.has(Problem::whole_words) ? 0 : unaligned;
    const double copying = warps * costs.warp + costs.pack * loaded / pack_bytes + costs.narrow_pack * unaligned +
                           costs.shifted_pack * shifted;
    const double summing =
        strips * (chunks * (costs.chunk + steps * costs.step) +
                  tiles * (steps * costs.tile_step + costs.tile + problem.has(Problem::d_unaligned) * costs.loose_tile +
                           reads_c * costs.c_tile));
    const double conflicts = is_staged ? std::max<i64>(std::gcd(problem.m, 32) / 8, 1) : 0;
    const double reading =
        costs.shared * strips * steps * (tiles + chunks) * side * step_k * bytes / machine.shared_bytes_per_cycle +
        costs.conflict * conflicts * strips * tiles;
    const double multiplying =
        costs.math * strips * tiles * side * side * steps * step_k / machine.rate("matrix", type);
    const double busy =
        soft_max((copying + summing) * machine.wave_size / machine.rate("vector", Type::f32), reading, multiplying);

    const double items = ceil_div(plan.tile_n, side) * (is_staged ? 1 : chunks);
    const double own_share = std::ceil(items / warps) / items;
    const double trips =
        costs.trips + costs.shifted_trips * shifted / warps + reads_c * costs.c_trips * own_share * strips * tiles;
    const double block = trips * machine.latency_cycles + costs.copied_byte * loaded +
                         costs.own_instruction * (copying / warps + own_share * summing);
    constexpr double reserved_bytes = 1024;  // of each block's shared memory
    const double occupancy = std::min<double>(
        solution.occupancy(machine), std::floor(machine.shared_bytes_per_unit / (plan.padded_bytes + reserved_bytes)));
    const double per_unit = std::ceil(plan.blocks / machine.compute_units), waves = std::max(per_unit / occupancy, 1.0);

    const double traffic =
        batch * bytes * (m * k * (1 + costs.reread * (parts - 1)) + problem.n * (k + m * (costs.written + reads_c)));
    return costs.start + costs.last_block * block +
           soft_max(per_unit * busy, std::lerp(waves, std::ceil(waves), costs.whole_wave) * block,
                    traffic / (machine.memory_gbs * 1e3 * costs.memory_share) * machine.clock_mhz);
}

void plan_resident(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    constexpr i64 longest_side = 2048;
    if (std::max({problem.m, problem.n, problem.k}) > longest_side ||
        problem.has(Problem::triangular | Problem::a_tapers | Problem::b_tapers))
        return;
    const int element_bytes = size_of(problem.types.input), warps = solution.parameter("threads") / machine.wave_size;
    const i64 strips = ceil_div(problem.n, side);
    for (i64 wanted = 1, last = 0; last != side; wanted += 1 + wanted / 4) {
        const int cols = ceil_div(strips, wanted) * side;
        if (std::exchange(last, cols) == cols) continue;
        const ResidentLayout layout(problem.m, cols, problem.k, static_cast<GemmLayout>(problem.layout), element_bytes,
                                    warps);
        if (layout.bytes > Launch::most_padded_bytes) continue;
        const i64 blocks = problem.batch * ceil_div(problem.n, cols);
        Plan plan{.solution = &solution,
                  .blocks = blocks,
                  .tile_n = cols,
                  .is_resident = true,
                  .padded_bytes = layout.bytes,
                  .in_halves = blocks > GemmSchedule::most_items};
        plan.microseconds =
            cycles_of(problem, plan, machine, element_bytes == 2 ? half_resident_costs : double_resident_costs) /
            machine.clock_mhz;
        plans.add(plan);
    }
}

}  // namespace

std::vector<KernelTemplate> resident_gemm_kernels() {
    return {{.name = "gemm_resident",
             .header = "nvidia/gemm_resident.hpp",
             .template_name = "GemmResident",
             .types = "hhs bbs ddd",
             .parameters = {{"threads", 32, 512}},
             .plan = plan_resident,
             .needs_hopper = true}};
}

}  // namespace anyblas
