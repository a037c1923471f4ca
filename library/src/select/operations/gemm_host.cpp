#include "select/operations/gemm_host.hpp"

#include <algorithm>
#include <cmath>

#include "select/operations/host_threads.hpp"

namespace anyblas {
namespace {

// Microseconds for one thread's m by n by k block. On the host, shared_bytes_per_unit is the level 2 cache.
double block_microseconds(const Problem& problem, const Solution& solution, const Machine& machine, double m, double n,
                          double k) {
    const Type real = problem.types.compute == Type::i32 ? Type::f32 : real_type(problem.types.compute);
    const double reals = is_complex(problem.types.compute) ? 2 : 1, bytes = size_of(real);
    const double rate = machine.rate("vector", real), lanes = rate / 2;  // two multiply-adds start each cycle
    const double rows = std::ceil(m * reals / lanes) * lanes, depth = k * reals;
    const double filled = problem.has(Problem::triangular) ? 0.55 : 1;

    const double a_block_bytes = solution.parameter("a_block_kib") * 1024.0;
    const double depth_blocks = std::ceil(depth / solution.parameter("block_k"));
    const double row_blocks = std::ceil(rows * depth / std::max(depth_blocks, 1.0) * bytes / a_block_bytes);
    // B and D pass through the level 2 cache too; a block of A that leaves them no room is fetched again and again.
    const double a_reads =
        std::min(a_block_bytes, rows * depth * bytes) > 0.6 * machine.shared_bytes_per_unit ? 1 + n / 32 : 1;
    const double traffic =
        bytes * (rows * depth * a_reads + depth * n * row_blocks + rows * n * filled * std::max(depth_blocks, 1.0));

    constexpr double cycles_per_entry = 200, exposed_traffic = 0.5;
    const double cycles = rows * n * depth * filled / rate + exposed_traffic * traffic / machine.cache_bytes_per_cycle;
    return (cycles + cycles_per_entry) / machine.clock_mhz;
}

// One plan that shares out D, and one that shares out k where D is too small for that.
void plan_gemm(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    const double m = problem.m, n = problem.n, k = problem.k, batch = problem.batch;
    const i64 threads = threads_worth_using(machine, batch * block_microseconds(problem, solution, machine, m, n, k));

    // The squarest rectangles that are a whole number of tiles.
    constexpr double least_rows = 16, least_cols = 8;
    const double pieces = std::max(1.0, threads / batch);
    const double across = std::clamp(std::round(std::sqrt(pieces * n / std::max(m, 1.0))), 1.0, pieces);
    const double cols = std::min(n, std::max(n / across, least_cols));
    const double rows = std::min(m, std::max(m * across / pieces, least_rows));
    plans.add({.blocks = threads,
               .microseconds =
                   std::max(1.0, batch / threads) * block_microseconds(problem, solution, machine, rows, cols, k) +
                   threading_microseconds(machine, threads)});

    // Integer sums are exact only a block of k at a time.
    constexpr i64 least_depth = 256, most_sums = 1 << 16;
    const i64 split = std::min({threads / std::max<i64>(problem.batch, 1), problem.k / least_depth, i64{max_split}});
    if (split < 2 || m * n > most_sums || problem.types.compute == Type::i32) return;
    const i64 shares = split * problem.batch, bytes = shares * problem.m * problem.n * size_of(problem.types.compute);
    plans.add({.split = static_cast<int>(split),
               .blocks = shares,
               .scratch_bytes = bytes,
               .microseconds = block_microseconds(problem, solution, machine, m, n, k / split) +
                               2 * bytes / machine.cache_bytes_per_cycle / machine.clock_mhz +
                               threading_microseconds(machine, shares)});
}

}  // namespace

std::vector<KernelTemplate> host_gemm_kernels() {
    return {{.name = "gemm_host",
             .template_name = "gemm",
             .types = "hhs hss bbs bss sss ssd sdd ddd ccc ccz czz zzz qii",
             .parameters = {{"block_k", 32, 1024}, {"a_block_kib", 16, 16384}, {"b_block_kib", 64, 65536, 4096}},
             .plan = plan_gemm}};
}

}  // namespace anyblas
