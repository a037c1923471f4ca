// Races a GEMM problem's candidates on the device.
#pragma once

#include <optional>

#include "common/session.hpp"

namespace anyblas::clients {

struct Timed {
    Candidate candidate;
    double microseconds = 0;
};

struct Contest {
    Problem problem;
    std::vector<Timed> field;          // fastest first; the first one's result was checked
    double chosen_microseconds = 0;    // of what the selector picks today
    double modelled_microseconds = 0;  // of what the cost model alone would pick

    double gflops() const;
};

// Nothing for a problem that gemm_ex cannot state, or that the cost model expects to take longer than the limit.
std::optional<Contest> hold_contest(Session& session, const Problem& problem, double longest_microseconds);

}  // namespace anyblas::clients
