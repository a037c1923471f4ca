// The kernels for updates of rank one and two.
#include "select/operations/level2_costs.hpp"

namespace anyblas {
namespace {

void plan_update(const Problem& problem, const Solution& /*solution*/, const Machine& machine, Plans& plans) {
    // Runs of 1 KiB suit memory, and keep the tiles that a triangle's edge cuts few. A narrow matrix gets longer ones.
    constexpr int usual_down_bits = 6;
    const int rows = patch_rows(size_of(problem.types.input)), cols = rank_update_patch_cols;
    const int across =
        bits_to_cover(problem.n, cols, level2_thread_bits - bits_to_cover(problem.m, rows, usual_down_bits));
    const int down = bits_to_cover(problem.m, rows, level2_thread_bits - across);
    const i64 tiles = ceil_div(problem.m, rows << down) * ceil_div(problem.n, cols << across);
    const i64 items = problem.batch * (problem.has(Problem::triangular) ? (tiles + 1) / 2 : tiles);
    plans.add({.blocks = ceil_div(items, level2_threads >> (down + across)),
               .microseconds = machine.launch_microseconds + memory_microseconds(2 * stored_bytes(problem), machine),
               .down_bits = down,
               .across_bits = across});
}

void plan_host_update(const Problem& problem, const Solution& /*solution*/, const Machine& machine, Plans& plans) {
    plans.add(host_level2_plan(problem, machine, 2, max_blocks));
}

}  // namespace

const Operation& rank_update_operation() {
    constexpr std::string_view types = "sss ddd ccc zzz";
    static const auto& operation = *new Operation{
        "rank_update",
        {},
        {{"rank_update", "generic/rank_update.hpp", "RankUpdateKernel", types, {level2_threads_rule}, plan_update},
         {"rank_update_host", "", "rank_update", types, {}, plan_host_update}}};
    return operation;
}

}  // namespace anyblas
