// The vocabulary of selection: an operation has kernel templates, logic turns them into solutions, and a solution
// offers plans for a problem.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "args/gemm_tensor.hpp"
#include "args/level1.hpp"
#include "runtime/kernel_spec.hpp"

namespace anyblas {

struct Operation;
class Plans;
struct Solution;

// What a handle has for each stream: scratch, unless the caller sets a limit, and counters for blocks that cooperate.
inline constexpr i64 managed_scratch_bytes = i64{200} << 20, counter_count = 16384;

// Everything that a choice depends on. Operations other than gemm use the sizes they need and leave the rest at 1.
struct Problem {
    // Bits of `traits`. "Aligned": columns all start on 16 bytes, if the entries of a pointer array do.
    static constexpr u32 a_unaligned = 1, b_unaligned = 2, d_unaligned = 4, reads_c = 8, triangular = 16;
    // For gemm alone. An operand straddles if it is aligned, but its columns do not start on cache lines of 128 bytes.
    // It tapers if it is a triangle.
    static constexpr u32 a_straddles = 1 << 8, b_straddles = 1 << 9, pointer_array = 1 << 10, a_tapers = 1 << 11,
                         b_tapers = 1 << 12, may_split = 1 << 13, may_use_tf32 = 1 << 14;
    // A or B is unaligned and has elements of under 4 bytes, but all lines of both start and end on 4 bytes.
    static constexpr u32 whole_words = 1 << 15;
    static constexpr u32 adds_mirror = 1 << 16;  // see Gemm

    const Operation* operation = nullptr;
    Types types;
    int layout = 0;
    u32 traits = 0;
    i64 m = 1, n = 1, k = 1, batch = 1;
    i64 scratch_limit = 0;  // set by Context::choose

    // For gemv alone: the elements between two columns, and between two entries of each operand. Only gaps that a
    // contiguity trait allows are counted.
    struct Gaps {
        u8 column = 0, a = 0, x = 0, y = 0;

        bool operator==(const Gaps&) const = default;
    } gaps{};

    bool has(u32 trait) const { return (traits & trait) != 0; }
    bool operator==(const Problem&) const = default;
};

// What the cost model knows of a device: the logic's `hardware` section, overridden by what the device reports.
// "Unit" is a compute unit: a multiprocessor, a pair of RDNA compute units, or a host thread.
struct Machine {
    double compute_units = 0;
    double wave_size = 0;
    double clock_mhz = 0;
    double memory_gbs = 0;
    double cache_bytes_per_cycle = 0;   // from the last-level cache into one unit
    double shared_bytes_per_cycle = 0;  // out of one unit's shared memory
    double shared_bytes_per_unit = 0;
    double registers_per_unit = 0;  // 32-bit, over all lanes
    double threads_per_unit = 0;
    double latency_cycles = 0;  // of a load from memory
    double launch_microseconds = 0;
    // Real multiply-adds a cycle in one unit, by "<instructions>_<type letter>": vector_s, matrix_h, dot_q.
    std::vector<std::pair<std::string, double>> rates;

    // Falls back on the vector rate of that type, then on vector_s.
    double rate(std::string_view instructions, Type type) const;
};

inline double memory_microseconds(double bytes, const Machine& machine) { return bytes / machine.memory_gbs / 1000; }

// The least b for which 2^b steps of `step` cover `extent`, or `most`.
inline int bits_to_cover(i64 extent, i64 step, int most = 63) {
    return std::min<int>(std::bit_width<u64>(ceil_div(std::max<i64>(extent, 1), step) - 1), most);
}

// One way to run a problem.
struct Plan {
    const Solution* solution = nullptr;
    int split = 1;  // shares of the summed dimension, 1 to max_split; a solution has one candidate for each
    i64 blocks = 1;
    i64 scratch_bytes = 0;
    double microseconds = 0;  // as the cost model sees it

    // For gemm alone.
    GemmSchedule schedule;
    WgmmaShape shape;
    int tile_m = 1, tile_n = 1, tile_k = 1;  // of a work item
    int entries_per_block = 0;               // set by gemm_small alone, which takes SmallGemmArgs
    bool is_resident = false;                // takes ResidentGemmArgs
    bool repack_a = false, repack_b = false, stages_d = false;
    int padded_bytes = 0;    // see Launch
    int pieces = 0;          // that single-precision operands are cut into; see SplitArgs
    bool in_halves = false;  // too large for scratch or for one schedule: each half is a problem of its own

    // For level 1 alone.
    bool is_by_element = false;  // takes ElementArgs
    ElementSchedule element_schedule;
    u32 early_blocks = 0;  // see VectorSchedule

    // For level 2 alone: the TeamShape, and the elements of y in a work item.
    int down_bits = 0, across_bits = 0, tile = 0;
    // Set by matvec_dense alone; see DenseMatvecArgs.
    int slots = 0, parts = 0;
    bool is_short = false;   // takes ShortMatvecArgs
    bool is_staged = false;  // takes StagedMatvecArgs
    bool is_direct = false;  // takes DirectMatvecArgs
};
inline constexpr int max_split = 1024;

// Offers the solution's plans for a problem of its operation, types and layout; none if it cannot run it.
using Planner = void (*)(const Problem&, const Solution&, const Machine&, Plans&);

struct ParameterRule {
    std::string_view name;
    int low = 1, high = 1;
    int preset = -1;  // the value when a logic file is silent; -1 makes it required
};

struct KernelTemplate {
    std::string_view name;           // as logic files spell it
    std::string_view header;         // see KernelSpec
    std::string_view template_name;  // see KernelSpec
    std::string_view types;          // those it can be built for, such as "sss ddd"
    // A GPU kernel must list `threads`. It also gets `blocks_per_unit` (1), the occupancy asked of the compiler.
    std::vector<ParameterRule> parameters;
    Planner plan = nullptr;
    int kernels_per_module = 4;  // small kernels share a run of the compiler, and load together
    bool needs_hopper = false;   // left out where the compiler cannot build for sm_90a
    // Takes TensorGemmArgs. Its operands may be repacked in scratch, so it can serve layouts it was not built for.
    bool uses_tensor_maps = false;
    bool adds_mirrors = false;  // can run a Problem::adds_mirror
};

// A job that kernels compete for. All its GPU kernels, and its host kernels, take the same kind of arguments.
struct Operation {
    std::string_view name;
    std::vector<std::string_view> layouts;  // compile-time variants, as logic files spell them; may be empty
    std::vector<KernelTemplate> kernels;
};

// Every operation, from select/operations/.
std::span<const Operation* const> all_operations();

// The compiler's figures; 0 where unknown.
struct Resources {
    int registers = 0;  // a thread
    int shared_bytes = 0;
    int stack_bytes = 0;
};

struct Solution {
    const Operation* operation = nullptr;
    const KernelTemplate* kernel = nullptr;
    KernelSpec spec;
    Resources resources;
    std::string file;  // the logic file that asked for it
    int line = 0;      // in that file; not kept in catalogs
    int module = -1;   // its code in the catalog; -1 if there is none

    int parameter(std::string_view name) const { return spec.parameter(name); }
    // Blocks that one unit holds at a time.
    int occupancy(const Machine& machine) const;
};

}  // namespace anyblas
