// Receives what planners offer. A product on Hopper has over a thousand plans, and a program whose sizes never repeat
// pays for the search in every call. So a planner asks, with a lower bound, before it works anything out.
#pragma once

#include <limits>

#include "select/decision.hpp"

namespace anyblas {

constexpr int candidate_index(size_t solution, int split) { return static_cast<int>(solution) * max_split + split; }

class Plans {
public:
    static constexpr double no_ceiling = std::numeric_limits<double>::infinity();

    // Each keeps only plans that fit the problem's scratch limit.
    static Plans fastest_of_each_split(const Problem& problem) { return {problem, true, 0, no_ceiling}; }
    static Plans fastest(const Problem& problem, double ceiling) { return {problem, false, 0, ceiling}; }
    static Plans fastest_of_nearest_split(const Problem& problem, int split) {
        return {problem, false, split, no_ceiling};
    }

    // The plans that follow are of this solution.
    void begin(const Solution& solution, size_t position) {
        solution_ = &solution;
        position_ = position;
    }

    // False if no plan that takes this long, or longer, would be kept: of any split, or of this one.
    bool wants(double microseconds) const { return gap_ > 1 || !is_over(microseconds, ceiling_); }
    bool wants(i64 split, double microseconds) const {
        if (keeps_each_split_) return true;
        const double gap = gap_of(split);
        return gap < gap_ || (gap == gap_ && !is_over(microseconds, ceiling_));
    }

    void add(Plan plan);

    // Fastest first.
    std::vector<Candidate> ranked() &&;

private:
    Plans(const Problem& problem, bool keeps_each_split, int split, double ceiling)
        : scratch_limit_(problem.scratch_limit),
          keeps_each_split_(keeps_each_split),
          split_(split),
          gap_(split > 0 ? no_ceiling : 1),
          ceiling_(ceiling) {}

    // A bound may equal the time that it bounds, and be rounded the other way.
    static bool is_over(double microseconds, double ceiling) { return microseconds > ceiling * (1 + 1e-9); }
    double gap_of(double split) const {
        return split_ == 0 ? 1 : max<double>(split, split_) / min<double>(split, split_);
    }

    i64 scratch_limit_;
    bool keeps_each_split_;
    int split_;             // that is sought; 0 for any
    double gap_, ceiling_;  // of the best plan so far: the ratio between its split and that one, and its time
    const Solution* solution_ = nullptr;
    size_t position_ = 0;
    std::vector<Candidate> kept_;
};

}  // namespace anyblas
