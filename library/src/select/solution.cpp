#include "select/solution.hpp"

#include <algorithm>
#include <cmath>

namespace anyblas {

double Machine::rate(std::string_view instructions, Type type) const {
    const char letter = to_string(Types::all(real_type(type)))[0];
    for (const auto& [kind, suffix] : {std::pair(instructions, letter), {"vector", letter}, {"vector", 's'}}) {
        for (const auto& [name, value] : rates) {
            if (name.size() == kind.size() + 2 && name.back() == suffix && name.starts_with(kind)) return value;
        }
    }
    return 1;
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
