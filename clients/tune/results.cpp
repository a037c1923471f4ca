#include "tune/results.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <ctime>

#include "runtime/files.hpp"
#include "select/ranking.hpp"

namespace anyblas::clients {
namespace {

constexpr std::string_view signature = "Written by anyblas-tune.";

std::string today() {
    const std::time_t now = std::time(nullptr);
    char date[16] = {};
    std::strftime(date, sizeof date, "%F", std::gmtime(&now));
    return date;
}

template <class Value>
void put(YAML::Emitter& yaml, std::string_view key, const Value& value) {
    yaml << std::string(key) << value;
}

void put_solution(YAML::Emitter& yaml, const Solution& solution) {
    yaml << solution.spec.symbol << YAML::Flow << YAML::BeginMap;
    put(yaml, "kernel", std::string(solution.kernel->name));
    put(yaml, "types", to_string(solution.spec.types));
    put(yaml, "layouts", std::string(layout_name(*solution.operation, solution.spec.layout)));
    for (const auto& [name, value] : solution.spec.parameters) put(yaml, name, value);
    yaml << YAML::EndMap;
}

void put_size(YAML::Emitter& yaml, const Result& result) {
    const Problem& problem = result.problem;
    yaml << YAML::Flow << YAML::BeginMap;
    put(yaml, "types", to_string(problem.types));
    if (!problem.operation->layouts.empty())
        put(yaml, "layout", std::string(layout_name(*problem.operation, problem.layout)));
    for (const auto& [name, size] :
         {std::pair("m", problem.m), {"n", problem.n}, {"k", problem.k}, {"batch", problem.batch}}) {
        if (size > 1) put(yaml, name, size);
    }
    if (problem.traits != 0) {
        yaml << "traits" << YAML::BeginSeq;
        for (const std::string_view trait : trait_names(problem.traits)) yaml << std::string(trait);
        yaml << YAML::EndSeq;
    }
    put(yaml, "solution", result.solution.spec.symbol);
    if (result.split > 1) put(yaml, "split", result.split);
    if (is_amount(result.gflops)) {
        put(yaml, "gflops", fmt::format(fmt::runtime(result.gflops >= 100 ? "{:.0f}" : "{:.3g}"), result.gflops));
    }
    yaml << YAML::EndMap;
}

// A size names a kernel and its parameters. Of the solutions that have those, this one was built for its problem.
const Solution* solution_of(const SizeEntry& size, std::span<const Solution> solutions) {
    const Solution* found = nullptr;
    for (const Solution& solution : solutions) {
        if (solution.kernel->name != size.kernel || solution.spec.parameters != size.parameters) continue;
        if (serves(solution.spec.types, size.problem.types) &&
            (!found || solution.spec.layout == size.problem.layout)) {
            found = &solution;
        }
    }
    return found;
}

}  // namespace

void Results::resume(const std::string& path) {
    const auto refuse = [&](const std::string& cause) {
        throw std::runtime_error(fmt::format("{} exists, but {}; remove it, or name another file", path, cause));
    };
    const std::string text = read_file(path);
    if (text.empty()) return;
    if (text.substr(0, text.find('\n')).find(signature) == text.npos) refuse("anyblas-tune did not write it");
    const LogicFile file = read_logic(path, path, Outdated::keep);
    const std::string& origin = file.logic.origins.at(path);
    if (!file.specificity(device_.isa) || !origin.starts_with(fmt::format("measured on {}, ", device_.name))) {
        refuse("it is for another device");
    }
    if (!file.outdated.empty()) refuse(fmt::format("it is from another release ({})", file.outdated));
    if (!file.logic.hardware.empty()) refuse("its hardware figures would be lost");
    for (const SizeEntry& size : file.logic.sizes) {
        if (const Solution* solution = solution_of(size, file.logic.solutions)) {
            add({size.problem, *solution, size.split, size.gflops});
        }
    }
}

// A file can give a size only types that its winner's kernel has, and f16 sums may be served by f32 ones.
void Results::add(Result result) {
    if (!find_types(*result.solution.kernel, to_string(result.problem.types))) {
        result.problem.types = result.solution.spec.types;
    }
    const std::string name = to_string(result.problem);
    results_.insert_or_assign(name, std::move(result));
}

const Result* Results::find(const Problem& problem) const {
    Problem widened = problem;
    if (problem.types.compute == Type::f16) widened.types.compute = Type::f32;
    auto found = results_.find(to_string(problem));
    if (found == results_.end()) found = results_.find(to_string(widened));
    return found == results_.end() ? nullptr : &found->second;
}

std::string Results::logic_text() const {
    std::map<std::string, const Solution*> winners;
    std::vector<const Result*> ordered;
    for (const auto& [name, result] : results_) {
        winners[result.solution.spec.symbol] = &result.solution;
        ordered.push_back(&result);
    }
    std::ranges::sort(ordered, {}, [](const Result* result) {
        const Problem& p = result->problem;
        return std::tuple(p.operation->name, p.types.input, p.types.output, p.layout, p.batch, p.m, p.n, p.k, p.traits);
    });

    YAML::Emitter yaml;
    yaml << YAML::Comment(std::string(signature)) << YAML::BeginMap;
    put(yaml, "format", logic_format);
    yaml << "targets" << YAML::Flow << YAML::BeginSeq << device_.isa << YAML::EndSeq;
    yaml << "origin" << YAML::Flow << YAML::BeginMap;
    put(yaml, "kind", "measured");
    put(yaml, "device", device_.name);
    put(yaml, "date", today());
    yaml << YAML::EndMap << "solutions" << YAML::BeginMap;
    for (const auto& [symbol, solution] : winners) put_solution(yaml, *solution);
    yaml << YAML::EndMap << "sizes" << YAML::BeginSeq;
    for (const Result* result : ordered) put_size(yaml, *result);
    yaml << YAML::EndSeq << YAML::EndMap;
    return std::string(yaml.c_str()) + '\n';
}

}  // namespace anyblas::clients
