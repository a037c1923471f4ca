#include "select/logic.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "select/operations/level1.hpp"
#include "select/operations/level2.hpp"
#include "select/operations/level3.hpp"

namespace anyblas {
namespace {

constexpr std::pair<std::string_view, u32> traits_by_name[] = {
    {"a_unaligned", Problem::a_unaligned},
    {"b_unaligned", Problem::b_unaligned},
    {"d_unaligned", Problem::d_unaligned},
    {"reads_c", Problem::reads_c},
    {"triangular", Problem::triangular},
    {"irregular", irregular_vectors},
    {"sparse", sparse_vectors},
    {"in_place", matvec_in_place},
    {"contiguous", matvec_contiguous},
    {"contiguous_entries", matvec_contiguous_entries},
    {"inverts", trsm_inverts},
    {"lacks_counters", trsm_lacks_counters},
    {"a_straddles", Problem::a_straddles},
    {"b_straddles", Problem::b_straddles},
    {"pointer_array", Problem::pointer_array},
    {"a_tapers", Problem::a_tapers},
    {"b_tapers", Problem::b_tapers},
    {"may_split", Problem::may_split},
    {"may_use_tf32", Problem::may_use_tf32},
    {"whole_words", Problem::whole_words},
    {"adds_mirror", Problem::adds_mirror},
};

constexpr std::pair<std::string_view, double Machine::*> machine_members[] = {
    {"compute_units", &Machine::compute_units},
    {"wave_size", &Machine::wave_size},
    {"clock_mhz", &Machine::clock_mhz},
    {"memory_gbs", &Machine::memory_gbs},
    {"cache_bytes_per_cycle", &Machine::cache_bytes_per_cycle},
    {"shared_bytes_per_cycle", &Machine::shared_bytes_per_cycle},
    {"shared_bytes_per_unit", &Machine::shared_bytes_per_unit},
    {"registers_per_unit", &Machine::registers_per_unit},
    {"threads_per_unit", &Machine::threads_per_unit},
    {"latency_cycles", &Machine::latency_cycles},
    {"launch_microseconds", &Machine::launch_microseconds},
};

}  // namespace

std::optional<size_t> LogicFile::specificity(std::string_view isa) const {
    std::optional<size_t> longest;
    for (const std::string& pattern : targets) {
        if (fnmatch(pattern.c_str(), std::string(isa).c_str(), 0) != 0) continue;
        longest = std::max(longest.value_or(0), pattern.size());
    }
    return longest;
}

void add_logic(Logic& logic, const Logic& more) {
    for (const auto& [name, value] : more.hardware) logic.hardware[name] = value;
    std::set<std::string> symbols;
    for (const Solution& solution : logic.solutions) symbols.insert(solution.spec.symbol);
    for (const Solution& solution : more.solutions) {
        if (symbols.insert(solution.spec.symbol).second) logic.solutions.push_back(solution);
    }
    logic.sizes.insert(logic.sizes.end(), more.sizes.begin(), more.sizes.end());
    logic.origins.insert(more.origins.begin(), more.origins.end());
}

Logic merge_logic(const std::vector<LogicFile>& files, std::string_view isa) {
    std::multimap<size_t, const Logic*> general_first;
    for (const LogicFile& file : files) {
        if (const auto rank = file.specificity(isa)) general_first.emplace(*rank, &file.logic);
    }
    Logic merged;
    for (const auto& [rank, logic] : general_first) add_logic(merged, *logic);
    return merged;
}

KernelOfOperation find_kernel_template(std::string_view name) {
    for (const Operation* operation : all_operations()) {
        for (const KernelTemplate& kernel : operation->kernels) {
            if (kernel.name == name) return {operation, &kernel};
        }
    }
    return {};
}

std::optional<Types> find_types(const KernelTemplate& kernel, std::string_view letters) {
    return kernel.types.find(letters) != std::string_view::npos ? parse_types(letters) : std::nullopt;
}

std::optional<int> find_layout(const Operation& operation, std::string_view name) {
    if (name == "any") return any_layout;
    const auto found = std::find(operation.layouts.begin(), operation.layouts.end(), name);
    if (found == operation.layouts.end()) return std::nullopt;
    return static_cast<int>(found - operation.layouts.begin());
}

std::string_view layout_name(const Operation& operation, int layout) {
    return layout == any_layout || operation.layouts.empty() ? "any" : operation.layouts.at(layout);
}

std::optional<u32> find_trait(std::string_view name) {
    for (const auto& [known, bit] : traits_by_name) {
        if (known == name) return bit;
    }
    return std::nullopt;
}

std::vector<std::string_view> trait_names(u32 traits) {
    std::vector<std::string_view> names;
    for (const auto& [name, bit] : traits_by_name) {
        if ((traits & bit) != 0) names.push_back(name);
    }
    return names;
}

std::string to_string(const Problem& problem) {
    std::string text = fmt::format("{} {}", problem.operation->name, to_string(problem.types));
    if (!problem.operation->layouts.empty())
        text += fmt::format(" {}", layout_name(*problem.operation, problem.layout));
    text += fmt::format(" m={} n={} k={}", problem.m, problem.n, problem.k);
    if (problem.batch != 1) text += fmt::format(" batch={}", problem.batch);
    for (const std::string_view trait : trait_names(problem.traits)) text += fmt::format(" {}", trait);
    return text;
}

double Machine::* find_machine_member(std::string_view name) {
    for (const auto& [known, member] : machine_members) {
        if (known == name) return member;
    }
    return nullptr;
}

std::vector<ParameterRule> parameter_rules(const KernelTemplate& kernel) {
    std::vector<ParameterRule> rules = kernel.parameters;
    constexpr ParameterRule occupancy{"blocks_per_unit", 1, 32, 1};
    const bool listed =
        std::any_of(rules.begin(), rules.end(), [&](auto& rule) { return rule.name == occupancy.name; });
    if (!kernel.header.empty() && !listed) rules.push_back(occupancy);
    return rules;
}

Solution make_solution(KernelOfOperation of, Types types, int layout, std::vector<Parameter> parameters,
                       std::string file) {
    std::string symbol = fmt::format("{}_{}", of.kernel->name, to_string(types));
    if (layout != any_layout) symbol += fmt::format("_{}", layout_name(*of.operation, layout));
    for (const Parameter& parameter : parameters) symbol += fmt::format("_{}", parameter.value);
    return {.operation = of.operation,
            .kernel = of.kernel,
            .spec = {std::move(symbol), std::string(of.kernel->header), std::string(of.kernel->template_name), types,
                     layout, std::move(parameters)},
            .file = std::move(file)};
}

}  // namespace anyblas
