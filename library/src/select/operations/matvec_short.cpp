#include "select/operations/matvec_short.hpp"

#include "select/operations/matvec_general_costs.hpp"

namespace anyblas {
namespace {

constexpr int most_steps = 256;  // by then matvec_dense's fixed costs no longer show

class ShortModel : GeneralMatvecModel {
public:
    ShortModel(const Problem& problem, const Solution& solution, const Machine& machine)
        : GeneralMatvecModel(problem, solution, machine, general_matvec_costs.short_sums),
          own_results_(solution.parameter("results")),
          terms_(solution.parameter("terms")),
          bytes_(size_of(problem.types.input)) {}

    void offer_all(Plans& plans) const {
        for (int bits = 0; bits <= (transposed ? bits_to_cover(length, terms_, most_part_bits) : 0); ++bits) {
            const int tile = (short_matvec_team >> bits) * own_results_;
            const i64 steps = ceil_div(length, terms_ << bits);
            const i64 blocks = ceil_div(ceil_div(results, tile) * problem.batch, level2_threads / short_matvec_team);
            Plan plan{.blocks = blocks, .down_bits = bits, .tile = tile, .is_short = true};
            if (steps > most_steps || results < tile || plan.blocks > max_blocks) continue;
            plan.microseconds = microseconds(plan, demand_of(bits, steps));
            plans.add(plan);
        }
    }

private:
    MatvecDemand demand_of(int part_bits, double steps) const {
        const bool loads_packs = transposed && !problem.has(Problem::a_unaligned);
        const double loads = own_results_ * (loads_packs ? ceil_div(terms_ * bytes_, 16) : terms_);
        const double run_bytes = terms_ * bytes_ << part_bits;
        const double later_share = 1 - run_bytes / (length * bytes_);  // of a column, after its first run
        // A load touches a cache line for each column, unless several columns share one.
        const double lines_per_lane =
            transposed ? std::max(std::min(length * bytes_ / 128.0, 1.0), run_bytes / 128) / (1 << part_bits)
                       : bytes_ / 128.0;
        const int kept = own_results_ >> part_bits;
        const double per_step = overhead.step + overhead.load * loads + term_instructions * own_results_ * terms_;
        const double finishing =
            overhead.result * std::max(kept, 1) + sum_instructions * (own_results_ - kept + part_bits);
        const double chain = overhead.item + steps * per_step + finishing;
        return {.run_bytes = transposed && steps > 1 ? run_bytes / later_share : 0,
                .steps = steps,
                .instructions = level2_threads * chain,
                .cache_lines = level2_threads * steps * loads * lines_per_lane,
                .chain = chain};
    }

    int own_results_, terms_;  // of a thread
    int bytes_;
};

void plan_short(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    if (is_general(problem)) ShortModel(problem, solution, machine).offer_all(plans);
}

}  // namespace

KernelTemplate short_matvec_kernel() {
    return {.name = "matvec_short",
            .header = "generic/matvec_short.hpp",
            .template_name = "ShortMatvecKernel",
            .types = "sss ddd ccc zzz hhs hss bbs bss",
            .parameters = {{"results", 1, 16}, {"terms", 1, 8}, level2_threads_rule},
            .plan = plan_short};
}

}  // namespace anyblas
