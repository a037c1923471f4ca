#include "select/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace anyblas {
namespace {

constexpr double too_far = std::numeric_limits<double>::infinity();

double log_ratio(double a, double b) { return std::abs(std::log2(std::max(a, 0.5) / std::max(b, 0.5))); }

// Types of one width and kind run at one speed, so f16's measurements serve bf16.
bool runs_alike(Type a, Type b) { return size_of(a) == size_of(b) && is_complex(a) == is_complex(b); }

// 0 for the very same problem; roughly, the doublings between the two.
double distance(const Problem& a, const Problem& b) {
    constexpr double farthest_size = 0.75, other_types = 0.01, other_layout = 0.3, other_details = 0.3;
    constexpr u32 details =
        Problem::reads_c | Problem::d_unaligned | Problem::a_straddles | Problem::b_straddles | Problem::pointer_array;
    const u32 other_traits = a.traits ^ b.traits;
    if (a.operation != b.operation || (other_traits & ~details) != 0) return too_far;
    // GEMM's layouts are one job; those of the other operations are different ones, such as copy and axpy.
    if (a.layout != b.layout && a.operation->name != "gemm") return too_far;
    if (!runs_alike(a.types.input, b.types.input) || !runs_alike(a.types.output, b.types.output)) return too_far;
    double sum = (a.types != b.types ? other_types : 0) + (a.layout != b.layout ? other_layout : 0) +
                 (other_traits != 0 ? other_details : 0);
    for (const auto size : {&Problem::m, &Problem::n, &Problem::k, &Problem::batch}) {
        const double doublings = log_ratio(a.*size, b.*size);
        if (doublings > farthest_size) return too_far;
        sum += doublings;
    }
    return sum;
}

// The entry's winner or, if it no longer exists or does not fit, the most similar plan of the same kernel template.
const Candidate* nearest_to_winner(const SizeEntry& entry, const std::vector<Candidate>& ranked) {
    const Candidate* nearest = nullptr;
    std::pair<double, double> least{too_far, too_far};
    for (const Candidate& candidate : ranked) {
        const Solution& solution = *candidate.plan.solution;
        if (solution.kernel->name != entry.kernel) continue;
        std::pair<double, double> gap{0, log_ratio(candidate.plan.split, entry.split)};
        for (const auto& [name, value] : entry.parameters) gap.first += log_ratio(solution.parameter(name), value);
        if (gap < least) {
            least = gap;
            nearest = &candidate;
        }
    }
    return nearest;
}

// How much slower than its own favourite the cost model thinks a candidate is.
double regret(const Candidate& candidate, const std::vector<Candidate>& ranked) {
    return candidate.plan.microseconds / ranked.front().plan.microseconds;
}

}  // namespace

bool serves(Types solution, Types problem) {
    return solution == problem ||
           (problem.compute == Type::f16 && solution == Types{problem.input, problem.output, Type::f32});
}

std::vector<Candidate> Ranking::candidates(const Problem& problem) const {
    std::vector<Candidate> ranked;
    std::vector<Plan> plans;
    for (size_t position = 0; position < solutions_.size(); ++position) {
        const Solution& solution = solutions_[position];
        if (solution.operation != problem.operation || !serves(solution.spec.types, problem.types)) continue;
        const int layout = solution.spec.layout;
        if (layout != any_layout && layout != problem.layout && !solution.kernel->uses_tensor_maps) continue;
        plans.clear();
        solution.kernel->plan(problem, solution, machine_, plans);
        for (Plan& plan : plans) {
            plan.solution = &solution;
            if (plan.scratch_bytes <= problem.scratch_limit)
                ranked.push_back({plan, candidate_index(position, plan.split)});
        }
    }
    // Ties go to the later solution, which comes from the more specific logic.
    std::sort(ranked.begin(), ranked.end(), [](const Candidate& a, const Candidate& b) {
        return std::pair(a.plan.microseconds, b.index) < std::pair(b.plan.microseconds, a.index);
    });
    return ranked;
}

std::optional<Ranking::Measured> Ranking::measured(const Problem& problem, const std::vector<Candidate>& ranked,
                                                   std::span<const SizeEntry> sizes) const {
    const SizeEntry* entry = nullptr;
    double least = too_far;
    for (const SizeEntry& size : sizes) {
        if (const double gap = distance(problem, size.problem); gap < least) {
            least = gap;
            entry = &size;
        }
    }
    const Candidate* winner = entry != nullptr ? nearest_to_winner(*entry, ranked) : nullptr;
    if (winner == nullptr) return std::nullopt;
    if (least == 0) return Measured{*winner, entry, true};

    // A slightly larger size can start another wave of tiles. The model sees such cliffs, so the entry holds as long
    // as the model thinks no worse of its winner here than where it was measured.
    constexpr double tolerance = 1.02;
    Problem there = entry->problem;
    there.scratch_limit = problem.scratch_limit;
    const std::vector<Candidate> ranked_there = candidates(there);
    const Candidate* winner_there = nearest_to_winner(*entry, ranked_there);
    if (winner_there == nullptr || regret(*winner, ranked) > tolerance * regret(*winner_there, ranked_there)) {
        return std::nullopt;
    }
    return Measured{*winner, entry, false};
}

}  // namespace anyblas
