// The matrix-vector kernels and their cost model.
#include <limits>

#include "blas/scratch.hpp"
#include "select/operations/level2_costs.hpp"

namespace anyblas {
namespace {

// Instructions of one thread.
constexpr double item_instructions = 300, element_instructions = 5, masked_element_instructions = 12;

// What a launch asks of the machine.
struct Demand {
    double blocks = 0;
    double steps = 0;                          // patches that a thread takes, on average
    double longest = 0;                        // in the slowest block
    double round_trips = 0;                    // to memory, besides those for patches
    double merging = 0;                        // those of them that wait for the last block
    double bytes = 0;                          // from memory
    double instructions = 0, cache_lines = 0;  // of one block
};

double microseconds(const Demand& demand, const Solution& solution, const Machine& machine) {
    const double trip = machine.latency_cycles / machine.clock_mhz;
    const double per_unit = std::ceil(demand.blocks / machine.compute_units);
    const double slowest = (demand.longest + demand.round_trips - demand.merging) * trip;
    const double waiting =
        std::max(slowest, per_unit / solution.occupancy(machine) * (demand.steps + demand.round_trips) * trip);
    const double issuing = per_unit *
                           std::max(demand.instructions / machine.rate("vector", Type::f32), demand.cache_lines) /
                           machine.clock_mhz;
    // The three limits overlap, though not fully; and memory idles while the last blocks finish.
    constexpr double tail = 0.15;
    // It also idles each time a wave of blocks gives way to the next, until they have drifted apart.
    constexpr double trips_per_wave = 2.5, waves_in_step = 6;
    const double changes =
        std::clamp(demand.blocks / machine.compute_units / solution.occupancy(machine) - 1, 0.0, waves_in_step);
    // And while the units that got one block more than the rest go on alone.
    constexpr double lone_share = 0.1;
    const double memory = memory_microseconds(demand.bytes, machine);
    const double uneven = lone_share * memory * std::min(per_unit * machine.compute_units / demand.blocks - 1, 1.0);
    const auto cube = [](double value) { return value * value * value; };
    return machine.launch_microseconds + (tail * demand.longest + demand.merging + trips_per_wave * changes) * trip +
           uneven + std::cbrt(cube(memory) + cube(waiting) + cube(issuing));
}

// Short runs of contiguous bytes waste part of each burst from memory.
double burst_waste(double run_bytes) { return 1 + 12 / run_bytes + (24 / run_bytes) * (24 / run_bytes); }

// The kernel in which a team owns a tile of y. False if it cannot work in that shape.
bool plan_teams(const Problem& problem, const Solution& solution, const Machine& machine, TeamShape team, Plan& plan) {
    const auto layout = static_cast<MatvecLayout>(problem.layout);
    const int bytes = size_of(problem.types.input), sum_bytes = size_of(problem.types.compute);
    const int rows = patch_rows(bytes), cols = matvec_patch_cols(bytes);
    const int height = team.down() * rows, width = team.across() * cols;
    const bool transposed = layout == MatvecLayout::transposed, in_place = problem.has(matvec_in_place);
    const int tile = transposed ? width : height;
    const i64 tiles = ceil_div(transposed ? problem.n : problem.m, tile), all_tiles = tiles * problem.batch;
    if (layout == MatvecLayout::symmetric && tile < cols) return false;
    if (plan.split > 1 && (in_place || team.size() < level2_threads || all_tiles > Scratch::counter_count ||
                           tile * sum_bytes > 16 * level2_threads)) {
        return false;
    }

    plan.down_bits = team.down_bits;
    plan.across_bits = team.across_bits;
    plan.tile = tile;
    plan.blocks = ceil_div(in_place ? problem.batch : all_tiles * plan.split, level2_threads / team.size());
    plan.scratch_bytes = plan.split > 1 ? all_tiles * plan.split * tile * sum_bytes : 0;

    const double full_length = transposed ? problem.m : problem.n;
    const double length = std::min<double>(full_length, problem.k + tile - 1), turns = in_place ? tiles : 1;
    const bool is_triangle = problem.has(Problem::triangular) && 2 * problem.k > problem.n && tiles > 1;
    const double walks = layout == MatvecLayout::symmetric ? 2 : 1;
    const double longest = std::max(1.0, std::ceil(length / (transposed ? height : width) / plan.split));
    const double steps = walks * (is_triangle ? (longest + 1) / 2 : longest);
    const double merging =
        plan.split > 1 ? 2 + std::ceil(plan.split * tile * sum_bytes / (8 * 16.0 * level2_threads)) / 2 : 0;

    const bool spans_band = height >= std::min(problem.m, problem.k);
    const bool is_masked = problem.has(Problem::a_unaligned) || length < full_length || height > problem.m;
    const double per_step = rows * cols * (is_masked ? masked_element_instructions : element_instructions);
    const double lines_per_step = cols * (is_masked ? rows : 1) * level2_threads / std::min<double>(team.down(), 8);
    const Demand demand{
        .blocks = static_cast<double>(plan.blocks),
        .steps = turns * steps,
        .longest = turns * (in_place || walks > 1 ? steps : longest),
        .round_trips = turns + merging,
        .merging = merging,
        .bytes = stored_bytes(problem) * (is_triangle ? walks : 1) * burst_waste(spans_band ? 1024 : height * bytes) +
                 plan.scratch_bytes,
        .instructions = turns * level2_threads * (walks * item_instructions + steps * per_step),
        .cache_lines = turns * steps * lines_per_step};
    plan.microseconds = microseconds(demand, solution, machine);
    return true;
}

// For each split, the best shape of team.
void plan_matvec(const Problem& problem, const Solution& solution, const Machine& machine, std::vector<Plan>& plans) {
    const i64 resident = static_cast<i64>(machine.compute_units) * solution.occupancy(machine);
    std::vector<int> splits{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 21, 24, 28, 32, 40, 48, 64, 128, 256, 512};
    // These fill the machine exactly when y is one tile, or a few.
    for (const i64 tiles : {1, 2, 3, 4, 5}) splits.push_back(std::clamp<i64>(resident / tiles, 1, max_split));
    std::ranges::sort(splits);
    splits.erase(std::unique(splits.begin(), splits.end()), splits.end());

    // A share is worth a block only if it has several patches for each thread.
    const double most_shares = stored_bytes(problem) / problem.batch / (64 * level2_threads);
    for (const int split : splits) {
        if (split > 1 && split > most_shares) break;
        Plan best{.microseconds = std::numeric_limits<double>::infinity()};
        for (int down = 0; down <= level2_thread_bits; ++down) {
            for (int across = 0; down + across <= level2_thread_bits; ++across) {
                Plan plan{.split = split};
                if (plan_teams(problem, solution, machine, {down, across}, plan) &&
                    plan.scratch_bytes <= problem.scratch_limit && plan.microseconds < best.microseconds) {
                    best = plan;
                }
            }
        }
        if (best.tile > 0) plans.push_back(best);
    }
}

// One plan for each side of tile; the split is the largest side over this one.
void plan_symmetric(const Problem& problem, const Solution& solution, const Machine& machine,
                    std::vector<Plan>& plans) {
    if (problem.layout != static_cast<int>(MatvecLayout::symmetric)) return;
    const int bytes = size_of(problem.types.input), rows = patch_rows(bytes), cols = matvec_patch_cols(bytes);
    const int height = rows << symmetric_down_bits, width = cols * (level2_threads >> symmetric_down_bits);
    for (int side = largest_symmetric_tile(bytes), split = 1; side >= std::max(height, width); side /= 2, split *= 2) {
        const i64 tiles = ceil_div(problem.n, side);
        if (tiles > 1 && tiles * problem.batch > Scratch::counter_count) break;
        const i64 blocks = problem.batch * tiles * (tiles + 1) / 2, filled = std::min<i64>(side, problem.n);
        const i64 scratch = tiles > 1 ? problem.batch * tiles * tiles * side * bytes : 0;
        const double steps = ceil_div(filled, height) * ceil_div(filled, width);
        const double per_step = rows * cols * (element_instructions + masked_element_instructions);
        const Demand demand{.blocks = static_cast<double>(blocks),
                            .steps = steps,
                            .longest = steps,
                            .round_trips = tiles > 1 ? 4.0 : 1.0,
                            .merging = tiles > 1 ? 2 + ceil_div(tiles, 8) / 2.0 : 0,
                            .bytes = stored_bytes(problem) + scratch,
                            .instructions = level2_threads * (item_instructions + steps * per_step)};
        plans.push_back({.split = split,
                         .blocks = blocks,
                         .scratch_bytes = scratch,
                         .microseconds = microseconds(demand, solution, machine),
                         .tile = side});
    }
}

void plan_host_matvec(const Problem& problem, const Solution& /*solution*/, const Machine& machine,
                      std::vector<Plan>& plans) {
    plans.push_back(host_level2_plan(problem, machine, 1, max_blocks));
}

}  // namespace

const Operation& matvec_operation() {
    constexpr std::string_view all_types = "sss ddd ccc zzz hhs hss bbs bss";
    static const auto& operation =
        *new Operation{"matvec",
                       {"N", "T", "S"},
                       {{"matvec", "generic/matvec.hpp", "MatvecKernel", all_types, {level2_threads_rule}, plan_matvec},
                        {"matvec_symmetric",
                         "generic/matvec_symmetric.hpp",
                         "SymmetricMatvecKernel",
                         "sss ddd ccc zzz",
                         {level2_threads_rule},
                         plan_symmetric},
                        {"matvec_host", "", "matvec", all_types, {}, plan_host_matvec}}};
    return operation;
}

}  // namespace anyblas
