#include "tune/logic_writer.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>

#include "select/logic.hpp"

namespace anyblas::clients {
namespace {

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

void put_size(YAML::Emitter& yaml, const Contest& contest) {
    const Problem& problem = contest.problem;
    const Plan& winner = contest.field.front().candidate.plan;
    yaml << YAML::Flow << YAML::BeginMap;
    put(yaml, "types", to_string(winner.solution->spec.types));
    put(yaml, "layout", std::string(layout_name(*problem.operation, problem.layout)));
    put(yaml, "m", problem.m);
    put(yaml, "n", problem.n);
    put(yaml, "k", problem.k);
    if (problem.batch > 1) put(yaml, "batch", problem.batch);
    if (problem.traits != 0) {
        yaml << "traits" << YAML::BeginSeq;
        for (const std::string_view trait : trait_names(problem.traits)) yaml << std::string(trait);
        yaml << YAML::EndSeq;
    }
    put(yaml, "solution", winner.solution->spec.symbol);
    if (winner.split > 1) put(yaml, "split", winner.split);
    put(yaml, "gflops", fmt::format(fmt::runtime(contest.gflops() >= 1000 ? "{:.0f}" : "{:.3g}"), contest.gflops()));
    yaml << YAML::EndMap;
}

}  // namespace

void write_logic(const std::string& path, const DeviceInfo& device, std::span<const Contest> contests) {
    std::map<std::string, const Solution*> winners;
    std::vector<const Contest*> ordered;
    for (const Contest& contest : contests) {
        const Solution* winner = contest.field.front().candidate.plan.solution;
        winners[winner->spec.symbol] = winner;
        ordered.push_back(&contest);
    }
    std::ranges::sort(ordered, {}, [](const Contest* contest) {
        const Problem& p = contest->problem;
        return std::tuple(p.types.input, p.types.output, p.layout, p.batch, p.m, p.n, p.k, p.traits);
    });

    YAML::Emitter yaml;
    yaml << YAML::Comment("Written by anyblas-tune.") << YAML::BeginMap;
    put(yaml, "format", logic_format);
    yaml << "targets" << YAML::Flow << YAML::BeginSeq << device.isa << YAML::EndSeq;
    yaml << "origin" << YAML::Flow << YAML::BeginMap;
    put(yaml, "kind", "measured");
    put(yaml, "device", device.name);
    put(yaml, "date", today());
    yaml << YAML::EndMap << "solutions" << YAML::BeginMap;
    for (const auto& [symbol, solution] : winners) put_solution(yaml, *solution);
    yaml << YAML::EndMap << "sizes" << YAML::BeginSeq;
    for (const Contest* contest : ordered) put_size(yaml, *contest);
    yaml << YAML::EndSeq << YAML::EndMap;

    const std::string partial = path + ".part";
    std::ofstream stream(partial);
    stream << yaml.c_str() << '\n';
    stream.close();
    if (!stream) throw std::runtime_error(fmt::format("cannot write {}", partial));
    std::filesystem::rename(partial, path);
}

}  // namespace anyblas::clients
