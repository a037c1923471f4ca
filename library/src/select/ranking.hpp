// Ranks a catalog's solutions for a problem. Needs no device.
#pragma once

#include <optional>

#include "select/logic.hpp"
#include "select/plans.hpp"

namespace anyblas {

// Whether a solution of these types may compute a problem of those: sums may be kept in more precision than asked.
bool serves(Types solution, Types problem);

class Ranking {
public:
    Ranking(std::span<const Solution> solutions, const Machine& machine);

    // Every plan that can run the problem, fastest first by the cost model.
    std::vector<Candidate> candidates(const Problem& problem) const;
    // The first of those, found much sooner. None if it takes longer than `ceiling` microseconds.
    std::optional<Candidate> fastest(const Problem& problem, double ceiling = Plans::no_ceiling) const;
    // The entry's winner or, if it no longer exists or does not fit, the most similar plan of the same kernel template.
    std::optional<Candidate> nearest_to_winner(const SizeEntry& entry, const Problem& problem) const;
    // Those with this operation and input type, the last first.
    std::span<const Solution* const> solutions_for(const Operation* operation, Type input) const;

private:
    void offer(const Solution& solution, const Problem& problem, Plans& plans) const;
    std::vector<Candidate> offer_all(const Problem& problem, Plans plans) const;

    std::span<const Solution> solutions_;
    const Machine& machine_;
    std::map<std::pair<const Operation*, Type>, std::vector<const Solution*>> groups_;
};

// The doublings between two amounts.
double log_ratio(double a, double b);

}  // namespace anyblas
