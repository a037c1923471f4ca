// dot, asum, nrm2, iamax and iamin in one launch. Threads, waves and then blocks are merged in a fixed order, so the
// bits never depend on timing.
#pragma once

#include "args/level1_arithmetic.hpp"
#include "generic/vector_walk.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

// A Method has a State (args/level1_arithmetic.hpp) and add(state, group, args, x, y), which reads a group into it.
template <class Config, class Method>
struct Reduce {
    using Args = ReduceArgs;
    using T = typename Config::Input;
    using State = typename Method::State;
    using Share = VectorShare<Config::threads>;
    static constexpr bool waits_itself = true;
    static_assert(sizeof(State) <= partial_bytes && Config::threads % wave_size == 0);

    struct Shared {
        State waves[Config::threads / wave_size];
        u32 flag;
    };

    static void run(const Args& args, Shared& shared) {
        const Share share(args.schedule, args.batch);
        const bool is_spare = share.entry >= args.batch;
        if constexpr (launches_overlap) take_over(args, share);
        State state = merge_team(is_spare ? State{} : read_share(args, share), share, shared);
        if (share.count > 1) {
            State* partials = static_cast<State*>(args.partials) + share.entry * share.count;
            if (share.rank == 0) store(partials + share.index, state);
            if (!arrives_last(args.counters + share.entry, share.count, shared.flag)) return;
            state = merge_team(read_partials(partials, share), share, shared);
        }
        if (share.rank == 0 && !is_spare) state.template store_result<typename Config::Output>(args, share.entry);
    }

private:
    // Memory would idle between two kernels, which matters if they are short. Long ones lose more by starting early, as
    // their blocks then land unevenly on the units.
    static void take_over(const Args& args, const Share& share) {
        constexpr int most_rounds = 8;
        const u32 spacing = share.team * pack_width<T>, span = spacing * Config::accesses;
        const bool is_short = args.batch == 1 && args.x.size <= i64{share.count} * span * most_rounds;
        const auto prefetch_first_round = [&](const Vector& view) {
            if (view.data.indirect || view.increment != 1) return;
            ANYBLAS_UNROLL
            for (int i = 0; i < Config::accesses; ++i) {
                const i64 at = i64{share.index} * span + i * spacing + share.rank * pack_width<T>;
                if (at < view.size) prefetch_into_l2(view.data.entry<T>(0) + at);
            }
        };
        if (is_short) prefetch_first_round(args.x);
        if (is_short && args.y.data.base != args.x.data.base) prefetch_first_round(args.y);
        wait_for_earlier_kernels();
        if (is_short) release_later_kernels();
    }

    static State read_share(const Args& args, const Share& share) {
        const T *x = args.x.data.entry<T>(share.entry), *y = args.y.data.entry<T>(share.entry);
        State state;
        if constexpr (is_same<State, Extreme<typename Config::Compute>>) {
            if (share.index == 0 && share.rank == 0) state = State::starting_with(load(x));
        }
        walk_vectors<Config::accesses>(share, x, args.x, y, args.y, false,
                                       [&](const auto& group) { Method::add(state, group, args, x, y); });
        return state;
    }

    static State read_partials(const State* partials, const Share& share) {
        constexpr int in_flight = 4;
        State state;
        ANYBLAS_NO_UNROLL
        for (u32 first = share.rank; first < share.count; first += in_flight * Config::threads) {
            State loaded[in_flight];
            ANYBLAS_UNROLL
            for (int i = 0; i < in_flight; ++i) {
                loaded[i] = load_shared_result(partials + min(first + i * Config::threads, share.count - 1));
            }
            ANYBLAS_UNROLL
            for (int i = 0; i < in_flight; ++i) {
                if (first + i * Config::threads < share.count) state.merge(loaded[i]);
            }
        }
        return state;
    }

    // The team's first thread gets the result.
    static State merge_team(State state, const Share& share, Shared& shared) {
        ANYBLAS_NO_UNROLL
        for (int distance = min(share.team, wave_size) / 2; distance > 0; distance /= 2) {
            state.merge(shuffle(state, lane_index() ^ distance));
        }
        if (share.team <= wave_size) return state;
        const int wave = thread_index() / wave_size;
        if (lane_index() == 0) shared.waves[wave] = state;
        barrier();
        if (share.rank == 0) {
            ANYBLAS_UNROLL
            for (int later = 1; later < Config::threads / wave_size; ++later) {
                if (later * wave_size < share.team) state.merge(shared.waves[wave + later]);
            }
        }
        barrier();
        return state;
    }
};

// The sum of add_term(sum, i, j) over element j of each access i that lies inside the vector.
template <class S, class Group, class AddTerm>
S sum_over(const Group& group, AddTerm add_term) {
    S total{};
    ANYBLAS_UNROLL
    for (int i = 0; i < Group::count; ++i) {
        S sum{};
        ANYBLAS_UNROLL
        for (int j = 0; j < Group::width; ++j) sum = add_term(sum, i, j);
        total = total + (group.is_inside(i) ? sum : S{});
    }
    return total;
}

template <class S>
struct DotMethod {
    using State = Sum<S>;

    template <class Group, class T>
    static void add(State& state, const Group& group, const ReduceArgs& args, const T* x, const T* y) {
        typename Group::Values xs, ys;
        group.read(xs, x, args.x.increment);
        group.read(ys, y, args.y.increment);
        state.merge({sum_over<S>(group, [&](S sum, int i, int j) {
            return multiply_add(conjugate_if(args.x.conjugate, convert<S>(xs[i].at[j])), convert<S>(ys[i].at[j]), sum);
        })});
    }
};

template <class R>
struct AsumMethod {
    using State = Sum<R>;

    template <class Group, class T>
    static void add(State& state, const Group& group, const ReduceArgs& args, const T* x, const T* /*y*/) {
        typename Group::Values xs;
        group.read(xs, x, args.x.increment);
        state.merge({sum_over<R>(group, [&](R sum, int i, int j) { return sum + sum_of_parts(xs[i].at[j]); })});
    }
};

template <class R>
struct NormMethod {
    using State = SumOfSquares<R>;

    template <class Group, class T>
    static void add(State& state, const Group& group, const ReduceArgs& args, const T* x, const T* /*y*/) {
        typename Group::Values xs;
        group.read(xs, x, args.x.increment);
        const auto squares = [&](R scale) {
            return sum_over<R>(group, [&](R sum, int i, int j) {
                const Complex<R> value = times_real(scale, convert<Complex<R>>(xs[i].at[j]));
                if constexpr (is_complex_v<T>) sum += value.im * value.im;
                return sum + value.re * value.re;
            });
        };
        const R scale = state.add_or_find_scale(squares(1));
        if (scale != 1) state.add_scaled(scale, squares(scale));
    }
};

template <class R>
struct ExtremeMethod {
    using State = Extreme<R>;

    // An access that repeats the first changes nothing.
    template <class Group, class T>
    static void add(State& state, const Group& group, const ReduceArgs& args, const T* x, const T* /*y*/) {
        typename Group::Values xs;
        group.read(xs, x, args.x.increment);
        ANYBLAS_UNROLL
        for (int i = 0; i < Group::count; ++i) {
            R best = -infinity<R>();
            int best_at = 0;
            ANYBLAS_UNROLL
            for (int j = 0; j < Group::width; ++j) {
                const R key = State::key_of(args, xs[i].at[j]);
                best_at = key > best ? j : best_at;
                best = key > best ? key : best;
            }
            state.merge({best, group.first + (group.offset(i) + best_at * Group::apart)});
        }
    }
};

template <class Config>
struct ReduceDot : Reduce<Config, DotMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceAsum : Reduce<Config, AsumMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceNorm : Reduce<Config, NormMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceExtreme : Reduce<Config, ExtremeMethod<typename Config::Compute>> {};

}  // namespace anyblas::gpu
