// The kernels for a triangular solve with one vector, and their cost model.
#include "select/operations/level2_costs.hpp"

namespace anyblas {
namespace {

constexpr double cycles_per_shuffle_round = 80;

// One plan in which a block takes a whole entry, and one in which it takes a step of one.
void plan_steps(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const i64 side = solve_lanes * patch_rows(size_of(problem.types.input)), steps = ceil_div(problem.n, side);
    const double reach = std::min(steps - 1, std::max<i64>(ceil_div(problem.k, side), 1));
    const double tiles = (reach + 1) * (steps - reach / 2);
    const double trip = machine.latency_cycles / machine.clock_mhz;
    const double substitution = steps * solve_lanes * cycles_per_shuffle_round / machine.clock_mhz;
    const double resident = machine.compute_units * solution.occupancy(machine);
    const auto add = [&](int split, i64 blocks, double waiting) {
        const double time = std::max(waiting, memory_microseconds(stored_bytes(problem), machine));
        plans.add({.split = split, .blocks = blocks, .microseconds = machine.launch_microseconds + time});
    };

    add(1, problem.batch, std::ceil(problem.batch / resident) * (substitution + (2 * tiles + steps) * trip));
    // Tickets are 32 bits, and each entry takes a counter.
    if (steps == 1 || problem.batch >= counter_count || steps * problem.batch > i64{1} << 31) return;
    constexpr double trips_per_hand_over = 1.5;
    const double chain = substitution + steps * trips_per_hand_over * trip;
    // Blocks beyond the band's reach would only poll.
    const double useful = std::min<double>(steps, reach + 2) * problem.batch;
    add(2, std::min(resident, useful), std::max(chain, problem.batch / resident * (chain + 2 * tiles * trip)));
}

void plan_small_solve(const Problem& problem, const Solution& /*solution*/, const Machine& machine, Plans& plans) {
    if (problem.n > solve_lanes) return;
    const int bits = bits_to_cover(problem.n, 1, level2_thread_bits);
    const double waiting = (machine.latency_cycles + problem.n * cycles_per_shuffle_round) / machine.clock_mhz;
    plans.add({.blocks = ceil_div(problem.batch, level2_threads >> bits),
               .microseconds =
                   machine.launch_microseconds + std::max(waiting, memory_microseconds(stored_bytes(problem), machine)),
               .down_bits = bits});
}

void plan_host_solve(const Problem& problem, const Solution& /*solution*/, const Machine& machine, Plans& plans) {
    plans.add(host_level2_plan(problem, machine, 1, problem.batch));
}

}  // namespace

const Operation& solve_operation() {
    constexpr std::string_view types = "sss ddd ccc zzz";
    static const auto& operation = *new Operation{
        "solve",
        {},
        {{"solve", "generic/solve.hpp", "SolveKernel", types, {level2_threads_rule}, plan_steps},
         {"solve_small", "generic/solve_small.hpp", "SmallSolveKernel", types, {level2_threads_rule}, plan_small_solve},
         {"solve_host", "", "solve", types, {}, plan_host_solve}}};
    return operation;
}

}  // namespace anyblas
