// A thread's place in its team, and sums over a team.
#pragma once

#include "args/level2.hpp"
#include "primitives/gpu.hpp"

namespace anyblas::gpu {

struct Team : TeamShape {
    // What follows from it is cheaper to work out again than to keep in registers.
    int thread = computed_here(thread_index());

    int index() const { return thread >> bits(); }
    int rank() const { return thread & (size() - 1); }
    int lane_down() const { return thread & (down() - 1); }
    int lane_across() const { return rank() >> down_bits; }

    // A block takes consecutive work items, one for each team.
    i64 first_item_of_block() const { return i64{block_index()} * (level2_threads >> bits()); }
    i64 items_in_grid() const { return i64{block_count()} * (level2_threads >> bits()); }
};

// Takes the fastest-running coordinate off an item's number. A division costs a GPU dozens of instructions.
inline i64 take_coordinate(i64& item, i64 extent) {
    if (extent == 1) return 0;
    const i64 rest = static_cast<u64>(item) / static_cast<u64>(extent), coordinate = item - rest * extent;
    item = rest;
    return coordinate;
}

// Shared memory in which a team adds up `parts` values for each of `width` results, in a fixed order. Both are powers
// of two. A thread contributes up to PerThread values.
template <class T, int PerThread>
class TeamSums {
public:
    using Cells = T[level2_threads * (PerThread + 1)];

    TeamSums(Cells& cells, Team team, int parts, int width)
        : cells_(cells + team.index() * team.size() * (PerThread + 1)), team_(team), parts_(parts), width_(width) {}

    // The odd pitch spreads the parts of one result over the banks.
    T& cell(int part, int result) const { return cells_[part * (width_ + 1) + result]; }
    T total(int result) const { return cells_[result]; }

    // The whole block must call it, with the same `parts`. The totals are there when it returns.
    void add_up() const {
        constexpr int radix = 16;
        const int width_bits = __builtin_ctz(width_);
        barrier();
        for (int parts = parts_; parts > 1;) {
            const int left = max(parts / radix, 1), terms = min(parts, radix), step = left * (width_ + 1);
            ANYBLAS_NO_UNROLL
            for (int index = team_.rank(); index < left * width_; index += team_.size()) {
                T* first = &cell(index >> width_bits, index & (width_ - 1));
                T sum{};
                ANYBLAS_NO_UNROLL
                for (int term = 0; term < terms; term += 2) sum = sum + (first[term * step] + first[(term + 1) * step]);
                *first = sum;
            }
            parts = left;
            barrier();
        }
    }

private:
    T* cells_;
    Team team_;
    int parts_, width_;
};

}  // namespace anyblas::gpu
