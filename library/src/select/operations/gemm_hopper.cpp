#include "select/operations/gemm_hopper.hpp"

#include <algorithm>

#include "args/gemm_tensor.hpp"
#include "select/operations/gemm_pipelined.hpp"

namespace anyblas {
namespace {

constexpr int producer_threads = 128;

PipelinedKernel pipelined_kernel(const Solution& solution, const Machine& machine, const PipelineCosts& costs,
                                 Type multiplied) {
    PipelinedKernel kernel(solution);
    kernel.occupancy = solution.occupancy(machine);
    kernel.persistent = kernel.splits_unevenly = true;
    kernel.costs = &costs;
    kernel.multiply_adds_per_cycle = machine.rate("matrix", multiplied);
    kernel.element_bytes = size_of(solution.spec.types.input);
    return kernel;
}

bool fits_coordinates(const Problem& problem) {
    return std::max({problem.m, problem.n, problem.k, problem.batch}) <= TensorGemmArgs::longest_side;
}

// Scratch that a kernel's operands are first copied into.
struct Staging {
    std::function<i64(i64 m, i64 n, i64 k, i64 batch)> bytes = [](i64, i64, i64, i64) { return 0; };
    bool repack_a = false, repack_b = false;
    int pieces = 0;
};

// However short the kernels, the host takes this long to describe the operands, stage them and launch.
double host_microseconds(const Machine& machine, double staging_launches) {
    return (2.3 + 1.5 * staging_launches) * machine.launch_microseconds;
}

// None if the copy cannot pay.
std::optional<Preparation> prepare(const Problem& problem, const Machine& machine, const Staging& staging) {
    const i64 staged = staging.bytes(problem.m, problem.n, problem.k, problem.batch);
    if (staged == 0) return Preparation{.host_microseconds = host_microseconds(machine, 0)};
    const bool in_halves = staged > problem.scratch_limit;
    // Parts much smaller than this would spend their time on copying.
    constexpr i64 least_side = 512, least_depth = 2048;
    const i64 least = staging.bytes(std::min(problem.m, least_side), std::min(problem.n, least_side),
                                    staging.pieces > 0 ? std::min(problem.k, least_depth) : problem.k, 1);
    if (in_halves && (least > problem.scratch_limit || problem.has(Problem::triangular))) return std::nullopt;
    const double launches = staging.pieces > 1 ? 3 : 1;
    return Preparation{.repack_a = staging.repack_a,
                       .repack_b = staging.repack_b,
                       .in_halves = in_halves,
                       .pieces = staging.pieces,
                       .scratch_bytes = staged,
                       .microseconds = launches * machine.launch_microseconds + 2 * staged / (machine.memory_gbs * 1e3),
                       .host_microseconds = host_microseconds(machine, launches)};
}

Staging repacking(const Problem& problem, GemmLayout used) {
    const auto given = static_cast<GemmLayout>(problem.layout);
    const bool repack_a = problem.has(Problem::a_unaligned) || is_a_k_major(given) != is_a_k_major(used);
    const bool repack_b = problem.has(Problem::b_unaligned) || is_b_k_major(given) != is_b_k_major(used);
    return {[=, input = problem.types.input](i64 m, i64 n, i64 k, i64 batch) {
                const auto bytes_of = [&](i64 extent, bool k_major) {
                    return k_major ? repacked_bytes(k, extent, batch, input) : repacked_bytes(extent, k, batch, input);
                };
                return (repack_a ? bytes_of(m, is_a_k_major(used)) : 0) +
                       (repack_b ? bytes_of(n, is_b_k_major(used)) : 0);
            },
            repack_a, repack_b};
}

Staging splitting(const Problem& problem, int pieces) {
    return {[=, type = problem.types.input](i64 m, i64 n, i64 k, i64 batch) {
                return split_bytes(m, k, batch, type, pieces) +
                       split_bytes(is_complex(type) ? 2 * n : n, k, batch, type, pieces) +
                       split_alphas_bytes(batch, type);
            },
            true, true, pieces};
}

// The problem as the kernel sees it, once its operands are staged.
Problem after(const Staging& staging, Problem problem) {
    if (staging.repack_a) problem.traits &= ~(Problem::a_unaligned | Problem::a_straddles);
    if (staging.repack_b) problem.traits &= ~(Problem::b_unaligned | Problem::b_straddles);
    if (staging.pieces > 0 || problem.types.input == Type::i8) problem.layout = static_cast<int>(GemmLayout::tn);
    return problem;
}

bool suits_wgmma(const Problem& problem) {
    return problem.k > 0 && fits_coordinates(problem) &&
           !problem.has(Problem::triangular | Problem::a_tapers | Problem::b_tapers);
}

void plan_dmma(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const int layout = solution.spec.layout;
    if (problem.k == 0 || !fits_coordinates(problem) || (layout != any_layout && layout != problem.layout)) return;
    PipelinedKernel kernel = pipelined_kernel(solution, machine, dmma_costs, Type::f64);
    const double warps = (solution.parameter("threads") - producer_threads) / machine.wave_size;
    kernel.stages = solution.parameter("stages");
    kernel.warps_per_scheduler = warps / 4;
    kernel.widens = size_of(problem.types.input) == (is_complex(problem.types.input) ? 8 : 4);
    if (problem.has(Problem::adds_mirror)) {
        // Each step along k takes two stages.
        kernel.multiply_adds_per_cycle /= 2;
        kernel.element_bytes *= 2;
    }
    const auto plan = [&](const Problem& seen, const Preparation& preparation) {
        constexpr u32 unstaged = Problem::a_unaligned | Problem::b_unaligned | Problem::d_unaligned;
        kernel.hides_epilogue = kernel.stages_d = solution.parameter("staged") != 0 && !seen.has(unstaged);
        plan_pipelined_gemm(seen, machine, kernel, preparation, plans);
    };
    // Threads copy an unaligned operand far more slowly than the copy engine would, so an aligned copy may pay.
    if (problem.has(Problem::a_unaligned | Problem::b_unaligned)) {
        const Staging staging = repacking(problem, static_cast<GemmLayout>(problem.layout));
        if (const auto preparation = prepare(problem, machine, staging)) plan(after(staging, problem), *preparation);
    }
    plan(problem, {.host_microseconds = host_microseconds(machine, 0)});
}

// The items that run at once. Large clusters were measured not to fit two to a unit.
i64 room_for_clusters(const Tiling& tiling) {
    return tiling.shape.cluster() * tiling.shape.blocks_k > 4 ? tiling.units : tiling.slots();
}

// Where each row of A is loaded once, memory is the limit. Lower tiles then fill the last wave, so that all units load.
int height_to_fill_waves(const Problem& problem, const Tiling& tiling) {
    const TileShape& shape = tiling.shape;
    if (problem.batch > 1 || tiling.tiles_n > 1 || !is_a_k_major(static_cast<GemmLayout>(problem.layout)))
        return shape.tile_m;
    const i64 wave = room_for_clusters(tiling) / shape.blocks_k, tiles = round_up(tiling.tiles, wave) * shape.blocks_m;
    const i64 least = max(shape.tile_m - WgmmaShape::slab_rows, 16) + 1;
    return round_up(max(ceil_div(problem.m, tiles), least), WgmmaShape::height_step * shape.blocks_n);
}

// Offers one width and one way to share loads. Where the tiles leave units idle, the shares of a tile may form a
// cluster and add up in each other's ring of stages.
void plan_clusters(const Problem& problem, const Machine& machine, PipelinedKernel kernel, int ring_bytes,
                   const Preparation& preparation, Plans& plans) {
    const auto offer = [&](const Tiling& tiling) {
        plan_pipelined_gemm(problem, machine, kernel, preparation, plans);
        PipelinedKernel lowered = kernel;
        lowered.height = height_to_fill_waves(problem, tiling);
        if (lowered.height < kernel.tile_m) plan_pipelined_gemm(problem, machine, lowered, preparation, plans);
    };
    const Tiling whole(problem, machine, kernel, kernel.occupancy);
    offer(whole);
    if (preparation.in_halves) return;
    constexpr i64 largest_cluster = 8;
    const i64 most_shares =
        std::min({largest_cluster / kernel.cluster(), whole.slots() / whole.tiles, whole.steps / 2});
    for (int shares = 2; shares <= most_shares; ++shares) {
        kernel.blocks_k = shares;
        const Tiling tiling(problem, machine, kernel, kernel.occupancy);
        const bool has_empty_share = ceil_div(tiling.steps, ceil_div(tiling.steps, shares)) < shares;
        if (kernel.received_bytes() <= ring_bytes && !has_empty_share &&
            tiling.tiles * shares <= room_for_clusters(tiling))
            offer(tiling);
    }
}

void plan_wgmma(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const Type input = problem.types.input;
    const bool is_tf32 = input == Type::f32;
    if (!suits_wgmma(problem) || (is_tf32 && !problem.has(Problem::may_use_tf32))) return;
    const GemmLayout used = is_tf32 ? GemmLayout::tn : repacked_layout(static_cast<GemmLayout>(problem.layout), input);
    if (solution.spec.layout != any_layout && solution.spec.layout != static_cast<int>(used)) return;
    const bool threads_copy = solution.parameter("threads_copy") != 0;
    if (threads_copy && (!problem.has(Problem::whole_words) || problem.has(Problem::pointer_array) ||
                         static_cast<int>(used) != problem.layout))
        return;
    const Staging staging = is_tf32 ? splitting(problem, 1) : threads_copy ? Staging{} : repacking(problem, used);
    const auto preparation = prepare(problem, machine, staging);
    if (!preparation) return;
    const Problem seen = after(staging, problem);

    PipelinedKernel kernel = pipelined_kernel(solution, machine, wgmma_costs, input);
    kernel.hides_epilogue = solution.parameter("ping_pong") != 0;
    const int widest = kernel.tile_n, step = is_b_k_major(used) ? WgmmaShape::width_step : WgmmaShape::box_cols / 2;
    const int narrowest = round_up(solution.parameter("least_n"), step),
              ring_bytes = solution.parameter("ring_kib") * 1024;
    kernel.can_pack = size_of(problem.types.output) == 2;
    kernel.teams = kernel.hides_epilogue ? 1 : solution.parameter("threads") / producer_threads - 1;
    for (const auto& [blocks_m, blocks_n] : {std::pair{1, 1}, {2, 1}, {1, 2}, {2, 2}, {1, 4}, {4, 1}}) {
        if (threads_copy && blocks_m * blocks_n > 1) break;
        if (problem.m <= kernel.tile_m * blocks_m / 2 && blocks_m > 1) continue;
        for (int width = narrowest; width <= widest; width += step) {
            if (width % (8 * blocks_m) != 0 || (blocks_n > 1 && problem.n <= width * blocks_n / 2)) continue;
            // A narrower tile would cover n with as many.
            if (width > narrowest &&
                ceil_div(problem.n, (width - step) * blocks_n) == ceil_div(problem.n, width * blocks_n))
                continue;
            kernel.stages = std::min(ring_bytes / ((kernel.tile_m + WgmmaShape::room_for(width, is_b_k_major(used))) *
                                                   kernel.tile_k * size_of(input)),
                                     WgmmaShape::most_stages);
            kernel.tile_n = width;
            kernel.blocks_m = blocks_m;
            kernel.blocks_n = blocks_n;
            kernel.shared_bytes_per_k = kernel.tile_m / 64.0 * (64 + width) * size_of(input);
            if (kernel.hides_epilogue || threads_copy) {
                plan_pipelined_gemm(seen, machine, kernel, *preparation, plans);
            } else {
                plan_clusters(seen, machine, kernel, ring_bytes, *preparation, plans);
            }
        }
    }
}

void plan_split(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    // Under this, native FP32's own error is too small to stay within twice of.
    constexpr i64 least_k = 256;
    if (!suits_wgmma(problem) || !problem.has(Problem::may_split) || problem.k < least_k) return;
    constexpr int pieces = 3, products = 6, stages = 7, side = 128;
    const int parts = is_complex(problem.types.input) ? 2 : 1;
    const Staging staging = splitting(problem, pieces);
    PipelinedKernel kernel(side, side / parts, SplitArgs::chunk / parts);
    kernel.costs = &wgmma_costs;
    kernel.multiply_adds_per_cycle = machine.rate("matrix", Type::bf16) / products;
    kernel.persistent = kernel.hides_epilogue = true;
    kernel.element_bytes = parts * pieces * size_of(Type::bf16);
    kernel.stages = stages;
    kernel.can_gather = false;
    kernel.blocks_m = problem.m > side ? 2 : 1;
    kernel.occupancy = solution.occupancy(machine);
    if (const auto preparation = prepare(problem, machine, staging))
        plan_pipelined_gemm(after(staging, problem), machine, kernel, *preparation, plans);
}

void plan_repack(const Problem& problem, const Solution&, const Machine&, Plans& plans) {
    plans.add({.blocks = problem.m});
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
                        {"threads", 160, 640},
                        {"staged", 0, 1, 0}},
         .plan = plan_dmma,
         .kernels_per_module = 1,
         .needs_hopper = true,
         .uses_tensor_maps = true,
         .adds_mirrors = true},
        {.name = "gemm_wgmma",
         .header = "nvidia/gemm_wgmma.hpp",
         .template_name = "GemmWgmma",
         .types = "hhs hss bbs bss qii sss",
         .parameters = {{"tile_m", 64, 256},
                        {"tile_n", 16, 256},
                        {"least_n", 16, 256},
                        {"tile_k", 32, 512},
                        {"ring_kib", 16, 224},
                        {"staging_kib", 8, 16, 16},
                        {"threads", 256, 512},
                        {"ping_pong", 0, 1, 0},
                        {"threads_copy", 0, 1, 0}},
         .plan = plan_wgmma,
         .kernels_per_module = 1,
         .needs_hopper = true,
         .uses_tensor_maps = true},
        {.name = "gemm_split",
         .header = "nvidia/gemm_split.hpp",
         .template_name = "GemmSplit",
         .types = "sss ccc",
         .parameters = {{"threads", 384, 384, 384}},
         .plan = plan_split,
         .kernels_per_module = 2,
         .needs_hopper = true,
         .uses_tensor_maps = true},
    };
}

const Operation& repack_operation() {
    static const Operation& repack = *new Operation{"repack",
                                                    {},
                                                    {{.name = "repack",
                                                      .header = "nvidia/repack.hpp",
                                                      .template_name = "Repack",
                                                      .types = "hhs qqi sss ddd ccc zzz",
                                                      .parameters = {{"threads", 256, 256, 256}},
                                                      .plan = plan_repack,
                                                      .needs_hopper = true}}};
    return repack;
}

const Operation& split_operation() {
    static const Operation& split = *new Operation{"split",
                                                   {},
                                                   {{.name = "split",
                                                     .header = "nvidia/split.hpp",
                                                     .template_name = "Split",
                                                     .types = "sss ccc",
                                                     .parameters = {{"threads", 256, 256, 256}},
                                                     .plan = plan_repack,
                                                     .needs_hopper = true}}};
    return split;
}

}  // namespace anyblas
