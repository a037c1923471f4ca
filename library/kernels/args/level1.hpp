// What the level 1 kernels are given.
#pragma once

#include "args/divisor.hpp"
#include "args/head_start.hpp"
#include "args/views.hpp"

namespace anyblas {

// How a GPU grid shares out a batch of vectors: each entry goes to `shares` teams of 2^team_log threads. Only teams
// that are whole blocks share an entry. Host kernels share out the work themselves.
struct VectorSchedule {
    u32 shares = 1;
    u32 team_log = 0;
    i64 first_entry = 0;  // where the batch needs more blocks than one grid has
    // If not 0, so many blocks of a reduction prefetch their first loads, and the next kernel may start early.
    u32 early_blocks = 0;
};

// Short vectors get small teams, so that a block serves many entries. Eight threads move one cache line, and beyond
// that each thread should have two accesses in flight.
constexpr u32 team_log_for(i64 size, Type type, int block_threads) {
    const i64 packs = ceil_div(size, 16 / size_of(type));
    const i64 wanted = min<i64>(max(min<i64>(packs, 8), ceil_div(packs, 2)), block_threads);
    u32 log = 0;
    while ((1 << log) < wanted) ++log;
    return log;
}

// The other way: threads load single elements, so there is no tail and alignment does not matter.
struct ElementSchedule {
    u32 entries = 0;        // whose pointers a block prefetches; in a reduction, all of a block's
    u32 entries_ahead = 0;  // how far those lie beyond its own
    // Lets the next kernel start during the last wave. After long blocks or a single wave, its own would land unevenly.
    bool releases_early = false;

    // For a map.
    Divisor by_size;
    u32 elements = 0;   // of a block
    u32 turn_mask = 0;  // an entry's elements may be turned round by up to this many places

    // For a reduction. A block has 2^abreast_log teams, and a team's next entry is that many further on.
    u32 abreast_log = 0;
    u32 terms = 1;  // that a thread loads of each entry at a time
};

// Each of a thread's loads takes a cache line for every few lanes. With more terms, there would be too many such lines.
inline constexpr int terms_of_tiny_vectors = 4;
// A thread then has several entries, which it merges by halves.
constexpr bool takes_tiny_vectors(i64 in_flight) { return (in_flight & (in_flight - 1)) == 0; }

template <class Call>
struct ElementArgs : Call {
    ElementSchedule element_schedule;
};

// These are the layouts of the operation `map`.
enum class MapKind : u8 {
    copy,    // y = x
    swap,    // x and y change places
    scale,   // x = alpha x
    axpy,    // y = alpha x + y
    rotate,  // (x, y) = (c x + s y, c y - conj(s) x), where c is the real part of alpha; or rotm's H (x, y)
};

constexpr bool reads_y(MapKind kind) { return kind != MapKind::copy && kind != MapKind::scale; }
constexpr bool writes_x(MapKind kind) { return kind != MapKind::copy && kind != MapKind::axpy; }
constexpr bool writes_y(MapKind kind) { return kind != MapKind::scale; }

inline constexpr int rotm_numbers = 5;

struct MapArgs {
    MapKind kind = MapKind::copy;
    Vector x, y;  // y is x for `scale`
    i64 batch = 1;
    Scalar alpha, sine;
    Batch rotm;  // it has a type only for rotm; without a base, rotm_values serves every entry
    f64 rotm_values[rotm_numbers] = {};
    VectorSchedule schedule;
    HeadStart head_start;

    // With an increment of 0 each step sees what the one before it wrote.
    bool is_sequential() const { return (writes_x(kind) && x.increment == 0) || (writes_y(kind) && y.increment == 0); }
    bool has_scalars_for_each_entry() const {
        return alpha.stride != 0 || sine.stride != 0 || (rotm.base && (rotm.indirect || rotm.stride != 0));
    }
};

// Room for one block's share of any reduction.
inline constexpr int partial_bytes = 32;

struct ReduceArgs {
    Vector x, y;  // y is x, except in a dot product, which conjugates x if it says so
    i64 batch = 1;
    void* results = nullptr;  // one for each entry
    Type result_type = Type::none;
    bool finds_smallest = false;
    VectorSchedule schedule;
    void* partials = nullptr;  // partial_bytes for each share, if there are several
    u32* counters = nullptr;   // then one for each entry; zero before and after the launch
    HeadStart head_start;      // for reduce_short alone
};

// rotg's a, b, c and s; or, with a `rotm` to fill, rotmg's d1, d2, x1 and y1.
struct RotationArgs {
    Batch a, b, c, s;
    Batch rotm;
    i64 batch = 1;
};

}  // namespace anyblas
