#include "tune/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/check.hpp"
#include "common/timing.hpp"
#include "common/workload.hpp"
#include "select/logic.hpp"

namespace anyblas::clients {
namespace {

// gemm_ex serves every type, and is the function that takes a solution index.
Case case_of(const Problem& problem) {
    const auto layout = static_cast<GemmLayout>(problem.layout);
    const bool transposes_a = is_a_k_major(layout), transposes_b = !is_b_k_major(layout);
    const auto name = [](Type type) { return type_name(datatype(type)); };
    std::string line = fmt::format(
        "-f gemm_strided_batched_ex --transposeA {} --transposeB {} -m {} -n {} -k {} --batch_count {} --beta {} "
        "--compute_type {}",
        transposes_a ? 'T' : 'N', transposes_b ? 'T' : 'N', problem.m, problem.n, problem.k, problem.batch,
        problem.has(Problem::reads_c) ? 1 : 0, name(problem.types.compute));
    const auto add_matrix = [&](char letter, Type type, i64 rows, i64 cols, u32 unaligned) {
        const i64 ld = problem.has(unaligned) ? rows | 1 : round_up(rows, 16 / size_of(type));
        line += fmt::format(" --{0}_type {1} --ld{0} {2} --stride_{0} {3}", letter, name(type), ld, ld * cols);
    };
    const auto [input, output, compute] = problem.types;
    add_matrix('a', input, transposes_a ? problem.k : problem.m, transposes_a ? problem.m : problem.k,
               Problem::a_unaligned);
    add_matrix('b', input, transposes_b ? problem.n : problem.k, transposes_b ? problem.k : problem.n,
               Problem::b_unaligned);
    for (const char letter : {'c', 'd'}) add_matrix(letter, output, problem.m, problem.n, Problem::d_unaligned);
    return parse_case(line);
}

bool can_be_stated(const Problem& problem) {
    const bool widens = size_of(problem.types.input) >= 4 && problem.types != Types::all(problem.types.input);
    return problem.k > 0 && !problem.has(Problem::triangular) && !widens;
}

// The cost model is trusted to rule out only what it finds far behind. Its favourite comes first.
std::vector<Timed> entrants(const Decision& decision) {
    constexpr double hopeless = 3;
    constexpr int splits_each = 4;
    const double best = decision.candidates.front().plan.microseconds;
    std::map<const Solution*, int> entered;
    std::vector<Timed> field;
    for (const Candidate& candidate : decision.candidates) {
        const bool has_a_chance =
            candidate.plan.microseconds <= hopeless * best && ++entered[candidate.plan.solution] <= splits_each;
        if (has_a_chance || candidate.index == decision.chosen.index) field.push_back({candidate});
    }
    return field;
}

void force(Call& call, const Timed& entrant) {
    call.algo = rocblas_gemm_algo_solution_index;
    call.solution_index = entrant.candidate.index;
}

}  // namespace

double Contest::gflops() const {
    const double flops =
        (is_complex(problem.types.input) ? 8.0 : 2.0) * problem.m * problem.n * problem.k * problem.batch;
    return flops / field.front().microseconds / 1e3;
}

std::optional<Contest> hold_contest(Session& session, const Problem& problem, double longest_microseconds) {
    if (!can_be_stated(problem)) return std::nullopt;
    const Case test = case_of(problem);
    const Decision decision = decide(session, test).at(0);
    if (decision.candidates.front().plan.microseconds > longest_microseconds) return std::nullopt;

    // A CPU's caches are usually warm with the operands; a GPU's are not.
    Operands operands(session, test, Placement::periodic, session.is_gpu() ? cold_cache_bytes : 0);
    const Caller library = library_caller(operands);
    const auto caller_of = [&](const Timed& entrant) -> Caller {
        return [&, entrant](size_t copy) {
            force(operands.calls()[copy], entrant);
            library(copy);
        };
    };
    Stopwatch stopwatch(operands);
    std::vector<Timed> field = entrants(decision);
    constexpr double heat_microseconds = 600;
    for (Timed& entrant : field) {
        const Caller caller = caller_of(entrant);
        caller(0);  // loads the kernel
        const double first = stopwatch.time(caller, 1);
        entrant.microseconds =
            first > heat_microseconds ? first : stopwatch.time(caller, 1 + heat_microseconds / std::max(first, 5.0));
    }

    // The leaders meet today's choices again, in turns, so that a change of clock cannot favour one.
    const auto by_time = [](const Timed& a, const Timed& b) { return a.microseconds < b.microseconds; };
    std::ranges::sort(field, by_time);
    const int chosen = decision.chosen.index, modelled = decision.candidates.front().index;
    constexpr double close = 1.08;
    constexpr size_t leaders = 3;
    std::vector<Timed*> finalists;
    std::vector<Caller> callers;
    for (Timed& entrant : field) {
        const bool leads = finalists.size() < leaders && entrant.microseconds <= close * field.front().microseconds;
        if (!leads && entrant.candidate.index != chosen && entrant.candidate.index != modelled) continue;
        finalists.push_back(&entrant);
        callers.push_back(caller_of(entrant));
    }
    // A GPU reaches its power limit only after some milliseconds, and then the kernel that draws less power wins.
    const double final_microseconds = session.is_gpu() && field.front().microseconds > 40 ? 15e3 : 2e3;
    const std::vector<double> times = stopwatch.race(callers, final_microseconds, 4);
    // Heats are too short to warm the chip, so their times are scaled to the final's.
    const double slowdown = std::max(1.0, times.front() / field.front().microseconds);
    for (Timed& entrant : field) entrant.microseconds *= slowdown;
    Contest contest{decision.problem};
    for (size_t i = 0; i < finalists.size(); ++i) {
        finalists[i]->microseconds = times[i];
        if (finalists[i]->candidate.index == chosen) contest.chosen_microseconds = times[i];
        if (finalists[i]->candidate.index == modelled) contest.modelled_microseconds = times[i];
    }
    std::ranges::sort(field, by_time);

    force(operands.calls().front(), field.front());
    if (const Verdict verdict = run_and_check(operands); !verdict.is_right()) {
        throw std::runtime_error(fmt::format("{} gave a wrong result for {}: {}",
                                             field.front().candidate.plan.solution->spec.symbol,
                                             to_string(decision.problem), verdict.failure));
    }
    contest.field = std::move(field);
    return contest;
}

}  // namespace anyblas::clients
