// One run of the tuner: the catalog's solutions for every problem, then new tiles while the budget lasts.
#pragma once

#include <csignal>

#include "tune/jobs.hpp"

namespace anyblas::clients {

struct TuneOptions {
    std::string output, csv_output, peer_library;
    double budget_seconds = 600;
    bool is_verbose = false, races_peer = false, keeps_to_catalog = false;
};

// A signal handler sets it, and the run then saves what it has and ends.
inline volatile std::sig_atomic_t is_interrupted = 0;

// `calls` are those that the jobs came from. False if a size could not be measured, or a solution of the catalog gave a
// wrong result.
bool tune(Session& session, std::span<const Job> jobs, std::span<const WorkloadCall> calls, const TuneOptions& options);

}  // namespace anyblas::clients
