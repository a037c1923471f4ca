#include "simulator/targets.hpp"

#include <fnmatch.h>

#include <string>
#include <utility>

#include "runtime/error.hpp"

namespace anyblas::simulator {

Target find_target(const char* isa) {
    // The first match counts.
    static constexpr std::pair<const char*, Target> targets[] = {
        {"gfx8??", {.wave_size = 64, .packed_f16 = false}},
        {"gfx906", {.wave_size = 64, .dot = true}},
        {"gfx908", {.wave_size = 64, .dot = true, .mfma = 1}},
        {"gfx90a", {.wave_size = 64, .dot = true, .mfma = 2}},
        {"gfx94?", {.wave_size = 64, .dot = true, .mfma = 3}},
        {"gfx950", {.wave_size = 64, .shared_bytes = 160 << 10, .dot = true, .mfma = 4}},
        {"gfx9??", {.wave_size = 64}},
        {"gfx101[12]", {.dot = true}},
        {"gfx103?", {.dot = true}},
        {"gfx11??", {.dot = true, .wmma = 11}},
        {"gfx120?", {.dot = true, .wmma = 12}},
        {"gfx[1-9]???", {}},
        {"sm_[5-8]?", {.shared_bytes = 48 << 10}},
    };
    for (const auto& [pattern, target] : targets) {
        if (fnmatch(pattern, isa, 0) == 0) return target;
    }
    throw Error(Failure::bad_device,
                std::string("the simulator has no target '") + isa + "'; name one such as sim:gfx1010 or sim:sm_80");
}

}  // namespace anyblas::simulator
