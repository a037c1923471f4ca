// anyblas-tune: finds the fastest GEMM solution for each of a set of sizes, and writes them as measured logic.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>

#include "common/timing.hpp"
#include "common/workload.hpp"
#include "select/logic.hpp"
#include "tune/logic_writer.hpp"
#include "tune/sweep.hpp"

namespace anyblas::clients {
namespace {

struct Options {
    std::string output, replay, classes, draw;
    double budget_seconds = 600;
    bool is_verbose = false;
};

volatile std::sig_atomic_t is_interrupted = 0;

// The products that the calls come down to, a trsm's inner ones included.
std::vector<Problem> problems_of_replay(Session& session, const Options& options) {
    std::vector<WorkloadCall> calls = read_workload(options.replay, {options.classes});
    if (!options.draw.empty()) calls = draw_workload(calls, options.draw);
    std::vector<Problem> problems;
    for (const WorkloadCall& call : calls) {
        for (Decision& decision : decide(session, call.test)) {
            decision.problem.scratch_limit = 0;
            const bool is_new = std::ranges::find(problems, decision.problem) == problems.end();
            if (is_new && decision.problem.operation->name == "gemm") problems.push_back(decision.problem);
        }
    }
    return problems;
}

void print_contest(const Contest& contest, bool is_verbose) {
    const auto print_entrant = [](const Timed& entrant) {
        const Plan& plan = entrant.candidate.plan;
        fmt::print("{:10.1f} us (modelled {:.1f})  {} split {}\n", entrant.microseconds, plan.microseconds,
                   plan.solution->spec.symbol, plan.split);
    };
    fmt::print("{}: {:.0f} GFLOP/s, {:.2f} times today's choice\n", to_string(contest.problem), contest.gflops(),
               contest.chosen_microseconds / contest.field.front().microseconds);
    for (const Timed& entrant : std::span(contest.field).first(is_verbose ? contest.field.size() : 1))
        print_entrant(entrant);
    std::fflush(stdout);
}

double mean_share_of_best(std::span<const Contest> contests, double Contest::* time) {
    double sum = 0;
    for (const Contest& contest : contests) sum += contest.field.front().microseconds / contest.*time;
    return 100 * sum / static_cast<double>(contests.size());
}

void tune(const Options& options) {
    if (!options.output.empty() && std::filesystem::exists(options.output)) {
        throw std::runtime_error(fmt::format("{} exists; remove it, or name another file", options.output));
    }
    Session session;
    if (session.is_simulated()) throw std::runtime_error("the simulator's times say nothing of a GPU's");
    const bool sweeps = options.replay.empty();
    const std::vector<Problem> problems = sweeps ? built_in_sweep() : problems_of_replay(session, options);
    // A sweep leaves out sizes whose calls would each use up much of the budget.
    const double longest_microseconds = !sweeps ? 1e12 : session.is_host() ? 200e3 : 4e3;

    std::signal(SIGINT, [](int) { is_interrupted = 1; });
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(options.budget_seconds);
    std::vector<Contest> contests;
    const auto save = [&] {
        if (!options.output.empty()) write_logic(options.output, session.info(), contests);
    };
    for (const Problem& problem : problems) {
        if (is_interrupted != 0 || std::chrono::steady_clock::now() > deadline) break;
        std::optional<Contest> contest = hold_contest(session, problem, longest_microseconds);
        if (!contest) continue;
        print_contest(*contest, options.is_verbose);
        contests.push_back(std::move(*contest));
        constexpr size_t sizes_between_saves = 20;
        if (contests.size() % sizes_between_saves == 1) save();
    }
    if (contests.empty()) throw std::runtime_error("there was no GEMM to measure");
    save();
    fmt::print(
        "Measured {} of {} sizes on {}. Today's choices average {:.1f}% of the best; the cost model alone, {:.1f}%.\n",
        contests.size(), problems.size(), session.info().name,
        mean_share_of_best(contests, &Contest::chosen_microseconds),
        mean_share_of_best(contests, &Contest::modelled_microseconds));
    if (!options.output.empty()) fmt::print("To use the result, set ANYBLAS_TUNING to {}\n", options.output);
}

}  // namespace
}  // namespace anyblas::clients

int main(int argc, char** argv) {
    using namespace anyblas::clients;
    try {
        Options options;
        CommandLine line("anyblas-tune",
                         "Measures which GEMM solution is fastest at each size, on the selected device.");
        line.option("-o,--output", options.output, "the logic file to write; without it, only report");
        line.option("--replay", options.replay, "a file of bench lines to tune for, instead of the built-in sweep");
        line.option("--class", options.classes, "only these classes of that file, with commas between them");
        line.option("--draw", options.draw, "scale that file's sizes at random from this seed, to judge the selector");
        line.option("--budget", options.budget_seconds, "seconds after which no new size is started");
        line.flag("--verbose", options.is_verbose, "print every candidate's time");
        line.parse(argc, argv);
        tune(options);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "anyblas-tune: %s\n", error.what());
        return 1;
    }
}
