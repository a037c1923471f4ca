#include "select/operations/matvec_general_costs.hpp"

#include "select/operations/gemm_tiling.hpp"

namespace anyblas {

// clang-format off
const GeneralMatvecCosts general_matvec_costs{
    .dense = {.start = 0.881, .item = 350, .step = 70.8, .load = 4.09, .result = 20, .complex_term = 4.26,
              .word = 24.5, .item_trips = 1.03, .step_trips = 0.992, .short_run = 22.7, .written = 2.09,
              .unaligned = 0.0261},
    .short_sums = {.start = 0.499, .item = 18.2, .step = 257, .load = 1.35, .result = 4.04, .complex_term = 8.24,
                   .word = 28.1, .item_trips = 1.84, .step_trips = 0.914, .short_run = 59.5, .written = 1.14,
                   .unaligned = 0.0276},
    .memory_share = 0.97, .line = 0.321, .queued_lines = 0.0159, .partial = 7.55, .merge_trips = 2.3,
    .merged_round = 0.585, .tail = 0.00141, .uneven = 0.0907, .straggling = 0.456, .filled_wave = 0.254,
    .banded = 1.46};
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
      instructions_per_cycle(machine.rate("vector", Type::f32)) {}

double GeneralMatvecModel::microseconds(const Plan& plan, const MatvecDemand& demand) const {
    const GeneralMatvecCosts& costs = general_matvec_costs;
    const double waste = (demand.run_bytes > 0 ? overhead.short_run / demand.run_bytes : 0) +
                         (problem.has(Problem::a_unaligned) ? overhead.unaligned : 0);
    const double vectors = problem.batch * (length + overhead.written * results) * size_of(problem.types.input);
    const double memory =
        memory_microseconds(stored_bytes(problem) * (1 + waste) + vectors + costs.partial * plan.scratch_bytes,
                            machine) /
        costs.memory_share;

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
    return overhead.start * machine.launch_microseconds + (costs.tail + straggling) * block + merging +
           costs.uneven * memory * std::min(per_unit / even_share - 1, 1.0) +
           soft_max(memory, busy, std::max(per_unit / occupancy, 1.0) * block);
}

}  // namespace anyblas
