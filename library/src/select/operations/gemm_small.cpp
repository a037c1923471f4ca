#include "select/operations/gemm_small.hpp"

#include <algorithm>
#include <cmath>

#include "args/gemm_small.hpp"
#include "select/operations/gemm_tiling.hpp"

namespace anyblas {
namespace {

void plan_small(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    constexpr i64 longest_side = 1024;
    if (std::max({problem.m, problem.n, problem.k}) > longest_side) return;
    const Types types = solution.spec.types;
    const int patch_m = solution.parameter("thread_m"), patch_n = solution.parameter("thread_n");
    const SmallGemmLayout layout(problem.m, problem.n, problem.k, patch_m, patch_n, size_of(types.compute));
    const i64 room = solution.parameter("shared_kib") * 1024 / size_of(types.compute) / layout.size;
    if (room == 0) return;

    // As many entries as give every thread whole rounds of work, but no unit should go without.
    const i64 threads = solution.parameter("threads"), patches = layout.patches_m * layout.patches_n;
    const i64 rounds = std::clamp<i64>(room * patches / threads, 1, 4);
    const i64 occupancy = solution.occupancy(machine), units = machine.compute_units;
    const i64 entries = std::clamp<i64>(std::min(rounds * threads / patches, ceil_div(problem.batch, units)), 1, room);
    const i64 blocks = ceil_div(problem.batch, entries);

    // Cycles of one block, from its instructions, its arithmetic and its reads of shared memory.
    const double loaded = (problem.m + problem.n) * problem.k;
    const bool is_narrow = problem.has(Problem::a_unaligned | Problem::b_unaligned);
    const double loads = entries * loaded / (is_narrow ? 1 : SmallGemmArgs::wide_load(size_of(types.input)));
    const double lanes = round_up(entries * patches, machine.wave_size);
    const double multiply_adds = lanes * problem.k * patch_m * patch_n * (is_complex(types.compute) ? 4 : 1);
    constexpr double instructions_per_load = 47, instructions_per_conversion = 16, instructions_per_patch = 80;
    const double conversions = types.input != types.compute ? entries * loaded : 0;
    const double issue =
        (instructions_per_load * loads + instructions_per_conversion * conversions + instructions_per_patch * lanes) /
            machine.rate("vector", Type::f32) +
        multiply_adds / machine.rate("vector", types.compute);
    const double shared = (entries * loaded * 3.2 + lanes * problem.k * (patch_m + patch_n)) * size_of(types.compute) /
                          machine.shared_bytes_per_cycle;
    // Where a patch's rows cannot be stored together, each lane's element is a request of its own.
    constexpr double cycles_per_scattered_store = 0.64;
    const bool scatters = problem.has(Problem::d_unaligned) || problem.m % patch_m != 0;
    const double busy =
        std::hypot(issue, shared, scatters * cycles_per_scattered_store * entries * problem.m * problem.n);
    constexpr double loads_in_flight = 4, cycles_per_k = 16;
    const double waits = machine.latency_cycles * (1 + 2 * std::ceil(loads / 2 / loads_in_flight / threads)) +
                         std::ceil(lanes / threads) * problem.k * cycles_per_k;
    const double per_unit = ceil_div(blocks, units);
    const double cycles = std::max(per_unit * busy, std::ceil(per_unit / occupancy) * (busy + waits));

    const double bytes =
        problem.batch * (loaded * size_of(types.input) +
                         problem.m * problem.n * size_of(types.output) * (problem.has(Problem::reads_c) ? 2 : 1));
    plans.add(
        {.blocks = blocks,
         .microseconds = machine.launch_microseconds +
                         soft_max(cycles / machine.clock_mhz, bytes / (machine.memory_gbs * 1e3)) / sustained_share,
         .tile_m = patch_m,
         .tile_n = patch_n,
         .entries_per_block = static_cast<int>(entries),
         .in_halves = blocks > GemmSchedule::most_items});
}

}  // namespace

std::vector<KernelTemplate> small_gemm_kernels() {
    return {{.name = "gemm_small",
             .header = "generic/gemm_small.hpp",
             .template_name = "GemmSmall",
             .types = "hhs hss bbs bss sss ddd ccc zzz qii",
             .parameters = {{"thread_m", 1, 8}, {"thread_n", 1, 8}, {"shared_kib", 1, 64}, {"threads", 32, 1024}},
             .plan = plan_small}};
}

}  // namespace anyblas
