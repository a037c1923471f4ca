#include "select/operations/matvec_general_costs.hpp"

#include "select/operations/gemm_tiling.hpp"

namespace anyblas {

// clang-format off
const GeneralMatvecCosts general_matvec_costs{
    .dense = {.start = 0.9, .item = 300, .step = 120, .load = 4, .result = 30, .complex_term = 4, .word = 2, .item_trips = 1.5, .step_trips = 1.2, .short_run = 20, .written = 2, .unaligned = 0.02},
    .short_sums = {.start = 0.6, .item = 150, .step = 60, .load = 3, .result = 12, .complex_term = 4, .word = 4, .item_trips = 1.5, .step_trips = 1.5, .short_run = 10, .written = 1.5, .unaligned = 0.015},
    .memory_share = 0.995, .line = 0.8, .queued_lines = 0.1, .partial = 11.5, .merge_trips = 2.4, .merged_round = 0.65, .tail = 0.004, .uneven = 0.03, .straggling = 0.64, .banded = 1.15};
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
    const double block = (overhead.step_trips * demand.steps + overhead.item_trips +
                          costs.queued_lines * demand.cache_lines / level2_threads) *
                         trip;
    const double merging = plan.split > 1 ? (costs.merge_trips + costs.merged_round * demand.merge_rounds) * trip : 0;
    // Memory is kept busy by half a wave.
    const double waves = even_share / occupancy, last_wave = waves - std::ceil(waves) + 1;
    const double straggling = waves > 1 ? costs.straggling * std::max(1 - 2 * last_wave, 0.0) / (waves - last_wave) : 0;
    return overhead.start * machine.launch_microseconds + (costs.tail + straggling) * block + merging +
           costs.uneven * memory * std::min(per_unit / even_share - 1, 1.0) +
           soft_max(memory, busy, std::max(per_unit / occupancy, 1.0) * block);
}

}  // namespace anyblas
