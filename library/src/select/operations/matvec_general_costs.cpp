#include "select/operations/matvec_general_costs.hpp"

#include "select/operations/gemm_tiling.hpp"

namespace anyblas {

// clang-format off
const GeneralMatvecCosts general_matvec_costs{
    .dense = {.start = 0.917, .item = 387, .step = 107, .load = 3.43, .result = 8.54, .complex_term = 7.2,
              .word = 12, .item_trips = 0.97, .step_trips = 1.02, .short_run = 19.7, .written = 2.61,
              .unaligned = 0.0262},
    .short_sums = {.start = 0.567, .item = 11.3, .step = 325, .load = 1.17, .result = 3.19, .complex_term = 7.45,
                   .word = 25.5, .item_trips = 1.51, .step_trips = 0.945, .short_run = 54.3, .written = 1.21,
                   .unaligned = 0.0487},
    .line = 0.252, .queued_lines = 0.0117, .partial = 5.51, .merge_trips = 2.27,
    .merged_round = 0.675, .tail = 0.00179, .uneven = 0.0509, .straggling = 0.75, .filled_wave = 0.448,
    .drift = 0.0419, .banded = 1.43};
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
    const double waste = (demand.run_bytes > 0 ? overhead.short_run / demand.run_bytes : 0) +
                         (problem.has(Problem::a_unaligned) ? overhead.unaligned : 0);
    const double vectors = problem.batch * (length + overhead.written * results) * size_of(problem.types.input);
    const double memory = memory_microseconds(
        stored_bytes(problem) * (1 + waste) + vectors + costs.partial * plan.scratch_bytes, machine);

    const double even_share = plan.blocks / machine.compute_units, per_unit = std::ceil(even_share);
    const double cycles = soft_max(demand.instructions / instructions_per_cycle, costs.line * demand.cache_lines);
    const double busy = per_unit * cycles / machine.clock_mhz;

    const double trip = machine.latency_cycles / machine.clock_mhz;
    const double block = (overhead.step_trips * demand.steps + overhead.item_trips * demand.result_rounds +
                          costs.queued_lines * demand.cache_lines / level2_threads) *
                         trip;
    const double merging = plan.split > 1 ? (costs.merge_trips + costs.merged_round * demand.merge_rounds) * trip : 0;
    const double waves = even_share / occupancy, last_wave = waves - std::ceil(waves) + 1;
    const double straggling =
        waves > 1 ? costs.straggling * (1 - costs.filled_wave * last_wave) / (waves - last_wave) : 0;
    const double uneven = costs.uneven * std::min(per_unit / even_share - 1, 1.0);
    const double ending = (costs.tail + straggling) * block + (uneven + costs.drift / std::max(waves, 1.0)) * memory;
    return overhead.start * machine.launch_microseconds +
           soft_max(memory, busy, std::max(per_unit / occupancy, 1.0) * block) + ending + merging;
}

}  // namespace anyblas
