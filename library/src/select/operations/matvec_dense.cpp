#include "select/operations/matvec_dense.hpp"

#include <utility>

#include "select/operations/matvec_general_costs.hpp"

namespace anyblas {
namespace {

class DenseModel : GeneralMatvecModel {
public:
    DenseModel(const Problem& problem, const Solution& solution, const Machine& machine)
        : GeneralMatvecModel(problem, solution, machine, general_matvec_costs.dense),
          rows_(patch_rows(size_of(problem.types.input))),
          cols_(solution.parameter("columns")) {}

    // `lanes` threads lie down a column, and `across` along a row.
    void offer_splits(int lanes, int across, Plans& plans) const {
        const int slots = transposed ? 1 : lanes, parts = transposed ? lanes : across;
        offer(slots, parts, 1, plans);
        const i64 tiles = tiles_of(slots), wave = machine.compute_units * occupancy;
        if (2 * slots * parts <= level2_threads || tiles > counter_count) return;
        const i64 all_steps = ceil_div(length, parts * step());
        i64 last = 1;
        for (const i64 blocks : {wave / 4, wave / 2, 3 * wave / 4, wave, 2 * wave, 3 * wave, 4 * wave, 8 * wave}) {
            const i64 wanted = std::clamp<i64>(blocks / tiles, 1, max_split);
            const i64 split = ceil_div(all_steps, ceil_div(all_steps, wanted));  // no share may be empty
            if (split > std::exchange(last, split)) offer(slots, parts, static_cast<int>(split), plans);
        }
    }

    int cols() const { return cols_; }
    i64 packs() const { return ceil_div(problem.m, rows_); }

private:
    int step() const { return transposed ? rows_ : cols_; }
    int tile_of(int slots) const { return slots * (transposed ? cols_ : rows_); }
    i64 tiles_of(int slots) const { return ceil_div(results, tile_of(slots)) * problem.batch; }

    void offer(int slots, int parts, int split, Plans& plans) const {
        const i64 teams = split > 1 ? 1 : level2_threads / (slots * parts), items = tiles_of(slots) * split;
        const i64 steps = ceil_div(ceil_div(length, parts * step()), split);
        Plan plan{.split = split,
                  .blocks = ceil_div(items, teams),
                  .scratch_bytes = split > 1 ? items * tile_of(slots) * size_of(problem.types.compute) : 0,
                  .tile = tile_of(slots),
                  .slots = slots,
                  .parts = parts};
        if (plan.blocks > max_blocks) return;
        plan.microseconds = microseconds(plan, demand_of(plan, std::min(teams, items), steps));
        plans.add(plan);
    }

    MatvecDemand demand_of(const Plan& plan, double teams, double steps) const {
        const double lanes = transposed ? plan.parts : plan.slots, threads = teams * plan.slots * plan.parts;
        const double loads = cols_ * (problem.has(Problem::a_unaligned) ? rows_ : 1);
        const bool spans_column = lanes >= packs();
        const double neighbours = spans_column && !transposed ? lanes * plan.parts : lanes;
        // In the plain layout a block's teams lie below each other.
        const double abreast = spans_column || transposed ? neighbours : std::min<double>(lanes * teams, packs());
        const double sums_bytes = 1.0 * plan.tile / plan.slots * size_of(problem.types.compute);
        const double per_step = overhead.step + overhead.load * loads + term_instructions * rows_ * cols_;
        const double per_result = overhead.result + sum_instructions * plan.parts;
        const double instructions =
            level2_threads * overhead.item + threads * steps * per_step + teams * plan.tile * per_result;
        return {.run_bytes = steps > 1 || !spans_column ? 16 * abreast * (spans_column ? cols_ : 1) : 0,
                .steps = steps,
                .instructions = instructions,
                .cache_lines = threads * steps * loads / std::min(plan.parts == 1 ? abreast : neighbours, 8.0),
                .chain = instructions / level2_threads,
                .result_rounds = std::ceil(teams * plan.tile / level2_threads),
                .merge_rounds = std::ceil(sums_bytes * plan.split / plan.parts / dense_merge_bytes),
                .shares_head_start = plan.split > 1 || (!transposed && problem.batch == 1)};
    }

    int rows_, cols_;  // of a thread's patch
};

void plan_dense(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    if (!is_general(problem)) return;
    const DenseModel model(problem, solution, machine);
    const i64 packs = model.packs(), patches_across = ceil_div(problem.n, model.cols());
    const bool transposed = problem.layout == static_cast<int>(MatvecLayout::transposed);
    int last = 0;
    for (int pieces = 1; pieces <= level2_threads; pieces *= 2) {
        // Short columns are shared out evenly. Long ones are better cut at whole cache lines.
        const int lanes = packs > 2 * level2_threads ? level2_threads / pieces : ceil_div(packs, pieces);
        if (lanes > level2_threads || std::exchange(last, lanes) == lanes || (lanes < 4 && packs > 8 * lanes)) continue;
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
