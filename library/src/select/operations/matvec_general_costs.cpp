#include "select/operations/matvec_general_costs.hpp"

namespace anyblas {

// clang-format off
const GeneralMatvecCosts general_matvec_costs{
    .dense = {.item = 173, .step = 59.2, .load = 0.73, .result = 56.3, .complex_term = 9.44, .word = 3.69,
              .item_trips = 0.53, .step_trips = 0.632, .matrix = 0.976, .written = 1.71, .short_run = 16.2,
              .unaligned = 0.00432, .drift = 0.109},
    .short_sums = {.item = 31.1, .step = 43.5, .load = 7.55, .result = 2.7, .complex_term = 11.1, .word = 13.6,
                   .item_trips = 0.199, .step_trips = 0.383, .matrix = 1.02, .written = 1.13, .short_run = 65.9,
                   .unaligned = 0.00934, .drift = 0.00411},
    .staged = {.item = 6.92, .step = 6.12, .load = 19.7, .result = 22, .complex_term = 6.67, .word = 4.01,
               .item_trips = 0.477, .step_trips = 0.546, .matrix = 0.907, .written = 1.4, .short_run = 0,
               .unaligned = 0, .drift = 0.224},
    .start = 1.14, .line = 0.849, .chained = 1.86, .entry_bytes = 213, .entry_trips = 1.04, .partial = 0.615,
    .merge_trips = 2.11, .merged_round = 0.689, .straggling = 0.28, .unshared_start = 0.0521};
// clang-format on

GeneralMatvecModel::GeneralMatvecModel(const Problem& problem, const Solution& solution, const Machine& machine,
                                       const MatvecOverhead& overhead)
    : problem(problem),
      machine(machine),
      overhead(overhead),
      transposed(problem.layout == static_cast<int>(MatvecLayout::transposed)),
      length(transposed ? problem.m : problem.n),
      results(transposed ? problem.n : problem.m),
      occupancy(solution.occupancy(machine)),
      instructions_per_cycle(machine.rate("vector", Type::f32)),
      term_instructions(is_complex(problem.types.input) ? overhead.complex_term : 0),
      sum_instructions(overhead.word * size_of(problem.types.compute) / 4) {}

double GeneralMatvecModel::microseconds(const Plan& plan, const MatvecDemand& demand) const {
    const GeneralMatvecCosts& costs = general_matvec_costs;
    const auto square = [](double value) { return value * value; };
    const bool lies_apart = problem.has(matvec_contiguous_entries);
    const double matrix = overhead.matrix + (demand.run_bytes > 0 ? overhead.short_run / demand.run_bytes : 0) +
                          (problem.has(Problem::a_unaligned) ? overhead.unaligned : 0);
    const double vectors =
        (length + (overhead.written + problem.has(Problem::reads_c)) * results) * size_of(problem.types.input);
    const double memory = memory_microseconds(stored_bytes(problem) * matrix +
                                                  problem.batch * (vectors + lies_apart * costs.entry_bytes) +
                                                  costs.partial * plan.scratch_bytes,
                                              machine);

    const double even_share = plan.blocks / machine.compute_units, per_unit = std::ceil(even_share);
    const double issuing = per_unit * demand.instructions / instructions_per_cycle / machine.clock_mhz;
    const double caching = per_unit * costs.line * demand.cache_lines / machine.clock_mhz;

    const double trip = machine.latency_cycles / machine.clock_mhz;
    const double block = (overhead.step_trips * demand.steps + overhead.item_trips * demand.result_rounds +
                          lies_apart * costs.entry_trips) *
                             trip +
                         costs.chained * demand.chain / machine.clock_mhz;
    const double waiting = std::max(per_unit / occupancy, 1.0) * block;

    const double merging = plan.split > 1 ? (costs.merge_trips + costs.merged_round * demand.merge_rounds) * trip : 0;
    const double waves = even_share / occupancy, whole_waves = std::ceil(waves) - 1;
    const double straggling = waves > 1 ? costs.straggling * (std::ceil(waves) - waves) / whole_waves : 0;
    // Blocks drift apart only where there are enough to fight over memory.
    const double crowding = square(square(square(std::min(waves, 1.0))));
    const double lost_life = overhead.drift * crowding + (demand.shares_head_start ? 0 : costs.unshared_start);
    // The four limits overlap, though not fully.
    return costs.start * machine.launch_microseconds +
           std::sqrt(square(memory) + square(issuing) + square(caching) + square(waiting)) + straggling * block +
           lost_life * memory / std::max(waves, 1.0) + merging;
}

}  // namespace anyblas
