// From calls to the choices that they come down to.
#pragma once

#include "common/session.hpp"
#include "common/workload.hpp"

namespace anyblas::clients {

// One problem to tune, and the call that it is timed through.
struct Job {
    Problem problem;
    Case test;
    RunOptions run;
    bool is_whole_call = true;  // otherwise the call makes other choices too, and its time includes theirs
    double weight = 0;          // modelled microseconds, over all the calls that have the problem
};

struct JobFilter {
    std::string operations;                                 // names with commas between them; empty for all
    double longest_microseconds = 1e12, most_bytes = 1e18;  // of one call
};

bool is_gemm(const Problem& problem);

// Each problem once, in the order of the calls. A call that the library rejects gets a line on stderr.
std::vector<Job> find_jobs(Session& session, std::span<const WorkloadCall> calls, const JobFilter& filter);

// The choices of a call, with the handle set up for it.
std::vector<Decision> decide(Session& session, const Case& test, const RunOptions& run);
// Without any solution index that the call has. None if the library rejects it.
std::vector<Decision> decide_if_legal(Session& session, const WorkloadCall& call, bool reports = false);

// A gemm_ex call of that shape. Its leading dimensions are multiples of `ld_bytes`, or odd where the problem is
// unaligned.
Case gemm_case(const Problem& problem, i64 ld_bytes = 16);

}  // namespace anyblas::clients
