// The cost model that the kernels for general matrices share.
#pragma once

#include "select/operations/level2_costs.hpp"

namespace anyblas {

inline constexpr int most_part_bits = 5;  // where the parts of a sum lie in one wave

// As the kernels do that count them through the whole batch.
inline bool counts_results_in_31_bits(const Problem& problem) {
    return 1.0 * problem.batch * std::max(problem.m, problem.n) <= std::numeric_limits<i32>::max();
}

// The costs in which the kernels differ.
struct MatvecOverhead {
    double item, step, load, result;  // instructions of one thread
    double complex_term, word;        // the same, for each complex term, and for each word of a sum that is passed on
    double item_trips, step_trips;    // to memory
    double matrix, written;           // the traffic for each byte of A and of y
    double short_run;                 // in bytes of memory traffic
    double unaligned;                 // the share of the matrix that such columns add to the traffic
    double drift;                     // the share of a block's life by which the last ones end apart
};

// Fitted to the times of random shapes on an H100.
struct GeneralMatvecCosts {
    MatvecOverhead dense, short_sums, staged, direct;
    double start;                      // in launches
    double line;                       // cycles for each pass through the first-level cache or shared memory
    double chained;                    // cycles that each instruction adds to its thread's life
    double entry_bytes, entry_trips;   // where the entries of a batch lie apart
    double partial;                    // in bytes of memory traffic
    double merge_trips, merged_round;  // to memory
    double straggling;                 // the share of a block's time that shows when a few are left over from waves
    double unshared_start;             // the share of a block's life that is lost if the head start serves few blocks
    double loose_element;              // instructions to stage an element that is not part of a pack
};
extern const GeneralMatvecCosts general_matvec_costs;

// What a plan asks of the machine.
struct MatvecDemand {
    double run_bytes = 0;                      // that a block reads in one piece; 0 if memory sees no break
    double steps = 0;                          // of one thread
    double instructions = 0, cache_lines = 0;  // of one block
    double chain = 0;                          // instructions of its busiest thread
    double result_rounds = 1;                  // in which a block stores its results
    double merge_rounds = 0;                   // in which the last block loads the others' sums
    bool shares_head_start = true;
};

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
