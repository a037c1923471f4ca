// dot, asum, nrm2, iamax and iamin in one launch. Threads, waves and then blocks are merged in a fixed order, so the
// bits never depend on timing.
#pragma once

#include "generic/reduction_methods.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

template <class Config, class Method>
struct Reduce {
    using Args = ReduceArgs;
    using T = typename Config::Input;
    using State = typename Method::State;
    using Share = VectorShare<Config::threads>;
    static constexpr bool waits_itself = true;
    static_assert(sizeof(State) <= partial_bytes && Config::threads % wave_size == 0);

    struct Shared {
        TeamMerger<State, Config::threads> merger;
        u32 flag;
    };

    static void run(const Args& args, Shared& shared) {
        const Share share(args.schedule, args.batch);
        const bool is_spare = share.entry >= args.batch;
        if constexpr (launches_overlap) take_over(args, share);
        State state = shared.merger.merge(is_spare ? State{} : read_share(args, share), share.team, share.rank);
        if (share.count > 1) {
            State* partials = static_cast<State*>(args.partials) + share.entry * share.count;
            if (share.rank == 0) store(partials + share.index, state);
            if (!arrives_last(args.counters + share.entry, share.count, shared.flag)) return;
            state = shared.merger.merge(read_partials(partials, share), share.team, share.rank);
        }
        if (share.rank == 0 && !is_spare) state.template store_result<typename Config::Output>(args, share.entry);
    }

private:
    // Memory would idle between two kernels, which matters if they are short.
    static void take_over(const Args& args, const Share& share) {
        const u32 spacing = share.team * pack_width<T>, span = spacing * Config::accesses;
        const auto prefetch_first_round = [&](const Vector& view) {
            if (view.data.indirect) {
                if (share.index == 0 && share.rank == 0) prefetch_into_l2(view.data.from_entry(share.entry).base);
            } else if (view.increment == 1) {
                ANYBLAS_UNROLL
                for (int i = 0; i < Config::accesses; ++i) {
                    const i64 at = i64{share.index} * span + i * spacing + share.rank * pack_width<T>;
                    if (at < view.size) prefetch_into_l2(view.data.entry<T>(share.entry) + at);
                }
            }
        };
        if (block_index() < args.schedule.early_blocks && share.entry < args.batch) {
            prefetch_first_round(args.x);
            if (args.y.data.base != args.x.data.base) prefetch_first_round(args.y);
        }
        wait_for_earlier_kernels();
        if (args.schedule.early_blocks > 0) release_later_kernels();
    }

    static State read_share(const Args& args, const Share& share) {
        const T *x = args.x.data.entry<T>(share.entry), *y = args.y.data.entry<T>(share.entry);
        State state;
        if constexpr (minds_first_element<State, T>) {
            if (share.index == 0 && share.rank == 0) state = State::starting_with(load(x));
        }
        walk_vectors<Config::accesses>(share, x, args.x, y, args.y, args.x.size, false,
                                       [&]<class Group>(const Group& group) {
                                           typename Group::Values xs, ys = {};
                                           group.read(xs, x, args.x.increment);
                                           if (Method::reads_y) group.read(ys, y, args.y.increment);
                                           Method::add(state, group, args, xs, ys);
                                       });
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
};

template <class Config>
struct ReduceDot : Reduce<Config, DotMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceAsum : Reduce<Config, AsumMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceNorm : Reduce<Config, NormMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceExtreme : Reduce<Config, ExtremeMethod<typename Config::Compute, i64>> {};

}  // namespace anyblas::gpu
