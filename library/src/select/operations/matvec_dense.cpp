#include "select/operations/matvec_dense.hpp"

#include <utility>

#include "select/operations/gemm_tiling.hpp"
#include "select/operations/level2_costs.hpp"

namespace anyblas {
namespace {

// Fitted to the times of random shapes on an H100.
struct DenseCosts {
    double start;                                                    // in launches
    double memory_share;                                             // of the data sheet's bandwidth
    double short_run, written, partial;                              // in bytes of memory traffic
    double item, step, unaligned_step, result, added_part;           // instructions of one thread
    double line;                                                     // cycles for each cache line that a load touches
    double step_trips, item_trips, merge_trips, merged_round, tail;  // to memory
    double uneven;      // the share of their time that shows when some units get a block more than the rest
    double straggling;  // the share of a block's time that shows when a few are left over from whole waves
};
// clang-format off
const DenseCosts dense_costs{
    .start = 0.754, .memory_share = 1.04, .short_run = 21, .written = 1.46, .partial = 16.4, .item = 249, .step = 255,
    .unaligned_step = 21.4, .result = 21.3, .added_part = 3.88, .line = 1.07, .step_trips = 0.887, .item_trips = 1.04,
    .merge_trips = 2.44, .merged_round = 0.368, .tail = 0.00865, .uneven = 0.0333, .straggling = 0.883};
// clang-format on

class DenseModel {
public:
    DenseModel(const Problem& problem, const Solution& solution, const Machine& machine)
        : problem_(problem),
          machine_(machine),
          transposed_(problem.layout == static_cast<int>(MatvecLayout::transposed)),
          rows_(patch_rows(size_of(problem.types.input))),
          cols_(solution.parameter("columns")),
          occupancy_(solution.occupancy(machine)),
          instructions_per_cycle_(machine.rate("vector", Type::f32)) {}

    // `lanes` threads lie down a column, and `across` along a row.
    void offer_splits(int lanes, int across, Plans& plans) const {
        const int slots = transposed_ ? 1 : lanes, parts = transposed_ ? lanes : across;
        offer(slots, parts, 1, plans);
        const i64 tiles = tiles_of(slots), wave = machine_.compute_units * occupancy_;
        if (2 * slots * parts <= level2_threads || tiles > counter_count) return;
        const i64 all_steps = ceil_div(length(), parts * step());
        i64 last = 1;
        for (const i64 blocks : {wave / 4, wave / 2, wave, 2 * wave, 3 * wave, 4 * wave, 8 * wave}) {
            const i64 wanted = std::clamp<i64>(blocks / tiles, 1, max_split);
            const i64 split = ceil_div(all_steps, ceil_div(all_steps, wanted));  // no share may be empty
            if (split > std::exchange(last, split)) offer(slots, parts, static_cast<int>(split), plans);
        }
    }

    int cols() const { return cols_; }
    i64 packs() const { return ceil_div(problem_.m, rows_); }

private:
    i64 length() const { return transposed_ ? problem_.m : problem_.n; }
    i64 results() const { return transposed_ ? problem_.n : problem_.m; }
    int step() const { return transposed_ ? rows_ : cols_; }
    int tile_of(int slots) const { return slots * (transposed_ ? cols_ : rows_); }
    i64 tiles_of(int slots) const { return ceil_div(results(), tile_of(slots)) * problem_.batch; }

    void offer(int slots, int parts, int split, Plans& plans) const {
        const i64 teams = split > 1 ? 1 : level2_threads / (slots * parts), items = tiles_of(slots) * split;
        const i64 steps = ceil_div(ceil_div(length(), parts * step()), split);
        Plan plan{.split = split,
                  .blocks = ceil_div(items, teams),
                  .scratch_bytes = split > 1 ? items * tile_of(slots) * size_of(problem_.types.compute) : 0,
                  .tile = tile_of(slots),
                  .slots = slots,
                  .parts = parts,
                  .share_length = steps * parts * step()};
        if (plan.blocks > max_blocks) return;
        plan.microseconds = microseconds(plan, std::min(teams, items), steps);
        plans.add(plan);
    }

    double microseconds(const Plan& plan, double teams, double steps) const {
        const DenseCosts& costs = dense_costs;
        const double lanes = transposed_ ? plan.parts : plan.slots, unaligned = problem_.has(Problem::a_unaligned);
        const double short_run = lanes >= packs() ? 0 : costs.short_run / (16 * lanes);
        const double vectors = problem_.batch * (length() + costs.written * results()) * size_of(problem_.types.input);
        const double memory =
            memory_microseconds(stored_bytes(problem_) * (1 + short_run) + vectors + costs.partial * plan.scratch_bytes,
                                machine_) /
            costs.memory_share;

        const double threads = teams * plan.slots * plan.parts;
        const double instructions = level2_threads * costs.item +
                                    threads * steps * (costs.step + unaligned * costs.unaligned_step) * cols_ / 4 +
                                    teams * plan.tile * (costs.result + costs.added_part * plan.parts);
        const double lines = threads * steps * cols_ * (unaligned ? rows_ : 1) / std::min(lanes, 8.0);
        const double even_share = plan.blocks / machine_.compute_units, per_unit = std::ceil(even_share);
        const double busy =
            per_unit * soft_max(instructions / instructions_per_cycle_, costs.line * lines) / machine_.clock_mhz;

        const double trip = machine_.latency_cycles / machine_.clock_mhz;
        const double block = (costs.step_trips * steps + costs.item_trips) * trip;
        const double rounds =
            std::ceil(1.0 * plan.split / plan.parts * plan.tile / plan.slots * size_of(problem_.types.compute) / 64);
        const double merging = plan.split > 1 ? (costs.merge_trips + costs.merged_round * rounds) * trip : 0;
        // Memory is kept busy by half a wave.
        const double waves = even_share / occupancy_, last_wave = waves - std::ceil(waves) + 1;
        const double straggling =
            waves > 1 ? costs.straggling * std::max(1 - 2 * last_wave, 0.0) / (waves - last_wave) : 0;
        return costs.start * machine_.launch_microseconds + (costs.tail + straggling) * block + merging +
               costs.uneven * memory * std::min(per_unit / even_share - 1, 1.0) +
               soft_max(memory, busy, std::max(per_unit / occupancy_, 1.0) * block);
    }

    const Problem& problem_;
    const Machine& machine_;
    bool transposed_;
    int rows_, cols_;  // of a thread's patch
    int occupancy_;
    double instructions_per_cycle_;
};

void plan_dense(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const bool is_general = problem.k == problem.m + problem.n - 1 && !problem.has(Problem::triangular);
    if (!is_general) return;
    const DenseModel model(problem, solution, machine);
    const i64 packs = model.packs(), patches_across = ceil_div(problem.n, model.cols());
    const bool transposed = problem.layout == static_cast<int>(MatvecLayout::transposed);
    int last = 0;
    for (i64 most = std::min<i64>(level2_threads, packs); most >= 1; most /= 2) {
        // Short columns are shared out evenly. Long ones are better cut at whole cache lines.
        const int lanes = packs > 2 * level2_threads ? most : ceil_div(packs, ceil_div(packs, most));
        if (std::exchange(last, lanes) == lanes || (lanes < 4 && packs > 8 * lanes)) continue;
        const int widest = transposed ? 1 : std::min<i64>(level2_threads / lanes, patches_across);
        for (int across = widest; across >= 1; across /= 2) model.offer_splits(lanes, across, plans);
    }
}

}  // namespace

KernelTemplate dense_matvec_kernel() {
    return {.name = "matvec_dense",
            .header = "generic/matvec_dense.hpp",
            .template_name = "DenseMatvecKernel",
            .types = "sss ddd ccc zzz hhs hss bbs bss",
            .parameters = {{"columns", 1, 8}, level2_threads_rule},
            .plan = plan_dense};
}

}  // namespace anyblas
