#include "select/operations/matvec_general_costs.hpp"

namespace anyblas {
namespace {

// Memory delivers pieces of 64 bytes, so padding that fills a piece costs nothing unless a kernel copies it.
i64 skippable_padding(const Problem& problem) {
    const int piece = 64 / size_of(problem.types.input), padding = problem.gaps.column;
    if (padding != piece || problem.m % piece != 0) return 0;
    return (problem.n - 1) * padding + std::min<int>(problem.gaps.a, padding);
}

}  // namespace

// clang-format off
const GeneralMatvecCosts general_matvec_costs{
    .dense = {.item = 123, .step = 73.9, .load = 0.787, .result = 38.8, .complex_term = 7.02, .word = 5.47,
              .item_trips = 0.683, .step_trips = 0.55, .matrix = 0.975, .written = 1.78, .short_run = 14.8,
              .unaligned = 0.00399, .drift = 0.0991},
    .short_sums = {.item = 23.6, .step = 50, .load = 7.02, .result = 2.71, .complex_term = 9.58, .word = 12.8,
                   .item_trips = 0.151, .step_trips = 0.431, .matrix = 1.02, .written = 1.11, .short_run = 56.8,
                   .unaligned = 0.0164, .drift = 0.00834},
    .staged = {.item = 8.99, .step = 5.87, .load = 14.6, .result = 24.9, .complex_term = 5.47, .word = 4.03,
               .item_trips = 0.58, .step_trips = 0.493, .matrix = 0.93, .written = 1.38, .short_run = 0,
               .unaligned = 0, .drift = 0.143},
    .direct = {.item = 14.6, .step = 7.45, .load = 7.09, .result = 110, .complex_term = 6.12, .word = 2.71,
               .item_trips = 0.0114, .step_trips = 0.219, .matrix = 1.06, .written = 1.33, .short_run = 0,
               .unaligned = 0, .drift = 0},
    .start = 1.14, .line = 0.879, .chained = 2.13, .entry_bytes = 192, .entry_trips = 0.656, .partial = 0.827,
    .merge_trips = 2.09, .merged_round = 0.751, .straggling = 0.356, .unshared_start = 0.0471,
    .loose_element = 2.43};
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
    const i64 matrix_read = matrix_span(problem) + problem.gaps.a - (plan.is_staged ? 0 : skippable_padding(problem));
    const double elements = matrix * matrix_read + length + problem.gaps.x +
                            (overhead.written + problem.has(Problem::reads_c)) * (results + problem.gaps.y);
    const double entry_bytes = elements * size_of(problem.types.input) + lies_apart * costs.entry_bytes;
    const double memory =
        memory_microseconds(problem.batch * entry_bytes + costs.partial * plan.scratch_bytes, machine);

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
