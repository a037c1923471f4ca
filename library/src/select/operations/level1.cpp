#include "select/operations/level1.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/device.hpp"
#include "select/operations/host_threads.hpp"
#include "select/operations/level1_by_element.hpp"
#include "select/operations/level1_costs.hpp"

namespace anyblas {
namespace {

// A GPU kernel's view of a problem (see VectorSchedule). In a round, each thread of a team makes its accesses once.
class VectorModel {
public:
    VectorModel(const Problem& problem, const Solution& solution, const Machine& machine)
        : problem_(problem),
          machine_(machine),
          resident_blocks_(static_cast<i64>(machine.compute_units) * solution.occupancy(machine)) {
        const int threads = solution.parameter("threads");
        team_log_ = team_log_for(problem.n, problem.types.input, threads);
        const i64 team = i64{1} << team_log_;
        rounds_ = ceil_div(problem.n, team * elements_in_flight(problem, solution));
        groups_ = ceil_div(problem.batch, threads / team);
        most_shares_ = team == threads ? std::clamp<i64>(max_blocks / problem.batch, 1, rounds_) : 1;
    }

    i64 most_shares() const { return most_shares_; }
    i64 resident_blocks() const { return resident_blocks_; }
    i64 blocks(i64 shares) const { return std::min(groups_ * shares, max_blocks); }
    double traffic_microseconds() const { return memory_microseconds(vector_bytes_moved(problem_), machine_); }
    double latency_microseconds() const { return machine_.latency_cycles / machine_.clock_mhz; }

    // A kernel that starts early lands where there is room. That is uneven after long blocks, and more so after a wave
    // that leaves room for only a part of another.
    u32 early_blocks(i64 shares) const {
        const double waves = 1.0 * blocks(shares) / resident_blocks_;
        const int most_rounds = waves > 0.5 && waves < 0.9 ? 3 : 8;
        return ceil_div(rounds_, shares) <= most_rounds ? resident_blocks_ : 0;
    }

    // Bandwidth and latency both bound the time. Near the point where they meet, each makes the other worse.
    double microseconds(i64 shares) const {
        constexpr double trips_to_start = 0.7;  // a block's first 200 instructions load nothing
        constexpr double trips_for_tail = 0.35;
        const bool has_tails = problem_.batch > 1 && problem_.n * size_of(problem_.types.input) % 16 != 0;
        const double each = trips_to_start + ceil_div(rounds_, shares) + (has_tails ? trips_for_tail / shares : 0);
        const double trips = ceil_div(groups_ * shares, resident_blocks_) * each;
        return machine_.launch_microseconds +
               std::hypot(traffic_microseconds(), trips * latency_microseconds(), merging_microseconds());
    }

private:
    // It matters where each of many teams has read little.
    double merging_microseconds() const {
        constexpr double instructions_per_step = 50;
        if (is_map(problem_)) return 0;
        const double instructions = instructions_per_step * team_log_ * std::ldexp(problem_.batch, team_log_);
        return instructions / instructions_per_microsecond(machine_);
    }

    const Problem& problem_;
    const Machine& machine_;
    i64 resident_blocks_, rounds_ = 0, groups_ = 0, most_shares_ = 0;
    int team_log_ = 0;
};

// Short blocks let the hardware balance the load; longer ones spend less time starting. `split` is their rounds.
void plan_map(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const VectorModel model(problem, solution, machine);
    constexpr int most_rounds = 8;
    constexpr double idle_share_of_last_block = 0.25;
    // Blocks drift apart from round to round, and memory is slower the more places it serves.
    constexpr double loss_per_doubling = 0.02;
    for (int rounds = 1; rounds <= std::min<i64>(most_rounds, model.most_shares()); rounds *= 2) {
        const i64 shares = ceil_div(model.most_shares(), rounds);
        plans.add({.split = rounds,
                   .blocks = model.blocks(shares),
                   .microseconds = model.microseconds(shares) +
                                   loss_per_doubling * std::log2(rounds) * model.traffic_microseconds() +
                                   idle_share_of_last_block * rounds * model.latency_microseconds()});
    }
}

// One block for each entry, or enough to give every unit 1, 2, 4 or more of them. A batch that outnumbers those may
// still gain by a few shares, as its last wave then ends sooner.
void plan_reduce(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const VectorModel model(problem, solution, machine);
    plans.add(
        {.blocks = model.blocks(1), .microseconds = model.microseconds(1), .early_blocks = model.early_blocks(1)});
    if (problem.batch > counter_count) return;

    // The last block waits for a fence, the counter and the partial results; arrivals queue up at the counter.
    constexpr double trips_to_merge = 2, cycles_per_arrival = 2;
    const i64 limit = std::min<i64>(model.most_shares(), max_split);
    i64 previous = 1;
    const auto offer = [&](i64 wanted) {
        const i64 shares = std::min(wanted, limit);
        if (shares <= previous) return;
        previous = shares;
        plans.add({.split = static_cast<int>(shares),
                   .blocks = model.blocks(shares),
                   .scratch_bytes = shares * problem.batch * partial_bytes,
                   .microseconds = model.microseconds(shares) + trips_to_merge * model.latency_microseconds() +
                                   cycles_per_arrival * shares / machine.clock_mhz,
                   .early_blocks = model.early_blocks(shares)});
    };
    const i64 resident = model.resident_blocks();
    for (auto blocks = static_cast<i64>(machine.compute_units); blocks < 2 * resident; blocks *= 2)
        offer(std::min(blocks, resident) / problem.batch);
    if (problem.batch <= resident) return;
    for (const i64 shares : {2, 4, 8}) offer(shares);
}

void plan_rotation(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    plans.add({.blocks = std::min(ceil_div(problem.batch, solution.parameter("threads")), max_blocks),
               .microseconds = machine.launch_microseconds});
}

// Where a second thread begins to pay, the vectors still fit a core's own cache, which is about this much faster.
void plan_on_host(const Problem& problem, const Solution& /*solution*/, const Machine& machine, Plans& plans) {
    constexpr double own_cache_speedup = 3, cycles_per_entry = 40;
    const double bytes = elements_moved(problem) * size_of(problem.types.input);
    const double cycles = bytes / machine.cache_bytes_per_cycle / own_cache_speedup + cycles_per_entry * problem.batch;
    const double alone = cycles / machine.clock_mhz;
    const i64 threads = threads_worth_using(machine, alone);
    plans.add({.blocks = threads, .microseconds = alone / threads + threading_microseconds(machine, threads)});
}

Operation vector_operation(std::string_view name, std::string_view host_name, std::string_view header,
                           std::string_view template_name, std::string_view types, Planner plan,
                           const KernelTemplate& by_element, std::vector<std::string_view> layouts = {}) {
    const std::vector<ParameterRule> parameters = {{"threads", 64, 1024}, {"accesses", 1, 8, 4}};
    return {name,
            std::move(layouts),
            {{name, header, template_name, types, parameters, plan, 14},
             by_element,
             {host_name, "", name, types, {}, plan_on_host}}};
}

}  // namespace

// Never destroyed, as a static destructor may still call the library.

const Operation& map_operation() {
    static const auto* operation =
        new Operation(vector_operation("map", "map_host", "generic/map.hpp", "MapVectors", "hhs bbs sss ddd ccc zzz",
                                       plan_map, flat_map_kernel(), {"copy", "swap", "scale", "axpy", "rotate"}));
    return *operation;
}

const Operation& dot_operation() {
    static const auto* operation = new Operation(vector_operation(
        "dot", "dot_host", "generic/reduce.hpp", "ReduceDot", "hhs bbs sss sdd ddd ccc zzz", plan_reduce,
        short_reduction_kernel("dot_short", "ReduceShortDot", "hhs bbs sss ddd ccc zzz")));
    return *operation;
}

const Operation& asum_operation() {
    static const auto* operation = new Operation(
        vector_operation("asum", "asum_host", "generic/reduce.hpp", "ReduceAsum", "sss ddd css zdd", plan_reduce,
                         short_reduction_kernel("asum_short", "ReduceShortAsum", "sss ddd css zdd")));
    return *operation;
}

const Operation& nrm2_operation() {
    static const auto* operation = new Operation(vector_operation(
        "nrm2", "nrm2_host", "generic/reduce.hpp", "ReduceNorm", "hhs bbs sss ddd css zdd", plan_reduce,
        short_reduction_kernel("nrm2_short", "ReduceShortNorm", "hhs bbs sss ddd css zdd")));
    return *operation;
}

const Operation& extreme_operation() {
    static const auto* operation = new Operation(vector_operation(
        "extreme", "extreme_host", "generic/reduce.hpp", "ReduceExtreme", "sls dld cls zld", plan_reduce,
        short_reduction_kernel("extreme_short", "ReduceShortExtreme", "sls dld cls zld")));
    return *operation;
}

const Operation& rotation_operation() {
    constexpr std::string_view types = "sss ddd ccc zzz";
    static const auto* operation = new Operation{
        "rotation",
        {},
        {{"rotation", "generic/rotation.hpp", "FindRotations", types, {{"threads", 64, 1024}}, plan_rotation},
         {"rotation_host", "", "rotation", types, {}, plan_on_host}}};
    return *operation;
}

}  // namespace anyblas
