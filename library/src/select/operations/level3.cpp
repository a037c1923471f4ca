#include "select/operations/level3.hpp"

#include <algorithm>
#include <cmath>

#include "args/level3.hpp"
#include "runtime/device.hpp"
#include "select/operations/host_threads.hpp"

namespace anyblas {
namespace {

constexpr std::string_view classic_types = "sss ddd ccc zzz", min_product_types = "hhs sss ddd";

double element_bytes(const Problem& problem) { return size_of(problem.types.input); }
double elements(const Problem& problem) { return static_cast<double>(problem.m) * problem.n * problem.batch; }

// For one unit, with its operands at hand.
double cycles_per_multiply_add(const Problem& problem, const Machine& machine) {
    return (is_complex(problem.types.compute) ? 4 : 1) / machine.rate("vector", problem.types.compute);
}

// `blocks` that each keep a unit busy for `busy` cycles, and take at least `alone` cycles from start to end.
double grid_microseconds(const Problem& problem, const Solution& solution, const Machine& machine, double blocks,
                         double busy, double alone) {
    const double per_unit = std::ceil(blocks / machine.compute_units);
    const double cycles = std::max(per_unit * busy, std::ceil(per_unit / solution.occupancy(machine)) * alone);
    const double memory = 2 * elements(problem) * element_bytes(problem) / (machine.memory_gbs * 1e3);
    // Of two kernels that memory holds to one speed, the less busy is the safer.
    return machine.launch_microseconds + std::max(cycles / machine.clock_mhz, memory) +
           0.01 * cycles / machine.clock_mhz;
}

// A tile's products: bound by the arithmetic, or by reading each thread's rows and columns from shared memory.
double product_cycles(const Problem& problem, const Solution& solution, const Machine& machine, double rows,
                      double cols, double depth) {
    const double threads = solution.parameter("threads"), row_threads = solution.parameter("row_threads");
    const double reads =
        0.5 * threads * (rows / row_threads + cols * row_threads / threads) * size_of(problem.types.compute);
    return depth *
           std::max(rows * cols * cycles_per_multiply_add(problem, machine), reads / machine.shared_bytes_per_cycle);
}

void plan_map_tiled(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    constexpr double cycles_per_element = 0.2;
    const i64 tile = solution.parameter("tile");
    const i64 blocks = ceil_div(problem.m, tile) * ceil_div(problem.n, tile) * problem.batch;
    const double busy = cycles_per_element * tile * tile;
    plans.add({.blocks = blocks,
               .microseconds =
                   grid_microseconds(problem, solution, machine, blocks, busy, busy + 2 * machine.latency_cycles)});
}

void plan_map_flat(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    constexpr double cycles_per_element = 1.2;  // two divisions, and a transposed operand is not coalesced
    const i64 threads = solution.parameter("threads"),
              blocks = ceil_div(problem.m * problem.n * problem.batch, threads);
    const double busy = cycles_per_element * threads;
    plans.add({.blocks = blocks,
               .microseconds =
                   grid_microseconds(problem, solution, machine, blocks, busy, busy + 2 * machine.latency_cycles)});
}

void plan_diagonal_product(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const i64 tile_n = solution.parameter("tile_n"), blocks = ceil_div(problem.n, tile_n) * problem.batch;
    const double busy = product_cycles(problem, solution, machine, DiagonalProductArgs::max_order, tile_n, problem.m);
    plans.add({.blocks = blocks,
               .microseconds =
                   grid_microseconds(problem, solution, machine, blocks, busy, busy + 2 * machine.latency_cycles)});
}

void plan_min_product(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const i64 tile = solution.parameter("tile"), blocks = ceil_div(problem.m, tile) * ceil_div(problem.n, tile);
    const double busy = 2 * product_cycles(problem, solution, machine, tile, tile, problem.k);
    const double waits = (1 + ceil_div(problem.k, solution.parameter("tile_k"))) * machine.latency_cycles;
    plans.add(
        {.blocks = blocks, .microseconds = grid_microseconds(problem, solution, machine, blocks, busy, busy + waits)});
}

void plan_trsm(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const i64 tile_m = solution.parameter("tile_m"), tile_n = solution.parameter("tile_n");
    if (problem.has(trsm_inverts) && problem.m > std::min(tile_m, tile_n)) return;
    const i64 tiles = ceil_div(problem.m, tile_m), chains = ceil_div(problem.n, tile_n) * problem.batch;

    constexpr double cycles_per_moved_element = 0.12, cycles_per_row = 55;  // the latter: divide, shuffle, update
    const double moving = cycles_per_moved_element * tile_m * (tile_m + tile_n);
    const double product = moving + product_cycles(problem, solution, machine, tile_m, tile_n, tile_m);
    const double rows = std::min(problem.m, tile_m);
    const double solving = 2 * moving + 1.5 * product_cycles(problem, solution, machine, tile_m, tile_n, rows);
    const double solving_alone = std::max(solving, rows * cycles_per_row) + 2 * machine.latency_cycles;
    const double products = 0.5 * tiles * (tiles - 1);

    plans.add({.blocks = chains,
               .microseconds =
                   grid_microseconds(problem, solution, machine, chains, products * product + tiles * solving,
                                     products * std::max(product, machine.latency_cycles) + tiles * solving_alone)});

    if (tiles == 1 || problem.has(trsm_lacks_counters) || chains >= counter_count || chains * tiles > max_blocks)
        return;
    // Each product starts with a poll and a load that nothing hides; handing a tile on costs a store and a fence more.
    const double waiting = 2 * machine.latency_cycles, products_per_block = products / tiles;
    const double work =
        grid_microseconds(problem, solution, machine, chains * tiles, products_per_block * product + solving,
                          products_per_block * (product + waiting) + solving_alone);
    const double path = tiles * (product + waiting + solving_alone) / machine.clock_mhz + machine.launch_microseconds;
    plans.add({.split = 2, .blocks = chains * tiles, .microseconds = std::hypot(work, path)});
}

void plan_trsm_dmma(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const i64 tile_n = solution.parameter("tile_n"), blocks = ceil_div(problem.n, tile_n) * problem.batch;
    if (problem.has(trsm_inverts) || problem.m > solution.parameter("tile_m") || blocks > max_blocks) return;
    // In cycles, as fitted on an H100. A square is a product of 16 by 16 elements of A.
    constexpr double strip = 16, per_square_byte = 7.1, per_solve = 77, per_column_byte = 1.06;
    constexpr double handing_on = 180, product_on_path = 1.67, square_latency = 1425;
    const double parts = is_complex(problem.types.compute) ? 2 : 1, bytes = element_bytes(problem);
    const double strips = std::ceil(problem.m / strip), squares = strips * (strips - 1) / 2;
    const double product = parts * parts * strip * strip * tile_n / machine.rate("matrix", Type::f64);
    const double busy =
        squares * (product + per_square_byte * bytes) + strips * (per_solve * parts + per_column_byte * bytes * tile_n);
    const double warps = solution.parameter("threads") / machine.wave_size;
    const double path = strips * (handing_on * parts + product_on_path * product) + squares * square_latency / warps;
    plans.add({.blocks = blocks,
               .microseconds = grid_microseconds(problem, solution, machine, blocks, busy,
                                                 std::hypot(busy, path) + 2 * machine.latency_cycles)});
}

// Problem::k counts the multiply-adds for each element.
void plan_on_host(const Problem& problem, const Solution& /*solution*/, const Machine& machine, Plans& plans) {
    constexpr double cycles_per_element = 2, share_of_peak = 0.5;
    const double cycles = elements(problem) *
                          (cycles_per_element + problem.k * cycles_per_multiply_add(problem, machine) / share_of_peak);
    const i64 threads = threads_worth_using(machine, cycles / machine.clock_mhz);
    plans.add({.blocks = threads,
               .microseconds = cycles / machine.clock_mhz / threads + threading_microseconds(machine, threads)});
}

KernelTemplate host_kernel(std::string_view name, std::string_view template_name,
                           std::string_view types = classic_types) {
    return {.name = name, .template_name = template_name, .types = types, .plan = plan_on_host};
}

constexpr ParameterRule threads_rule{"threads", 64, 1024}, row_threads_rule{"row_threads", 1, 32};

}  // namespace

i64 trsm_leaf_order(const Ranking& ranking, Type type) {
    i64 order = 0;
    for (const Solution* solution : ranking.solutions_for(&trsm_operation(), type)) {
        if (solution->kernel->plan == plan_trsm_dmma) order = std::max<i64>(order, solution->parameter("tile_m"));
    }
    return order;
}

bool is_trsm_worth_halving(const Machine& machine, bool is_host, i64 order, i64 cols, i64 batch) {
    // GEMM needs some depth to reach its rate, and on a GPU a tile of results for every unit.
    constexpr i64 least_half = 64, least_tile = 64 * 64;
    if (order <= 2 * least_half) return false;
    return is_host || 0.5 * order * cols * batch >= machine.compute_units * least_tile;
}

const Operation& matrix_map_operation() {
    static const Operation& operation = *new Operation{.name = "matrix_map",
                                                       .kernels = {{"matrix_map_tiled",
                                                                    "generic/matrix_map.hpp",
                                                                    "MatrixMapTiled",
                                                                    classic_types,
                                                                    {{"tile", 8, 128}, threads_rule},
                                                                    plan_map_tiled},
                                                                   {"matrix_map_flat",
                                                                    "generic/matrix_map.hpp",
                                                                    "MatrixMapFlat",
                                                                    classic_types,
                                                                    {threads_rule},
                                                                    plan_map_flat},
                                                                   host_kernel("matrix_map_host", "matrix_map")}};
    return operation;
}

const Operation& diagonal_product_operation() {
    static const Operation& operation =
        *new Operation{.name = "diagonal_product",
                       .kernels = {{"diagonal_product",
                                    "generic/diagonal_product.hpp",
                                    "DiagonalProduct",
                                    classic_types,
                                    {{"tile_n", 4, 128}, row_threads_rule, threads_rule},
                                    plan_diagonal_product},
                                   host_kernel("diagonal_product_host", "diagonal_product")}};
    return operation;
}

const Operation& trsm_operation() {
    static const Operation& operation =
        *new Operation{.name = "trsm",
                       .kernels = {{"trsm",
                                    "generic/trsm.hpp",
                                    "Trsm",
                                    classic_types,
                                    {{"tile_m", 8, 128}, {"tile_n", 4, 128}, row_threads_rule, threads_rule},
                                    plan_trsm},
                                   {.name = "trsm_dmma",
                                    .header = "nvidia/trsm_dmma.hpp",
                                    .template_name = "TrsmDmma",
                                    .types = classic_types,
                                    .parameters = {{"tile_m", 16, 1024}, {"tile_n", 8, 128}, {"threads", 32, 1024}},
                                    .plan = plan_trsm_dmma,
                                    .kernels_per_module = 1,
                                    .needs_hopper = true},
                                   host_kernel("trsm_host", "trsm")}};
    return operation;
}

const Operation& min_product_operation() {
    static const Operation& operation =
        *new Operation{.name = "min_product",
                       .kernels = {{"min_product",
                                    "generic/min_product.hpp",
                                    "MinProductTiled",
                                    min_product_types,
                                    {{"tile", 16, 128}, {"tile_k", 4, 64}, row_threads_rule, threads_rule},
                                    plan_min_product},
                                   host_kernel("min_product_host", "min_product", min_product_types)}};
    return operation;
}

}  // namespace anyblas
