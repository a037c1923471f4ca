// Finds the measured size that decides a problem.
#pragma once

#include <atomic>

#include "select/ranking.hpp"

namespace anyblas {

// Threads may share one.
class MeasuredSizes {
public:
    MeasuredSizes(std::span<const SizeEntry> entries, const Ranking& ranking);

    struct Match {
        Candidate winner;
        const SizeEntry* entry = nullptr;
        bool exact = false;
    };
    // The winner of an entry at this size, or of one near enough to be trusted over the cost model.
    std::optional<Match> find(const Problem& problem) const;

private:
    // What the cost model makes of an entry's winner, where it was measured.
    struct Baseline {
        std::atomic<double> regret = 0;  // how much slower than its own favourite; 0 until first needed
        std::atomic<i64> blocks = 0;
    };
    const Baseline& baseline_of(size_t index) const;
    // Whether the winner has far fewer blocks for a larger problem, as when its tile doubles to stay within one wave.
    bool idles_units(size_t index, const Problem& problem, const Plan& plan) const;

    std::span<const SizeEntry> entries_;
    const Ranking& ranking_;
    std::map<std::pair<const Operation*, int>, std::vector<size_t>> indices_;  // by the bytes of an input too
    mutable std::vector<Baseline> baselines_;
};

}  // namespace anyblas
