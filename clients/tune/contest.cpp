#include "tune/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/check.hpp"
#include "common/forcing.hpp"
#include "select/logic.hpp"

namespace anyblas::clients {
namespace {

// A call is repeated in place, so its scalars must not make the data grow or vanish. 0 and 1 are paths of their own.
Case with_data(Case test, Data data) {
    test.data = data;
    if (test.function->has(Field::data, &Call::s)) return test;
    for (Value* scalar : {&test.alpha, &test.beta}) {
        if (*scalar != 0.0 && *scalar != 1.0) *scalar = -1;
    }
    return test;
}

std::string describe_fault(const Candidate& candidate, const Case& test, const Verdict& verdict) {
    return fmt::format("{} split {} is wrong: {}, in anyblas-bench {}", candidate.plan.solution->spec.symbol,
                       candidate.plan.split, verdict.failure, test.bench_line());
}

class Referee {
public:
    Referee(Session& session, const Job& job, const Rules& rules) : session_(session), job_(job), rules_(rules) {}

    Contest run() {
        enter_candidates();
        if (rules_.is_challenger && contest_.field.size() < 2) return {contest_.problem};
        Forcing forcing(session_, contest_.problem);
        // On small integers a result is exact, so even one lost term of a long sum shows.
        Operands exact(session_, with_data(job_.test, Data::integers));
        // A CPU's caches are usually warm with the operands; a GPU's are not.
        Operands operands(session_, with_data(job_.test, Data::uniform), Placement::periodic,
                          session_.is_gpu() ? cold_cache_bytes : 0);
        contest_.flops = job_.is_whole_call ? operands.model().flops * job_.test.call.batch : 0;
        run_heats(forcing, exact, operands);
        if (contest_.field.empty()) return contest_;
        run_final(forcing, operands);
        // Random data shows a loss of precision, unless the caller has allowed one.
        const bool has_useful_bound =
            operands.model().depth() <= longest_sum_checked_by_bound && job_.run.math_mode == 0;
        if (has_useful_bound) check_winner(forcing, operands);
        if (rules_.peer && !contest_.field.empty()) race_peer(forcing, operands);
        return contest_;
    }

private:
    // The cost model is trusted to rule out only what it finds far behind. The holder goes first, then its favourites.
    void enter_candidates() {
        constexpr double hopeless = 3;
        const int splits_each = rules_.is_challenger ? 2 : 4;
        const std::vector<Decision> decisions = decide(session_, job_.test, job_.run);
        const auto found = std::ranges::find(decisions, job_.problem, &Decision::problem);
        if (found == decisions.end()) throw std::runtime_error("the call no longer comes down to this problem");
        const std::vector<Candidate>& candidates = found->candidates;
        double others = 0, repeats = 0;
        for (const Decision& decision : decisions) {
            repeats += decision.problem == found->problem ? 1 : 0;
            if (!job_.is_whole_call && decision.problem != found->problem) others += decision.chosen.plan.microseconds;
        }
        const auto enter = [&](const Candidate& candidate) {
            contest_.field.push_back({candidate, 0, others + repeats * candidate.plan.microseconds});
        };

        const auto holder = rules_.is_holder ? std::ranges::find_if(candidates, rules_.is_holder) : candidates.end();
        enter(holder != candidates.end() ? *holder : found->chosen);
        contest_.problem = found->problem;
        holder_ = contest_.field.front().candidate.index;
        favourite_ = rules_.is_challenger ? holder_ : candidates.front().index;
        std::map<const Solution*, int> entered;
        for (const Candidate& candidate : candidates) {
            const Plan& plan = candidate.plan;
            const bool has_a_chance = rules_.is_challenger
                                          ? rules_.is_challenger(*plan.solution)
                                          : plan.microseconds <= hopeless * candidates.front().plan.microseconds;
            if (has_a_chance && ++entered[plan.solution] <= splits_each && candidate.index != holder_) enter(candidate);
        }
    }

    // The check also loads the kernel, and leaves the choice in the handle's cache.
    void run_heats(Forcing& forcing, Operands& exact, Operands& operands) {
        constexpr double heat_microseconds = 600, far_behind = 1.6;
        const std::function<Verdict()> run_and_spot_check = spot_checker(exact);
        const Caller caller = library_caller(operands);
        Stopwatch stopwatch(operands);
        double quickest_first = 1e30;
        std::vector<Timed> right;
        for (Timed& entrant : contest_.field) {
            if (rules_.poll) rules_.poll();
            forcing.select(entrant.candidate);
            if (const Verdict verdict = run_and_spot_check(); !verdict.is_right()) {
                contest_.wrong.push_back(describe_fault(entrant.candidate, exact.source(), verdict));
                continue;
            }
            if (right.empty()) stopwatch.time(caller, 1);  // the operands' pages are cold
            const double first = stopwatch.time(caller, 1);
            quickest_first = std::min(quickest_first, first);
            const bool is_settled =
                first > heat_microseconds || (!rules_.times_all && first > far_behind * quickest_first + 10);
            entrant.microseconds =
                is_settled ? first : stopwatch.time(caller, 1 + heat_microseconds / std::max(first, 5.0));
            right.push_back(entrant);
        }
        contest_.field = std::move(right);
        sort_field();
    }

    // The leaders meet today's choices again, in turns, so that a change of clock cannot favour one.
    void run_final(Forcing& forcing, Operands& operands) {
        constexpr double close = 1.08;
        constexpr size_t leaders = 3;
        std::vector<Timed>& field = contest_.field;
        std::vector<Timed*> finalists;
        std::vector<Caller> callers;
        for (Timed& entrant : field) {
            const bool leads = finalists.size() < leaders && entrant.microseconds <= close * field.front().microseconds;
            if (!leads && entrant.candidate.index != holder_ && entrant.candidate.index != favourite_) continue;
            finalists.push_back(&entrant);
            callers.push_back(caller_of(forcing, entrant, operands));
        }
        // A GPU reaches its power limit only after some milliseconds, and then the kernel that draws less power wins.
        const double round_microseconds = session_.is_gpu() && field.front().microseconds > 40 ? 15e3 : 2e3;
        const int rounds = callers.size() == 1 ? 1 : field.front().microseconds > 30e3 ? 2 : 4;
        const std::vector<double> times = Stopwatch(operands).race(callers, round_microseconds, rounds);
        // Heats are too short to warm the chip, so their times are scaled to the final's. Only a finalist may win.
        const double slowdown = times.front() / std::max(field.front().microseconds, 1e-3);
        for (Timed& entrant : field)
            entrant.microseconds = std::max(entrant.microseconds * slowdown, times.front() * 1.001);
        for (size_t i = 0; i < finalists.size(); ++i) finalists[i]->microseconds = std::max(times[i], 1e-3);
        sort_field();

        const auto find = [&](int index) {
            return std::ranges::find(field, index, [](const Timed& entrant) { return entrant.candidate.index; });
        };
        const auto holder = find(holder_), favourite = find(favourite_);
        contest_.holder_microseconds = (holder != field.end() ? *holder : field.front()).microseconds;
        contest_.modelled_microseconds = (favourite != field.end() ? *favourite : field.front()).microseconds;
        constexpr double noise_of_other_kernels = 1.02;
        if (holder != field.end() &&
            contest_.gain() <= std::max(rules_.least_gain, job_.is_whole_call ? 1 : noise_of_other_kernels)) {
            std::rotate(field.begin(), holder, holder + 1);
        }
    }

    void check_winner(Forcing& forcing, Operands& operands) {
        while (!contest_.field.empty()) {
            const Candidate& winner = contest_.field.front().candidate;
            forcing.select(winner);
            const Verdict verdict = run_and_check(operands);
            if (verdict.is_right()) return;
            contest_.wrong.push_back(describe_fault(winner, operands.source(), verdict));
            contest_.field.erase(contest_.field.begin());
        }
    }

    void race_peer(Forcing& forcing, Operands& operands) {
        const Caller rival = rules_.peer->caller(operands);
        if (!rival) return;
        const std::vector<double> times =
            Stopwatch(operands).race({caller_of(forcing, contest_.field.front(), operands), rival}, 10e3, 4);
        contest_.peer_ratio = times[1] / times[0];
    }

    static Caller caller_of(Forcing& forcing, const Timed& entrant, Operands& operands) {
        return [&forcing, candidate = entrant.candidate, library = library_caller(operands)](size_t copy) {
            forcing.select(candidate);
            library(copy);
        };
    }

    void sort_field() { std::ranges::sort(contest_.field, {}, &Timed::microseconds); }

    Session& session_;
    const Job& job_;
    const Rules& rules_;
    Contest contest_;
    int holder_ = 0, favourite_ = 0;
};

// In both layouts of each factor, with more than one tile and with less.
std::vector<Case> ragged_forms(const Case& original) {
    struct Sizes {
        i64 m, n, k, batch;
    };
    const bool is_gemm = original.function->has(Field::trans_b) && original.function->has(Field::k);
    const bool is_long = !original.function->has(Field::data, &Call::a);
    std::vector<Case> forms;
    for (const Sizes& sizes : {Sizes{267, is_long ? 70'001 : 139, 531, 2}, Sizes{13, 9, 11, 7}}) {
        for (int layout = 0; layout < (is_gemm ? 4 : 1); ++layout) {
            Case& test = forms.emplace_back(with_data(original, Data::integers));
            Call& call = test.call;
            for (const Argument& argument : test.function->arguments) {
                if (argument.field < Field::m || argument.field > Field::batch) continue;
                const Field field = argument.field;
                const i64 size = field == Field::m       ? sizes.m
                                 : field == Field::n     ? sizes.n
                                 : field == Field::batch ? sizes.batch
                                                         : sizes.k;
                set(call, argument, size);
            }
            if (is_gemm) {
                call.trans_a = layout / 2 == 0 ? rocblas_operation_none : rocblas_operation_transpose;
                call.trans_b = layout % 2 == 0 ? rocblas_operation_none : rocblas_operation_transpose;
                test.beta = layout % 2;
            }
            test.pack(layout % 3 == 0 ? 1 : 0, 1);
        }
    }
    return forms;
}

}  // namespace

Contest hold_contest(Session& session, const Job& job, const Rules& rules) {
    return Referee(session, job, rules).run();
}

std::string find_fault_at_edges(Session& session, const Job& job, const Solution& solution) {
    for (const Case& test : ragged_forms(job.test)) {
        Operands operands(session, test, Placement::guarded);
        for (const Decision& decision : decide(session, test, job.run)) {
            Forcing forcing(session, decision.problem);
            constexpr int most_splits = 2;
            for (int tried = 0; const Candidate& candidate : decision.candidates) {
                if (candidate.plan.solution != &solution || ++tried > most_splits) continue;
                forcing.select(candidate);
                if (const Verdict verdict = run_and_check(operands); !verdict.is_right()) {
                    return describe_fault(candidate, test, verdict);
                }
            }
        }
    }
    return {};
}

}  // namespace anyblas::clients
