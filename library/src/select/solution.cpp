#include "select/solution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace anyblas {

double Machine::rate(std::string_view instructions, Type type) const {
    const char letter = to_string(Types::all(real_type(type)))[0];
    for (const std::string& name : {fmt::format("{}_{}", instructions, letter), fmt::format("vector_{}", letter)}) {
        if (const auto found = rates.find(name); found != rates.end()) return found->second;
    }
    const auto single = rates.find("vector_s");
    return single != rates.end() ? single->second : 1;
}

int Solution::occupancy(const Machine& machine) const {
    if (spec.header.empty()) return 1;
    constexpr int register_granule = 8, most_blocks = 32;
    const double threads = parameter("threads");
    double blocks = machine.threads_per_unit / threads;
    if (resources.registers == 0) {
        blocks = std::min<double>(blocks, std::max(2, parameter("blocks_per_unit")));
    } else {
        blocks =
            std::min(blocks, machine.registers_per_unit / (round_up(resources.registers, register_granule) * threads));
    }
    if (resources.shared_bytes > 0) blocks = std::min(blocks, machine.shared_bytes_per_unit / resources.shared_bytes);
    return std::clamp(static_cast<int>(blocks), 1, most_blocks);
}

}  // namespace anyblas
