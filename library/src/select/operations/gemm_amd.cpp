#include "select/operations/gemm_amd.hpp"

#include "select/operations/gemm_tiled.hpp"

namespace anyblas {
namespace {

void plan_matrix(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const Type input = solution.spec.types.input;
    const int wave_m = solution.parameter("wave_m"), wave_n = solution.parameter("wave_n");
    TiledKernel kernel(solution);
    kernel.multiply_adds_per_cycle = machine.rate("matrix", input);
    // Each wave reads its own rows and columns, after the block has written the tile's.
    const int waves = kernel.tile_m / wave_m * (kernel.tile_n / wave_n);
    kernel.shared_bytes_per_k = (waves * (wave_m + wave_n) + kernel.tile_m + kernel.tile_n) * size_of(input);
    kernel.contention = 0.3;
    plan_tiled_gemm(problem, solution, machine, kernel, plans);
}

void plan_packed(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const Types types = solution.spec.types;
    TiledKernel kernel(solution);
    kernel.multiply_adds_per_cycle = machine.rate("dot", types.input);
    if (types.compute == Type::f16) {
        // After each tile's tile_k / 2 instructions, three more move a pair of sums into f32.
        kernel.multiply_adds_per_cycle = machine.rate("packed", Type::f16) * kernel.tile_k / (kernel.tile_k + 2 * 3);
    }
    kernel.use_thread_tiles(solution, types.input);
    plan_tiled_gemm(problem, solution, machine, kernel, plans);
}

}  // namespace

std::vector<KernelTemplate> amd_gemm_kernels() {
    constexpr ParameterRule tile_m{"tile_m", 8, 256}, tile_n{"tile_n", 8, 256}, tile_k{"tile_k", 4, 256};
    constexpr ParameterRule threads{"threads", 32, 1024};
    return {{.name = "gemm_matrix",
             .header = "amd/gemm_matrix.hpp",
             .template_name = "GemmMatrix",
             .types = "hhs hss bbs bss qii sss ddd ccc zzz",
             .parameters = {tile_m, tile_n, tile_k, {"wave_m", 16, 128}, {"wave_n", 16, 128}, threads},
             .plan = plan_matrix},
            {.name = "gemm_packed",
             .header = "amd/gemm_packed.hpp",
             .template_name = "GemmPacked",
             .types = "hhh hhs hss qii",
             .parameters =
                 {tile_m, tile_n, tile_k, {"thread_m", 1, 16}, {"thread_n", 1, 16}, threads, {"unroll", 1, 32, 2}},
             .plan = plan_packed}};
}

}  // namespace anyblas
