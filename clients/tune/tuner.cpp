#include "tune/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "common/output.hpp"
#include "text/gemm_csv.hpp"
#include "tune/contest.hpp"
#include "tune/new_tiles.hpp"
#include "tune/workshop.hpp"

namespace anyblas::clients {
namespace {

using Clock = std::chrono::steady_clock;

struct Interruption : std::exception {};

void poll() {
    if (is_interrupted != 0) throw Interruption();
}

// How near the choices without tuning come to the best.
struct Shares {
    double sizes = 0, chosen = 0, modelled = 0;

    void add(const Contest& contest) {
        const double best = std::ranges::min(contest.field, {}, &Timed::microseconds).microseconds;
        ++sizes;
        chosen += best / contest.holder_microseconds;
        modelled += best / contest.modelled_microseconds;
    }
    std::string text() const {
        return fmt::format("Today's choices average {:.1f}% of the best; the cost model alone, {:.1f}%.",
                           100 * chosen / sizes, 100 * modelled / sizes);
    }
};

class Tuner {
public:
    Tuner(Session& session, const TuneOptions& options)
        : session_(session), options_(options), results_(session.info()), workshop_(session) {
        if (options.races_peer) peer_ = open_peer(session, options.peer_library);
        if (const char* tuning = std::getenv("ANYBLAS_TUNING"); tuning && *tuning) workshop_.adopt(tuning, false);
        if (options.output.empty() || !std::filesystem::exists(options.output)) return;
        results_.resume(options.output);
        workshop_.adopt(options.output, true);
        fmt::print("Resuming {}, which has {} sizes.\n", options.output, results_.all().size());
    }

    bool run(std::span<const Job> jobs, std::span<const WorkloadCall> calls) {
        try {
            for_each_job(jobs, &Tuner::try_catalog);
            if (seeks_new_tiles()) for_each_job(jobs, &Tuner::try_new_tiles);
        } catch (const Interruption&) {
            fmt::print("Interrupted.\n");
        }
        save();
        print_summary(jobs);
        if (!options_.csv_output.empty()) write_output(options_.csv_output, gemm_csv(gemm_rows(calls)));
        return is_sound_;
    }

private:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    bool has_time() const { return seconds() < options_.budget_seconds; }

    void for_each_job(std::span<const Job> jobs, void (Tuner::*work)(const Job&)) {
        for (size_t i = 0; i < jobs.size(); ++i) {
            poll();
            if (!has_time()) {
                is_cut_short_ = true;
                return;
            }
            progress_ = fmt::format("{} of {}, {:.0f} s", i + 1, jobs.size(), seconds());
            try {
                (this->*work)(jobs[i]);
            } catch (const std::runtime_error& error) {
                fmt::print(stderr, "anyblas-tune: cannot measure {}: {}\n", to_string(jobs[i].problem), error.what());
                is_sound_ = false;
            }
            constexpr double seconds_between_saves = 2;
            if (seconds() - last_save_ > seconds_between_saves) save();
        }
    }

    void try_catalog(const Job& job) {
        if (results_.find(job.problem)) return;
        if (!options_.output.empty() && results_.all().size() >= Results::most) return;
        const Contest contest =
            hold_contest(session_, job, {.times_all = options_.is_verbose, .peer = peer_.get(), .poll = poll});
        for (const std::string& fault : contest.wrong) fmt::print(stderr, "anyblas-tune: {}\n", fault);
        is_sound_ &= contest.wrong.empty();
        if (contest.field.empty()) return;
        record(contest, job, "today's choice");
        shares_.add(contest);
        shares_by_operation_[job.problem.operation->name].add(contest);
    }

    bool seeks_new_tiles() const {
        if (options_.keeps_to_catalog || is_cut_short_) return false;
        fmt::print("{}\n",
                   workshop_.has_compiler() ? "Trying new tiles." : "No new tiles are tried, for want of clang.");
        return workshop_.has_compiler();
    }

    // Climbs from the winner to its best neighbour, for as long as that gains more than noise could.
    void try_new_tiles(const Job& job) {
        const Result* result = results_.find(job.problem);
        if (!result || workshop_.was_searched(result->problem) || neighbours_of(result->solution).empty()) return;
        // Marked first, so that a run which a new kernel brings down does not try it again.
        workshop_.set_searched(*result, true);
        if (session_.is_gpu()) save();
        try {
            constexpr int most_steps = 3;
            std::set<std::string> beaten;
            for (int step = 0; step < most_steps && has_time(); ++step) {
                if (!climb(job, beaten)) break;
            }
        } catch (const Interruption&) {
            workshop_.set_searched(*result, false);
            throw;
        }
    }

    bool climb(const Job& job, std::set<std::string>& beaten) {
        const Result holder = *results_.find(job.problem);
        std::set<std::string> challengers = workshop_.build(neighbours_of(holder.solution), poll);
        std::erase_if(challengers, [&](const std::string& symbol) { return !beaten.insert(symbol).second; });
        beaten.insert(holder.solution.spec.symbol);
        const Contest contest = hold_contest(
            session_, job,
            {.is_holder = [&](const Candidate& candidate) { return holder.is(candidate); },
             .is_challenger = [&](const Solution& solution) { return challengers.contains(solution.spec.symbol); },
             .least_gain = 1.03,
             .times_all = options_.is_verbose,
             .peer = peer_.get(),
             .poll = poll});
        std::vector<std::string> faults = contest.wrong;
        const bool wins = !contest.field.empty() && challengers.contains(contest.winner().solution->spec.symbol);
        const std::string fault = wins ? find_fault_at_edges(session_, job, *contest.winner().solution) : "";
        if (!fault.empty()) faults.push_back(fault);
        for (const std::string& text : faults) fmt::print(stderr, "anyblas-tune: dropped a new tile: {}\n", text);
        if (!wins || !fault.empty()) {
            fmt::print("No gain from {} new tiles for {} [{}]\n", challengers.size(), to_string(job.problem),
                       progress_);
            return false;
        }
        record(contest, job, "the best so far, with a new tile");
        return true;
    }

    void record(const Contest& contest, const Job& job, std::string_view holder) {
        results_.add({contest.problem, *contest.winner().solution, contest.winner().split, contest.gflops()});
        const std::string rate =
            contest.flops > 0   ? fmt::format("{:.{}f} GFLOP/s, ", contest.gflops(), contest.gflops() < 100 ? 1 : 0)
            : job.is_whole_call ? ""
                                : fmt::format("within {}, ", job.test.function->name);
        const std::string peer =
            contest.peer_ratio > 0 ? fmt::format(", {:.2f} times {}", contest.peer_ratio, peer_->name()) : "";
        fmt::print("{}: {}{:.2f} times {}{} [{}]\n", to_string(contest.problem), rate, contest.gain(), holder, peer,
                   progress_);
        for (const Timed& entrant : std::span(contest.field).first(options_.is_verbose ? contest.field.size() : 1)) {
            const Plan& plan = entrant.candidate.plan;
            fmt::print("{:10.1f} us (modelled {:.1f})  {} split {}\n", entrant.microseconds,
                       entrant.modelled_microseconds, plan.solution->spec.symbol, plan.split);
        }
    }

    // The side catalog goes first, so that the logic never names code that is not there.
    void save() {
        last_save_ = seconds();
        if (options_.output.empty() || results_.all().empty()) return;
        const std::string side = workshop_.side_catalog(results_), side_path = side_catalog_path(options_.output);
        if (side.empty()) {
            std::filesystem::remove(side_path);
        } else if (side != saved_side_) {
            write_output(side_path, saved_side_ = side);
        }
        if (const std::string logic = results_.logic_text(); logic != saved_logic_) {
            write_output(options_.output, saved_logic_ = logic);
        }
    }

    std::vector<GemmRow> gemm_rows(std::span<const WorkloadCall> calls) const {
        std::vector<GemmRow> rows;
        for (const WorkloadCall& call : calls) {
            if (std::string_view(call.test.function->routine) != "gemm" || rows.size() == most_gemm_rows) continue;
            const std::vector<Decision> decisions = decide_if_legal(session_, call);
            const Result* result = decisions.empty() ? nullptr : results_.find(decisions.front().problem);
            if (!result) continue;
            const Case& test = call.test;
            const double beta = test.device_scalars || test.beta.imag() != 0 ? 1 : test.beta.real();
            for (const Candidate& candidate : decisions.front().candidates) {
                if (!result->is(candidate) || workshop_.has_built(result->solution)) continue;
                rows.push_back({test.call, test.alpha.imag() != 0 ? 1 : test.alpha.real(), beta});
                // A row cannot name the kernel of a product that runs as a gemv; 0 leaves the choice to the library.
                rows.back().call.solution_index = is_gemm(result->problem) ? candidate.index : 0;
            }
        }
        return rows;
    }

    void print_summary(std::span<const Job> jobs) const {
        const auto done = std::ranges::count_if(jobs, [&](const Job& job) { return results_.find(job.problem); });
        fmt::print("Measured {} of {} sizes on {}.{}\n", done, jobs.size(), session_.info().name,
                   shares_.sizes > 0 ? " " + shares_.text() : "");
        for (const auto& [operation, shares] : shares_by_operation_) {
            if (shares_by_operation_.size() > 1)
                fmt::print("For {} ({} measured): {}\n", operation, shares.sizes, shares.text());
        }
        if (options_.output.empty() || results_.all().empty()) return;
        if (results_.all().size() >= Results::most) fmt::print("One file holds {} sizes at most.\n", Results::most);
        if (is_cut_short_ || is_interrupted != 0) fmt::print("The same command carries on from here.\n");
        fmt::print("To use the result, set ANYBLAS_TUNING to {}\n", options_.output);
    }

    Session& session_;
    const TuneOptions& options_;
    Results results_;
    Workshop workshop_;
    std::unique_ptr<Peer> peer_;
    Clock::time_point start_ = Clock::now();
    double last_save_ = -1e9;
    std::string progress_, saved_logic_, saved_side_;
    Shares shares_;
    std::map<std::string_view, Shares> shares_by_operation_;
    bool is_sound_ = true, is_cut_short_ = false;
};

}  // namespace

bool tune(Session& session, std::span<const Job> jobs, std::span<const WorkloadCall> calls,
          const TuneOptions& options) {
    return Tuner(session, options).run(jobs, calls);
}

}  // namespace anyblas::clients
