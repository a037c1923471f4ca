#include "select/ranking.hpp"

#include <algorithm>
#include <cmath>

namespace anyblas {
namespace {

std::optional<Candidate> first_of(const std::vector<Candidate>& ranked) {
    return ranked.empty() ? std::nullopt : std::optional(ranked.front());
}

}  // namespace

double log_ratio(double a, double b) { return a == b ? 0 : std::abs(std::log2(std::max(a, 0.5) / std::max(b, 0.5))); }

bool serves(Types solution, Types problem) {
    return solution == problem ||
           (problem.compute == Type::f16 && solution == Types{problem.input, problem.output, Type::f32});
}

// Specific logic comes last. Its solutions tend to win, and so spare the others most of their planning.
Ranking::Ranking(std::span<const Solution> solutions, const Machine& machine)
    : solutions_(solutions), machine_(machine) {
    for (size_t position = solutions.size(); position-- > 0;)
        groups_[{solutions[position].operation, solutions[position].spec.types.input}].push_back(&solutions[position]);
}

std::span<const Solution* const> Ranking::solutions_for(const Operation* operation, Type input) const {
    const auto found = groups_.find({operation, input});
    return found != groups_.end() ? std::span(found->second) : std::span<const Solution* const>();
}

void Ranking::offer(const Solution& solution, const Problem& problem, Plans& plans) const {
    const int layout = solution.spec.layout;
    if (!serves(solution.spec.types, problem.types)) return;
    if (layout != any_layout && layout != problem.layout && !solution.kernel->uses_tensor_maps) return;
    if (problem.has(Problem::adds_mirror) && !solution.kernel->adds_mirrors) return;
    plans.begin(solution, &solution - solutions_.data());
    solution.kernel->plan(problem, solution, machine_, plans);
}

std::vector<Candidate> Ranking::offer_all(const Problem& problem, Plans plans) const {
    for (const Solution* solution : solutions_for(problem.operation, problem.types.input))
        offer(*solution, problem, plans);
    return std::move(plans).ranked();
}

std::vector<Candidate> Ranking::candidates(const Problem& problem) const {
    return offer_all(problem, Plans::fastest_of_each_split(problem));
}

std::optional<Candidate> Ranking::fastest(const Problem& problem, double ceiling) const {
    return first_of(offer_all(problem, Plans::fastest(problem, ceiling)));
}

std::optional<Candidate> Ranking::nearest_to_winner(const SizeEntry& entry, const Problem& problem) const {
    std::vector<std::pair<double, const Solution*>> by_gap;
    for (const Solution* solution : solutions_for(problem.operation, problem.types.input)) {
        if (solution->kernel->name != entry.kernel) continue;
        double gap = 0;
        for (const auto& [name, value] : entry.parameters) gap += log_ratio(solution->parameter(name), value);
        by_gap.emplace_back(gap, solution);
    }
    std::ranges::sort(by_gap);
    for (auto next = by_gap.begin(); next != by_gap.end();) {
        Plans plans = Plans::fastest_of_nearest_split(problem, entry.split);
        for (const double gap = next->first; next != by_gap.end() && next->first == gap; ++next)
            offer(*next->second, problem, plans);
        if (const auto nearest = first_of(std::move(plans).ranked())) return nearest;
    }
    return std::nullopt;
}

}  // namespace anyblas
