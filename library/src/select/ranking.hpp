// Ranks a catalog's solutions for a problem. Needs no device.
#pragma once

#include <optional>

#include "select/decision.hpp"
#include "select/logic.hpp"

namespace anyblas {

// Whether a solution of these types may compute a problem of those: sums may be kept in more precision than asked.
bool serves(Types solution, Types problem);

constexpr int candidate_index(size_t solution, int split) { return static_cast<int>(solution) * max_split + split; }

class Ranking {
public:
    Ranking(std::span<const Solution> solutions, const Machine& machine) : solutions_(solutions), machine_(machine) {}

    // Every plan that can run the problem, fastest first by the cost model.
    std::vector<Candidate> candidates(const Problem& problem) const;

    struct Measured {
        Candidate winner;
        const SizeEntry* entry = nullptr;
        bool exact = false;
    };
    // The winner of an entry at this size, or of one near enough to be trusted over the cost model.
    std::optional<Measured> measured(const Problem& problem, const std::vector<Candidate>& ranked,
                                     std::span<const SizeEntry> sizes) const;

private:
    std::span<const Solution> solutions_;
    const Machine& machine_;
};

}  // namespace anyblas
