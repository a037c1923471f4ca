#include "tune/new_tiles.hpp"

#include <algorithm>

#include "select/logic.hpp"

namespace anyblas::clients {
namespace {

// One parameter doubles and another follows it, or the reverse. The threads of a block must still cover its tile.
struct Move {
    std::string_view leader, follower;
    bool is_opposite = false;
};

constexpr Move moves[] = {
    {"tile_m", "thread_m"},
    {"tile_n", "thread_n"},
    {"tile_m", "wave_m"},
    {"tile_n", "wave_n"},
    {"tile_m", "threads"},
    {"tile_n", "threads"},
    {"tile_m", "tile_n", true},
    {"thread_m", "threads", true},
    {"thread_n", "threads", true},
    {"wave_m", "threads", true},
    {"wave_n", "threads", true},
    {"tile_k"},
    {"unroll"},
    {"shared_kib"},
    {"accesses"},
    {"block_k"},
    {"a_block_kib"},
    {"b_block_kib"},
};

// Null if the template has no such parameter.
int* value_of(std::vector<Parameter>& parameters, std::string_view name) {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    return found == parameters.end() ? nullptr : &found->value;
}

bool scale(std::vector<Parameter>& parameters, std::string_view name, bool doubles) {
    int* value = value_of(parameters, name);
    if (!value || (!doubles && *value % 2 != 0)) return false;
    *value = doubles ? *value * 2 : *value / 2;
    return true;
}

bool is_in_range(const KernelTemplate& kernel, std::vector<Parameter> parameters) {
    constexpr int widest_wave = 64;
    const int* threads = value_of(parameters, "threads");
    return (!threads || *threads % widest_wave == 0) &&
           std::ranges::all_of(parameter_rules(kernel), [&](const ParameterRule& rule) {
               const int value = *value_of(parameters, rule.name);
               return value >= rule.low && value <= rule.high;
           });
}

}  // namespace

std::vector<Solution> neighbours_of(const Solution& solution) {
    // Hopper's kernels hand registers from some warps to others. A wrong budget would not fail, but hang the card.
    if (solution.kernel->needs_hopper) return {};
    std::vector<Solution> found;
    const auto offer = [&](const std::vector<Parameter>& parameters) {
        if (!is_in_range(*solution.kernel, parameters)) return;
        found.push_back(make_solution({solution.operation, solution.kernel}, solution.spec.types, solution.spec.layout,
                                      parameters, "anyblas-tune"));
    };
    for (const bool grows : {true, false}) {
        for (const Move& move : moves) {
            std::vector<Parameter> parameters = solution.spec.parameters;
            if (!scale(parameters, move.leader, grows)) continue;
            if (move.follower.empty() || scale(parameters, move.follower, grows != move.is_opposite)) offer(parameters);
        }
        std::vector<Parameter> parameters = solution.spec.parameters;
        if (int* blocks = value_of(parameters, "blocks_per_unit")) {
            *blocks += grows ? 1 : -1;
            offer(parameters);
        }
    }
    return found;
}

}  // namespace anyblas::clients
