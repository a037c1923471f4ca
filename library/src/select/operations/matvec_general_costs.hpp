// The cost model that the two kernels for general matrices share.
#pragma once

#include "select/operations/level2_costs.hpp"

namespace anyblas {

// The costs in which the kernels differ.
struct MatvecOverhead {
    double start;                     // in launches
    double item, step, load, result;  // instructions of one thread
    double complex_term, word;        // the same, for each complex term, and for each word of a sum that is passed on
    double item_trips, step_trips;    // to memory
    double short_run, written;        // in bytes of memory traffic
    double unaligned;                 // the share of the matrix that such columns add to the traffic
};

// Fitted to the times of random shapes on an H100.
struct GeneralMatvecCosts {
    MatvecOverhead dense, short_sums;
    double line;                       // cycles for each cache line that a load touches
    double queued_lines;               // trips that a step waits for each line that one of its lanes touches
    double partial;                    // in bytes of memory traffic
    double merge_trips, merged_round;  // to memory
    double tail;                       // the share of a block's time that shows at the end
    double uneven;                     // the share of their time that shows when some units get one block more
    double straggling;                 // the share of a block's time that shows when a few are left over from waves
    double filled_wave;                // the share of that which a full last wave hides
    double drift;                      // the share of a block's life by which the last ones end apart
    double banded;                     // the factor by which the model of the kernel for bands is too hopeful here
};
extern const GeneralMatvecCosts general_matvec_costs;

// What a plan asks of the machine.
struct MatvecDemand {
    double run_bytes = 0;                      // that a team reads in one piece; 0 if memory sees no break
    double steps = 0;                          // of one thread
    double instructions = 0, cache_lines = 0;  // of one block
    double result_rounds = 1;                  // in which a block stores its results
    double merge_rounds = 0;                   // in which the last block loads the others' sums
};

inline bool is_general(const Problem& problem) {
    return problem.k == problem.m + problem.n - 1 && !problem.has(Problem::triangular);
}

struct GeneralMatvecModel {
    GeneralMatvecModel(const Problem& problem, const Solution& solution, const Machine& machine,
                       const MatvecOverhead& overhead);

    double microseconds(const Plan& plan, const MatvecDemand& demand) const;

    const Problem& problem;
    const Machine& machine;
    const MatvecOverhead& overhead;
    bool transposed;
    i64 length, results;  // of x and y
    int occupancy;
    double instructions_per_cycle;
    double term_instructions, sum_instructions;  // for a term, beyond its load; to pass a sum on
};

}  // namespace anyblas
