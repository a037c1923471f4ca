#include "select/operations/level1_by_element.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/device.hpp"
#include "select/operations/level1_costs.hpp"
#include "select/plans.hpp"

namespace anyblas {
namespace {

// Its constants are fitted to the times of random calls on an H100.
class ElementModel {
public:
    ElementModel(const Problem& problem, const Solution& solution, const Machine& machine)
        : problem_(problem),
          solution_(solution),
          machine_(machine),
          n_(problem.n),
          bytes_(size_of(problem.types.input)),
          threads_(solution.parameter("threads")),
          count_(elements_in_flight(problem, solution)),
          memory_microseconds_(narrowness() * memory_microseconds(vector_bytes_moved(problem), machine)) {}

    // The kernels count in 32 bits, with room to spare.
    static bool serves(const Problem& problem, bool is_for_single) {
        return (problem.batch == 1) == is_for_single && !problem.has(irregular_vectors) &&
               1.0 * problem.n * problem.batch <= 1 << 30;
    }

    void offer_map(Plans& plans) const {
        constexpr double single_speedup = 1.03;  // over the kernel that loads packs
        // With more sparse elements in flight, L2 would lose their sectors between the load and the store.
        const i64 of_block = threads_ * (problem_.has(sparse_vectors) ? 1 : count_);
        const i64 blocks = ceil_div(n_ * problem_.batch, of_block);
        const ElementSchedule schedule{
            .entries = static_cast<u32>(ceil_div(of_block, n_)),
            .by_size = Divisor(n_),
            .elements = static_cast<u32>(of_block),
            .turn_mask = static_cast<u32>(n_ * bytes_ >= 2 * cache_line_bytes ? cache_line_bytes / bytes_ - 1 : 0)};
        const double busy = problem_.batch == 1 ? memory_microseconds_ / single_speedup
                                                : std::max(memory_microseconds_, issuing_microseconds(blocks));
        offer({.blocks = blocks, .element_schedule = schedule}, 1, busy, plans);
    }

    // More rounds make smaller teams, which spend less on merging. `split` is the most that a team makes.
    void offer_reductions(Plans& plans) const {
        constexpr int longest_tiny = 32, most_rounds = 16;
        constexpr u32 least_team_log_for_rounds = 3;  // so that a team's load fills a sector
        constexpr double loss_per_doubling = 0.02;    // as teams drift apart
        const bool is_tiny = n_ <= longest_tiny;
        if (is_tiny && !takes_tiny_vectors(count_)) return;
        const i64 terms = is_tiny ? std::min<i64>(count_, terms_of_tiny_vectors) : count_;
        const u32 block_log = bits_to_cover(threads_, 1);
        for (int split = 1; split <= (is_tiny ? 1 : most_rounds); split *= 2) {
            const u32 team_log = bits_to_cover(n_, terms * split);
            if (split > 1 && team_log < least_team_log_for_rounds) return;
            if (team_log > block_log) continue;
            const ElementSchedule schedule{.entries = static_cast<u32>(count_ / terms * threads_ >> team_log),
                                           .abreast_log = block_log - team_log,
                                           .terms = static_cast<u32>(terms)};
            const double rounds = ceil_div(n_, terms << team_log);
            offer({.split = split, .blocks = ceil_div(problem_.batch, schedule.entries), .element_schedule = schedule},
                  rounds, (1 + loss_per_doubling * std::log2(rounds)) * memory_microseconds_, plans);
        }
    }

private:
    // Where vectors are long enough for packs, accesses of two bytes keep up with those only if one is read.
    double narrowness() const {
        constexpr double loss_per_pass = 0.15;
        return bytes_ == 2 && n_ > 1024 ? 1 + loss_per_pass * (vector_passes(problem_) - 1) : 1;
    }

    // Of a map on a batch, where each element needs its own entry and address.
    double issuing_microseconds(i64 blocks) const {
        constexpr double for_thread = 100, for_element = 20, for_second_vector = 8, efficiency = 0.75;
        const bool has_y = writes_y(static_cast<MapKind>(problem_.layout));
        const double instructions =
            blocks * threads_ * (for_thread + count_ * (for_element + has_y * for_second_vector));
        return instructions / (efficiency * instructions_per_microsecond(machine_));
    }

    // `busy` is the time that it would take if latency were no limit.
    void offer(Plan plan, double rounds, double busy, Plans& plans) const {
        constexpr double bytes_ahead = 6e6;  // two microseconds of an H100's traffic; much later, L2 has lost them
        if (plan.blocks > max_blocks) return;
        const double entry_bytes = vector_bytes_moved(problem_) / problem_.batch + 2 * sizeof(void*);
        const double waves = ceil_div(plan.blocks, machine_.compute_units * solution_.occupancy(machine_));
        plan.is_by_element = true;
        plan.element_schedule.entries_ahead = std::ceil(bytes_ahead / entry_bytes);
        plan.element_schedule.releases_early = waves > 1 && rounds == 1;
        plan.microseconds = machine_.launch_microseconds +
                            std::hypot(busy, waves * rounds * machine_.latency_cycles / machine_.clock_mhz);
        plans.add(plan);
    }

    const Problem& problem_;
    const Solution& solution_;
    const Machine& machine_;
    i64 n_, bytes_, threads_, count_;
    double memory_microseconds_;
};

void plan_flat_map(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    if (ElementModel::serves(problem, solution.parameter("single") != 0))
        ElementModel(problem, solution, machine).offer_map(plans);
}

void plan_short_reduction(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    if (ElementModel::serves(problem, false)) ElementModel(problem, solution, machine).offer_reductions(plans);
}

}  // namespace

KernelTemplate flat_map_kernel() {
    return {"map_flat",
            "generic/map_flat.hpp",
            "MapFlat",
            "hhs bbs sss ddd ccc zzz",
            {{"threads", 64, 1024}, {"accesses", 1, 8, 1}, {"single", 0, 1, 0}},
            plan_flat_map,
            14};
}

KernelTemplate short_reduction_kernel(std::string_view name, std::string_view template_name, std::string_view types) {
    return {name,
            "generic/reduce_short.hpp",
            template_name,
            types,
            {{"threads", 64, 1024}, {"accesses", 1, 8, 2}},
            plan_short_reduction,
            14};
}

}  // namespace anyblas
