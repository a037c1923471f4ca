// Preloaded into a client, this gives the stand-in HIP runtime one gfx1030, whose kernels the simulator carries out.
// A kernel of the catalog takes 2 ms and a new one 1 ms. Those whose name holds $STAND_IN_BROKEN do nothing, at once.
#include <rocblas/rocblas.h>

#include <cstdlib>

#include "amd/stand_in.hpp"
#include "api/private.hpp"
#include "simulator/device.hpp"

namespace anyblas {
namespace {

void run(const stand_in::Gpu& gpu, const std::string& symbol, unsigned blocks, unsigned threads, const void* args) {
    const char* broken = std::getenv("STAND_IN_BROKEN");
    if (broken && symbol.find(broken) != symbol.npos) return;
    static rocblas_handle handle = nullptr;
    if (!handle) rocblas_create_handle(&handle);
    std::string origin;
    std::span<const Solution> solutions;
    anyblas_private_catalog(handle, &origin, &solutions);
    Device& simulator = *anyblas_private_simulator(gpu.isa.c_str());
    for (const Solution& solution : solutions) {
        if (solution.spec.symbol != symbol) continue;
        simulator.launch(simulator.build(solution.spec), {blocks, threads}, args, {});
        if (solution.file != "anyblas-tune") stand_in::machine().gpus[0].launched.push_back(symbol);
    }
}

[[gnu::constructor]] void plug_in() {
    stand_in::Machine& machine = stand_in::machine();
    machine.version = 60'100'000;
    machine.gpus = {{"gfx1030"}};
    machine.run = run;
}

}  // namespace
}  // namespace anyblas
