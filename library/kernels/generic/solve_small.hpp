// Triangular solves of up to 32 unknowns, many to a block: a lane for each equation, and no shared memory.
#pragma once

#include "args/division.hpp"
#include "generic/team.hpp"

namespace anyblas::gpu {

template <class Config>
struct SmallSolveKernel {
    using Args = SolveArgs;
    using T = typename Config::Compute;
    struct Shared {};
    static constexpr int in_flight = 4;

    // Lanes without an equation only take part in the shuffles.
    static void solve(const TriangularSystem& system, Team team, i64 entry, bool has_equation) {
        const int n = static_cast<int>(system.x.size), lane = team.rank();
        const auto in_order = [&](int index) { return system.is_backward() ? n - 1 - index : index; };
        const int own = in_order(lane);
        const T* a = system.a.data.entry<T>(entry);
        T* x = system.x.data.entry<T>(entry);
        const auto read = [&](i64 offset) { return load(a + offset); };

        T right = has_equation ? load(x + own * system.x.increment) : T{};
        const T pivot = has_equation ? diagonal_element<T>(system.a, own, system.conjugate, read) : convert<T>(1);
        const bool is_safe = has_safe_reciprocal(pivot);
        const T inverse = reciprocal(pivot);
        const auto unknown = [&] { return is_safe ? right * inverse : divide(right, pivot); };

        const int reach = has_equation ? static_cast<int>(system.a.diagonals()) : 0;
        const auto depends_on = [&](int source) { return source < lane && lane - source <= reach; };
        ANYBLAS_NO_UNROLL
        for (int first = 0; first < n - 1; first += in_flight) {
            T beside[in_flight];
            ANYBLAS_UNROLL
            for (int j = 0; j < in_flight; ++j) {
                const int other = in_order(first + j);
                const int row = system.transposed ? other : own, col = system.transposed ? own : other;
                beside[j] = depends_on(first + j) ? read(system.a.column_start(col) + row) : T{};
            }
            ANYBLAS_UNROLL
            for (int j = 0; j < in_flight; ++j) {
                const T solved = shuffle(unknown(), lane_index() - lane + min(first + j, n - 1));
                if (depends_on(first + j))
                    right = multiply_add(-conjugate_if(system.conjugate, beside[j]), solved, right);
            }
        }
        if (has_equation) store(x + own * system.x.increment, unknown());
    }

    static void run(const Args& args, Shared& /*shared*/) {
        const Team team{args.team};
        for (i64 first = team.first_item_of_block(); first < args.system.batch; first += team.items_in_grid()) {
            const bool is_real = first + team.index() < args.system.batch;
            solve(args.system, team, is_real ? first + team.index() : first,
                  is_real && team.rank() < args.system.x.size);
        }
    }
};

}  // namespace anyblas::gpu
