#include "select/operations/gemm_hopper.hpp"

#include <algorithm>

#include "args/gemm_tensor.hpp"
#include "select/operations/gemm_tiled.hpp"

namespace anyblas {
namespace {

constexpr int producer_threads = 128;

TiledKernel pipelined_kernel(const Solution& solution, double multiply_adds_per_cycle) {
    TiledKernel kernel(solution);
    kernel.math_threads -= producer_threads;
    kernel.multiply_adds_per_cycle = multiply_adds_per_cycle;
    kernel.tiles_in_flight = solution.parameter("stages") - 1;
    kernel.persistent = true;
    return kernel;
}

bool fits_coordinates(const Problem& problem) {
    return std::max({problem.m, problem.n, problem.k, problem.batch}) <= TensorGemmArgs::longest_side;
}

void plan_dmma(const Problem& problem, const Solution& solution, const Machine& machine, std::vector<Plan>& plans) {
    const int layout = solution.spec.layout;
    if (problem.k == 0 || !fits_coordinates(problem) || (layout != any_layout && layout != problem.layout)) return;
    TiledKernel kernel = pipelined_kernel(solution, machine.rate("matrix", Type::f64));
    const double warps = kernel.math_threads / machine.wave_size;
    kernel.shared_bytes_per_k = warps * (solution.parameter("warp_m") + solution.parameter("warp_n")) *
                                size_of(Type::f64) * (is_complex(problem.types.input) ? 2 : 1);
    kernel.contention = 0.22;
    if (problem.has(Problem::a_unaligned | Problem::b_unaligned)) kernel.load_cost = 2.5;
    plan_tiled_gemm(problem, solution, machine, kernel, plans);
}

void plan_wgmma(const Problem& problem, const Solution& solution, const Machine& machine, std::vector<Plan>& plans) {
    if (problem.k == 0 || !fits_coordinates(problem)) return;
    const Type input = problem.types.input;
    const auto given = static_cast<GemmLayout>(problem.layout);
    const GemmLayout used = wgmma_layout(given, input);
    if (solution.spec.layout != any_layout && solution.spec.layout != static_cast<int>(used)) return;

    TiledKernel kernel = pipelined_kernel(solution, machine.rate("matrix", input));
    if (!is_b_k_major(used) && kernel.tile_n % 64 != 0) return;
    kernel.cluster = solution.parameter("cluster");
    kernel.hides_epilogue = solution.parameter("ping_pong") != 0;
    kernel.shared_bytes_per_k = kernel.tile_m / 64.0 * (64 + kernel.tile_n) * size_of(input);
    kernel.contention = 0.08;

    const bool repack_a = problem.has(Problem::a_unaligned) || is_a_k_major(given) != is_a_k_major(used);
    const bool repack_b = problem.has(Problem::b_unaligned) || is_b_k_major(given) != is_b_k_major(used);
    const auto bytes_of = [&](i64 extent, bool k_major, i64 batch) {
        return k_major ? repacked_bytes(problem.k, extent, batch, input)
                       : repacked_bytes(extent, problem.k, batch, input);
    };
    const auto repacked = [&](i64 m, i64 n, i64 batch) {
        return (repack_a ? bytes_of(m, is_a_k_major(used), batch) : 0) +
               (repack_b ? bytes_of(n, is_b_k_major(used), batch) : 0);
    };
    const i64 staged = repacked(problem.m, problem.n, problem.batch);
    const bool in_halves = staged > problem.scratch_limit;
    // Pieces much smaller than this would spend their time on repacking.
    constexpr i64 least_piece = 512;
    if (in_halves &&
        (problem.has(Problem::triangular) ||
         repacked(std::min(problem.m, least_piece), std::min(problem.n, least_piece), 1) > problem.scratch_limit)) {
        return;
    }

    const size_t first = plans.size();
    plan_tiled_gemm(problem, solution, machine, kernel, plans);
    if (in_halves) plans.resize(first + 1);
    for (Plan& plan : std::span(plans).subspan(first)) {
        plan.repack_a = repack_a;
        plan.repack_b = repack_b;
        plan.in_halves |= in_halves;
        plan.scratch_bytes += in_halves ? 0 : staged;
        if (staged == 0) continue;
        // However short the kernels, the host takes this long to describe the operands and launch twice.
        const double on_host = 4.5 * machine.launch_microseconds;
        const double copying = machine.launch_microseconds + 2 * staged / (machine.memory_gbs * 1e3);
        plan.microseconds = soft_max(plan.microseconds + copying, on_host);
    }
}

void plan_repack(const Problem& problem, const Solution&, const Machine&, std::vector<Plan>& plans) {
    plans.push_back({.blocks = problem.m});
}

}  // namespace

std::vector<KernelTemplate> hopper_gemm_kernels() {
    return {
        {.name = "gemm_dmma",
         .header = "nvidia/gemm_dmma.hpp",
         .template_name = "GemmDmma",
         .types = "sss ddd ccc zzz",
         .parameters = {{"tile_m", 16, 256},
                        {"tile_n", 16, 256},
                        {"tile_k", 8, 128},
                        {"warp_m", 16, 128},
                        {"warp_n", 16, 128},
                        {"stages", 2, 16},
                        {"threads", 160, 640}},
         .plan = plan_dmma,
         .kernels_per_module = 1,
         .needs_hopper = true,
         .uses_tensor_maps = true},
        {.name = "gemm_wgmma",
         .header = "nvidia/gemm_wgmma.hpp",
         .template_name = "GemmWgmma",
         .types = "hhs hss bbs bss qii",
         .parameters = {{"tile_m", 64, 256},
                        {"tile_n", 16, 256},
                        {"tile_k", 64, 512},
                        {"stages", 2, 16},
                        {"threads", 256, 384},
                        {"cluster", 1, 2, 1},
                        {"ping_pong", 0, 1, 0}},
         .plan = plan_wgmma,
         .kernels_per_module = 1,
         .needs_hopper = true,
         .uses_tensor_maps = true},
    };
}

// A problem's m is its number of tiles.
const Operation& repack_operation() {
    static const Operation& repack = *new Operation{"repack",
                                                    {},
                                                    {{.name = "repack",
                                                      .header = "nvidia/repack.hpp",
                                                      .template_name = "Repack",
                                                      .types = "hhs qqi",
                                                      .parameters = {{"threads", 256, 256, 256}},
                                                      .plan = plan_repack,
                                                      .needs_hopper = true}}};
    return repack;
}

}  // namespace anyblas
