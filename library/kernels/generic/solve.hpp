// The triangular solve with one vector, by substitution, in one launch.
//
// The system is cut into steps of `side` unknowns. A block takes a step: it fetches the diagonal tile, subtracts the
// tiles beside it as earlier steps publish their unknowns, and then one wave substitutes. A tile is always fetched
// before the wait for its unknowns, so only x itself travels on the critical path. It goes to the next step through a
// mailbox, whose every word carries the step's number, and so needs neither fence nor counter.
#pragma once

#include "args/division.hpp"
#include "generic/patch.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

template <class Config>
struct SolveKernel {
    using Args = SolveArgs;
    using T = typename Config::Compute;
    // The block is 16 by 16 threads, and two patches of each cover a tile.
    static constexpr int rows = patch_rows(sizeof(T)), cols = 2 * rows;
    static constexpr int side = solve_lanes * rows, half = side / 2;
    using Access = PatchAccess<T, T, cols>;
    using Sums = TeamSums<T, cols>;
    // A word of the unknowns, and above it the number of steps that are done.
    using Letter = u64;
    static constexpr int letters = SolveArgs::mailbox_words / 2;
    static_assert(letters * sizeof(u32) == side * sizeof(T));
    static Team team() { return {{4, 4}}; }

    // What a lane of the first wave holds: `rows` neighbouring equations, so that one round of shuffles passes on as
    // many unknowns.
    struct Equations {
        T right[rows];
        T factor[rows];  // the pivots, or where all of the step are safe their reciprocals
        bool divides;
    };

    struct Shared {
        // The diagonal tile in the order of solving, which makes it lower triangular, cut into squares of `rows`.
        Pack<T, rows> triangle[rows][solve_lanes * (solve_lanes + 1) / 2];
        T x[side];
        typename Sums::Cells cells;
        u32 ticket;
    };

    static u32 square(u32 lane, u32 source) { return source * solve_lanes - source * (source + 1) / 2 + lane; }

    class Step {
    public:
        Step(const TriangularSystem& system, i64 entry, i64 number, Shared& shared)
            : system_(system),
              shared_(shared),
              a_(system.a.data.entry<T>(entry)),
              x_(system.x.data.entry<T>(entry)),
              access_(system.a, a_, team()),
              number_(number),
              first_(start_of(number)) {}

        // `progress` counts the entry's finished steps; null where one block takes them all. `mailbox` may be null.
        void run(u32* progress, Letter* mailbox) {
            // The shuffle tells the compiler that a wave acts as one.
            const bool substitutes = shuffle(thread_index() / wave_size, 0) == 0;
            Equations equations{};
            if (substitutes) equations = fetch_equations();
            const bool divides = shuffle(int{equations.divides}, 0) != 0;
            const Sums sums = sum_solved(progress, mailbox);
            if (substitutes && divides) substitute<true>(equations, sums, mailbox);
            if (substitutes && !divides) substitute<false>(equations, sums, mailbox);
            if (mailbox != nullptr && number_ > 0) wait_for(progress, number_);
            // The last step has seen every other end, so it can leave the counters at zero.
            const bool is_last = number_ + 1 == steps(system_);
            if (mailbox != nullptr && is_last && thread_index() < letters) mail_store(mailbox + thread_index(), 0);
            if (progress != nullptr) signal(progress, is_last ? 0 : number_ + 1);
            barrier();
        }

    private:
        i64 start_of(i64 number) const { return (system_.is_backward() ? steps(system_) - 1 - number : number) * side; }
        int in_order(int index) const { return system_.is_backward() ? side - 1 - index : index; }
        T* address_of_x(i64 i) const { return x_ + i * system_.x.increment; }

        // Unknowns past the end get the equation 1 x = 0.
        Equations fetch_equations() const {
            const int lane = thread_index() % solve_lanes;
            const auto read = [&](i64 offset) { return load(a_ + offset); };
            Equations equations;
            u32 unsafe = 0;
            ANYBLAS_UNROLL
            for (int i = 0; i < rows; ++i) {
                const i64 index = first_ + in_order(lane * rows + i);
                const bool exists = index < system_.x.size;
                equations.right[i] = exists ? load(address_of_x(index)) : T{};
                equations.factor[i] =
                    exists ? diagonal_element<T>(system_.a, index, system_.conjugate, read) : convert<T>(1);
                unsafe |= !has_safe_reciprocal(equations.factor[i]);
            }
            for (int distance = 1; distance < solve_lanes; distance *= 2) unsafe |= shuffle(unsafe, lane ^ distance);
            equations.divides = unsafe != 0 || system_.a.diagonals() == 0;
            ANYBLAS_UNROLL
            for (T& factor : equations.factor) factor = equations.divides ? factor : reciprocal(factor);
            return equations;
        }

        void keep_diagonal_tile(const typename Access::Values (&patches)[2]) const {
            ANYBLAS_UNROLL
            for (int index = 0; index < 2 * rows * cols; ++index) {
                const int i = index % rows, j = index / rows % cols, patch = index / (rows * cols);
                const u32 row = in_order(patch * half + access_.row_comb()[i]), col = in_order(access_.col_comb()[j]);
                const u32 equation = system_.transposed ? col : row, unknown = system_.transposed ? row : col;
                if (unknown >= equation) continue;
                shared_.triangle[equation % rows][square(equation / rows, unknown / rows)].at[unknown % rows] =
                    conjugate_if(system_.conjugate, patches[patch].at[j][i]);
            }
        }

        void fetch_solved(const u32* progress, i64 number) const {
            progress != nullptr ? wait_for(progress, number + 1) : barrier();
            if (const i64 i = thread_index(), index = start_of(number) + i; i < side)
                shared_.x[i] = index < system_.x.size ? load_shared_result(address_of_x(index)) : T{};
        }

        void receive(const Letter* mailbox) const {
            barrier();
            if (thread_index() >= letters) return;
            Letter letter = mail_load(mailbox + thread_index());
            for (; letter >> 32 != static_cast<u32>(number_); letter = mail_load(mailbox + thread_index())) pause();
            write_pack<1>(reinterpret_cast<u32*>(shared_.x) + thread_index(), {{static_cast<u32>(letter)}});
        }

        void post(Letter* mailbox, int place, T value) const {
            const auto words = __builtin_bit_cast(Pack<u32, sizeof(T) / 4>, value);
            ANYBLAS_UNROLL
            for (int i = 0; i < static_cast<int>(sizeof(T) / 4); ++i)
                mail_store(mailbox + place * sizeof(T) / 4 + i, static_cast<u64>(number_ + 1) << 32 | words.at[i]);
        }

        // The products of this step's equations with the unknowns of earlier steps.
        Sums sum_solved(const u32* progress, const Letter* mailbox) const {
            // Even a band that does not reach the step before waits for it: steps must end in order.
            const i64 earlier = min(number_, max<i64>(ceil_div(system_.a.diagonals(), side), 1));
            T row_sums[2][rows] = {}, col_sums[cols] = {};
            // The diagonal tile goes first, through the same loads.
            ANYBLAS_NO_UNROLL
            for (i64 turn = 0; turn <= earlier; ++turn) {
                const i64 number = turn == 0 ? number_ : number_ - earlier + turn - 1, start = start_of(number);
                const i64 row = system_.transposed ? start : first_, col = system_.transposed ? first_ : start;
                const typename Access::Values patches[2] = {access_.read(row, col), access_.read(row + half, col)};
                if (turn == 0) {
                    keep_diagonal_tile(patches);
                    continue;
                }
                mailbox != nullptr&& turn == earlier ? receive(mailbox) : fetch_solved(progress, number);
                barrier();
                ANYBLAS_UNROLL
                for (int patch = 0; patch < 2; ++patch) {
                    if (system_.transposed) {
                        T x[rows];
                        ANYBLAS_UNROLL
                        for (int i = 0; i < rows; ++i) x[i] = shared_.x[patch * half + access_.row_comb()[i]];
                        patches[patch].multiply_transposed(system_.conjugate, x, col_sums);
                    } else {
                        T x[cols];
                        ANYBLAS_UNROLL
                        for (int j = 0; j < cols; ++j) x[j] = shared_.x[access_.col_comb()[j]];
                        patches[patch].multiply(x, row_sums[patch]);
                    }
                }
            }
            const Sums sums(shared_.cells, team(), team().down(), side);
            ANYBLAS_UNROLL
            for (int j = 0; j < cols; ++j) {
                const int patch = j / rows, i = j % rows;
                if (system_.transposed) {
                    sums.cell(team().lane_down(), access_.col_comb()[j]) = col_sums[j];
                } else {
                    sums.cell(team().lane_across(), patch * half + access_.row_comb()[i]) = row_sums[patch][i];
                }
            }
            sums.add_up();
            return sums;
        }

        template <bool divides>
        void substitute(const Equations& equations, const Sums& sums, Letter* mailbox) const {
            const int lane = thread_index() % solve_lanes;
            const bool is_coupled = !divides || system_.a.diagonals() > 0;
            T right[rows], own[rows][rows], x[rows];
            ANYBLAS_UNROLL
            for (int i = 0; i < rows; ++i) {
                right[i] = equations.right[i] - sums.total(in_order(lane * rows + i));
                ANYBLAS_UNROLL
                for (int j = 0; j < i; ++j) own[i][j] = shared_.triangle[i][square(lane, lane)].at[j];
            }
            // Every lane solves its own equations in every round; they are final once the lanes above have passed
            // theirs on.
            constexpr int unrolled = divides ? 1 : 8;
#pragma unroll unrolled
            for (int source = 0; source < solve_lanes; ++source) {
                Pack<T, rows> beside[rows];
                ANYBLAS_UNROLL
                for (int i = 0; i < rows; ++i)
                    beside[i] = read_pack<rows>(shared_.triangle[i][square(lane, source)].at);
                ANYBLAS_UNROLL
                for (int i = 0; i < rows; ++i) {
                    T rest = right[i];
                    ANYBLAS_UNROLL
                    for (int j = 0; j < i; ++j) rest = is_coupled ? multiply_add(-own[i][j], x[j], rest) : rest;
                    x[i] = divides ? divide(rest, equations.factor[i]) : rest * equations.factor[i];
                }
                ANYBLAS_UNROLL
                for (int j = 0; j < rows; ++j) {
                    const T solved = shuffle(x[j], source);
                    ANYBLAS_UNROLL
                    for (int i = 0; i < rows; ++i) {
                        if (lane > source && is_coupled) right[i] = multiply_add(-beside[i].at[j], solved, right[i]);
                    }
                }
            }
            ANYBLAS_UNROLL
            for (int i = 0; i < rows; ++i) {
                const i64 index = first_ + in_order(lane * rows + i);
                if (thread_index() >= solve_lanes) break;
                if (mailbox != nullptr && number_ + 1 < steps(system_))
                    post(mailbox, in_order(lane * rows + i), index < system_.x.size ? x[i] : T{});
                if (index < system_.x.size) store(address_of_x(index), x[i]);
            }
        }

        const TriangularSystem& system_;
        Shared& shared_;
        T* a_;
        T* x_;
        Access access_;
        i64 number_, first_;
    };

    static i64 steps(const TriangularSystem& system) { return ceil_div(system.x.size, side); }

    // Steps go out by ticket, so that a block waits only for blocks that run. Each block draws one ticket too many,
    // and the very last draw resets the counter.
    static i64 draw_ticket(u32* tickets, i64 items, Shared& shared) {
        if (thread_index() == 0) {
            shared.ticket = counter_add(tickets, 1);
            if (shared.ticket == items + block_count() - 1) counter_store(tickets, 0);
        }
        barrier();
        return shared.ticket;
    }

    static void run(const Args& args, Shared& shared) {
        const TriangularSystem& system = args.system;
        const bool cooperates = args.counters != nullptr;
        const i64 turns = cooperates ? 1 : steps(system), items = system.batch * (cooperates ? steps(system) : 1);
        for (i64 item = block_index();; item += block_count()) {
            i64 number = cooperates ? draw_ticket(args.counters, items, shared) : item;
            if (number >= items) return;
            const i64 entry = take_coordinate(number, system.batch);
            ANYBLAS_NO_UNROLL
            for (i64 turn = 0; turn < turns; ++turn) {
                Step(system, entry, number + turn, shared)
                    .run(cooperates ? args.counters + 1 + entry : nullptr,
                         args.mailboxes ? reinterpret_cast<Letter*>(args.mailboxes) + entry * letters : nullptr);
            }
        }
    }
};

}  // namespace anyblas::gpu
