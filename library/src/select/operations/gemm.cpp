#include "select/operations/gemm.hpp"

#include "select/operations/gemm_amd.hpp"
#include "select/operations/gemm_hopper.hpp"
#include "select/operations/gemm_host.hpp"
#include "select/operations/gemm_resident.hpp"
#include "select/operations/gemm_small.hpp"
#include "select/operations/gemm_tiled.hpp"
#include "select/operations/gemm_warp.hpp"

namespace anyblas {
namespace {

void plan_vector(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const Type compute = solution.spec.types.compute;
    TiledKernel kernel(solution);
    kernel.multiply_adds_per_cycle = machine.rate("vector", compute);
    kernel.use_thread_tiles(solution, compute);
    plan_tiled_gemm(problem, solution, machine, kernel, plans);
}

Operation make_gemm_operation() {
    Operation gemm{"gemm", {"NN", "NT", "TN", "TT"}};
    gemm.kernels.push_back({.name = "gemm_vector",
                            .header = "generic/gemm_vector.hpp",
                            .template_name = "GemmVector",
                            .types = "hhs hss bbs bss sss ddd ccc zzz qii ssd sdd ccz czz",
                            .parameters = {{"tile_m", 1, 512},
                                           {"tile_n", 1, 512},
                                           {"tile_k", 1, 256},
                                           {"thread_m", 1, 16},
                                           {"thread_n", 1, 16},
                                           {"threads", 32, 1024},
                                           {"unroll", 1, 64, 4}},
                            .plan = plan_vector});
    for (const auto more : {small_gemm_kernels, amd_gemm_kernels, hopper_gemm_kernels, warp_gemm_kernels,
                            resident_gemm_kernels, host_gemm_kernels}) {
        for (const KernelTemplate& kernel : more()) gemm.kernels.push_back(kernel);
    }
    return gemm;
}

}  // namespace

const Operation& gemm_operation() {
    static const Operation& gemm = *new Operation(make_gemm_operation());
    return gemm;
}

}  // namespace anyblas
