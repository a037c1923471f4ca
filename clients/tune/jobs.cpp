#include "tune/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/timing.hpp"
#include "select/logic.hpp"

namespace anyblas::clients {
namespace {

// A choice that makes up less of a call than this would be decided by noise.
constexpr double least_share_of_call = 0.1;

bool is_worth_a_contest(const Decision& decision, const JobFilter& filter) {
    const Problem& problem = decision.problem;
    const bool is_empty = std::min({problem.m, problem.n, problem.k, problem.batch}) < 1;
    return !is_empty && (decision.candidates.size() > 1 || is_gemm(problem)) &&
           is_listed(problem.operation->name, filter.operations);
}

double modelled_microseconds(std::span<const Decision> decisions, const Problem* only = nullptr) {
    double sum = 0;
    for (const Decision& decision : decisions) {
        if (!only || decision.problem == *only) sum += decision.chosen.plan.microseconds;
    }
    return sum;
}

// A product inside another routine is timed more sharply alone, where gemm_ex can pose the very same problem.
std::optional<Job> pose_alone(Session& session, Problem problem, const RunOptions& run) {
    const bool widens = size_of(problem.types.input) >= 4 && problem.types != Types::all(problem.types.input);
    if (!is_gemm(problem) || widens || problem.has(Problem::triangular)) return std::nullopt;
    if (std::max({problem.m, problem.n, problem.k, problem.batch}) >= i64{1} << 30) return std::nullopt;
    for (const i64 ld_bytes : {128, 16}) {
        const Case alone = gemm_case(problem, ld_bytes);
        const Problem posed = decide(session, alone, run).at(0).problem;
        problem.scratch_limit = posed.scratch_limit;  // the routine may have held some
        if (posed == problem) return Job{posed, alone, run};
    }
    return std::nullopt;
}

// Nothing if the problem cannot be timed through this call.
std::optional<Job> job_of(Session& session, const WorkloadCall& call, std::span<const Decision> decisions,
                          const Problem& problem) {
    Job job{problem, call.test, call.run};
    job.test.call.algo = job.test.call.solution_index = 0;
    // A repack belongs to its product.
    job.is_whole_call = decisions.size() == 1 || (std::string_view(call.test.function->routine) == "gemm" &&
                                                  problem == decisions.front().problem);
    if (job.is_whole_call) return job;
    if (std::optional<Job> alone = pose_alone(session, problem, call.run)) return alone;
    if (modelled_microseconds(decisions, &problem) < least_share_of_call * modelled_microseconds(decisions)) {
        return std::nullopt;
    }
    return job;
}

}  // namespace

bool is_gemm(const Problem& problem) { return problem.operation->name == "gemm"; }

std::vector<Job> find_jobs(Session& session, std::span<const WorkloadCall> calls, const JobFilter& filter) {
    std::vector<Job> jobs;
    std::map<std::string, size_t> positions;
    for (const WorkloadCall& call : calls) {
        const std::vector<Decision> decisions = decide_if_legal(session, call, true);
        if (modelled_microseconds(decisions) > filter.longest_microseconds) continue;
        if (Model(call.test).bytes() > filter.most_bytes) continue;
        for (const Decision& decision : decisions) {
            if (!is_worth_a_contest(decision, filter)) continue;
            const std::string name = to_string(decision.problem);
            if (!positions.contains(name)) {
                const std::optional<Job> job = job_of(session, call, decisions, decision.problem);
                if (!job) continue;
                positions[name] = jobs.size();
                jobs.push_back(*job);
            }
            jobs[positions[name]].weight += static_cast<double>(call.count) * decision.chosen.plan.microseconds;
        }
    }
    return jobs;
}

std::vector<Decision> decide(Session& session, const Case& test, const RunOptions& run) {
    configure_handle(session.handle(), run);
    const bool computes = (test.call.flags & rocblas_gemm_flags_check_solution_index) == 0;
    return computes ? decide(session, test) : std::vector<Decision>();
}

std::vector<Decision> decide_if_legal(Session& session, const WorkloadCall& call, bool reports) {
    Case test = call.test;
    test.call.algo = test.call.solution_index = 0;
    try {
        return decide(session, test, call.run);
    } catch (const std::runtime_error& error) {
        if (reports) fmt::print(stderr, "anyblas-tune: {}: skipped, because {}\n", call.origin, error.what());
        return {};
    }
}

Case gemm_case(const Problem& problem, i64 ld_bytes) {
    const auto layout = static_cast<GemmLayout>(problem.layout);
    const bool transposes_a = is_a_k_major(layout), transposes_b = !is_b_k_major(layout);
    const auto name = [](Type type) { return type_name(datatype(type)); };
    std::string line = fmt::format(
        "-f gemm_{}ex --transposeA {} --transposeB {} -m {} -n {} -k {} --batch_count {} --beta {} --compute_type {}",
        problem.batch > 1 ? "strided_batched_" : "", transposes_a ? 'T' : 'N', transposes_b ? 'T' : 'N', problem.m,
        problem.n, problem.k, problem.batch, problem.has(Problem::reads_c) ? 1 : 0, name(problem.types.compute));
    const auto add_matrix = [&](char letter, Type type, i64 rows, i64 cols, u32 unaligned) {
        const i64 ld = problem.has(unaligned) ? rows | 1 : round_up(rows, ld_bytes / size_of(type));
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

}  // namespace anyblas::clients
