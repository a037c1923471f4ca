// Checks and races a problem's candidates on the device.
#pragma once

#include <functional>

#include "common/peer.hpp"
#include "tune/jobs.hpp"

namespace anyblas::clients {

struct Timed {
    Candidate candidate;
    double microseconds = 0;
    double modelled_microseconds = 0;  // of the same call
};

struct Rules {
    // The one to beat. Without it, what the selector picks today.
    std::function<bool(const Candidate&)> is_holder;
    // Who else may enter. Without it, whatever the cost model does not find hopeless.
    std::function<bool(const Solution&)> is_challenger;
    double least_gain = 1;       // over the holder, for another to win
    bool times_all = false;      // even those whose first call is far behind
    Peer* peer = nullptr;        // races the winner
    std::function<void()> poll;  // between candidates; may throw
};

struct Contest {
    Problem problem;
    std::vector<Timed> field;        // the winner, then the rest by time
    std::vector<std::string> wrong;  // a sentence on each candidate whose result was wrong; it is not in the field
    double holder_microseconds = 0;
    double modelled_microseconds = 0;  // of what the cost model alone would pick
    double peer_ratio = 0;             // the peer's time over the winner's; 0 without one
    double flops = 0;

    const Plan& winner() const { return field.front().candidate.plan; }
    double microseconds() const { return field.front().microseconds; }
    double gain() const { return holder_microseconds / microseconds(); }
    double gflops() const { return flops / microseconds() / 1e3; }
};

// The field is empty if there was no challenger, or no right result. Throws if the call cannot be made.
Contest hold_contest(Session& session, const Job& job, const Rules& rules);

// Tries a solution that no test has seen on small, ragged forms of the job's call, with every byte checked. Describes
// the first wrong result; empty if there is none.
std::string find_fault_at_edges(Session& session, const Job& job, const Solution& solution);

}  // namespace anyblas::clients
