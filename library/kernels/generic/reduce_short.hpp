// The reductions on a batch of short vectors. A team takes a whole one in a few rounds, or several tiny ones at once.
#pragma once

#include "generic/entry_addresses.hpp"
#include "generic/reduction_methods.hpp"

namespace anyblas::gpu {

template <class Config, class Method>
struct ReduceShort {
    using Args = ElementArgs<ReduceArgs>;
    using T = typename Config::Input;
    using State = typename Method::State;
    using Shared = TeamMerger<State, Config::threads>;
    static constexpr bool takes_head_start = true, waits_itself = true;
    static constexpr int count = Config::accesses * pack_width<T>;
    static_assert((Config::threads & (Config::threads - 1)) == 0, "threads must be a power of two");

    static void run(const Args& args, Shared& shared) {
        if constexpr (takes_tiny_vectors(count) && count > terms_of_tiny_vectors) {
            if (args.element_schedule.terms < count) return reduce<terms_of_tiny_vectors>(args, shared);
        }
        reduce<count>(args, shared);
    }

private:
    struct Team {
        u32 size, rank;
        u32 first_entry, apart;

        u32 entry(int index) const { return first_entry + index * apart; }
    };

    template <int Terms>
    static void reduce(const Args& args, Shared& shared) {
        constexpr int entries = count / Terms;
        const ElementSchedule& schedule = args.element_schedule;
        const u32 batch = args.batch, first_entry = block_index() * schedule.entries, size = args.x.size;
        prefetch_pointers<Config::threads>(args.x.data, schedule, first_entry, batch);
        if (Method::reads_y) prefetch_pointers<Config::threads>(args.y.data, schedule, first_entry, batch);
        const u32 teams = 1 << schedule.abreast_log, lanes = Config::threads >> schedule.abreast_log;
        const Team team{lanes, thread_index() & (lanes - 1), first_entry + thread_index() * teams / Config::threads,
                        teams};
        u32 own[entries];
        ANYBLAS_UNROLL
        for (int index = 0; index < entries; ++index) own[index] = min(team.entry(index), batch - 1);
        wait_for_earlier_kernels();
        if (schedule.releases_early) release_later_kernels();

        const auto x = origins<T>(args.x.data, own), y = Method::reads_y ? origins<T>(args.y.data, own) : x;
        State states[entries];
        ANYBLAS_NO_UNROLL
        for (u32 at = team.rank; at < size; at += Terms * team.size) {
            add_round(states, args, AccessGroup<T, Terms, Access::loose>{at, team.size, size - at}, x, y);
            if (entries > 1) break;  // as they are tiny
        }
        if constexpr (entries > 1) {
            merge_and_store(args, team, states);
        } else {
            store_result(args, team, 0, shared.merge(states[0], team.size, team.rank));
        }
    }

    // The halves of a team trade halves of their entries, so each step has half as many to merge as the one before.
    template <int Entries>
    static void merge_and_store(const ReduceArgs& args, const Team& team, const State (&states)[Entries]) {
        if constexpr (Entries == 1) {
            store_result(args, team, 0, merge_lanes(states[0], team.size));
        } else if (team.size == 1) {
            ANYBLAS_UNROLL
            for (int index = 0; index < Entries; ++index) store_result(args, team, index, states[index]);
        } else {
            const u32 half = team.size / 2;
            const bool keeps_later = team.rank >= half;
            State kept[Entries / 2];
            ANYBLAS_UNROLL
            for (int i = 0; i < Entries / 2; ++i) {
                const State early = states[i], late = states[Entries / 2 + i];
                kept[i] = keeps_later ? late : early;
                kept[i].merge(shuffle(keeps_later ? early : late, lane_index() ^ half));
            }
            merge_and_store(args, {half, team.rank & (half - 1), team.entry(keeps_later ? Entries / 2 : 0), team.apart},
                            kept);
        }
    }

    static void store_result(const ReduceArgs& args, const Team& team, int index, const State& state) {
        if (team.rank == 0 && team.entry(index) < static_cast<u32>(args.batch))
            state.template store_result<typename Config::Output>(args, team.entry(index));
    }

    template <class Group, int Entries>
    static void add_round(State (&states)[Entries], const ReduceArgs& args, const Group& group,
                          const Addresses<T, Entries>& x, const Addresses<T, Entries>& y) {
        constexpr int terms = Group::count;
        // Beyond the end it repeats the last element, which is cheaper to find than the group's first.
        const auto read = [&](T(&values)[count], const Addresses<T, Entries>& origins, const Vector& vector) {
            Addresses<T, count> addresses;
            ANYBLAS_UNROLL
            for (int i = 0; i < count; ++i) {
                const u32 element = min<u32>(group.first + i % terms * group.spacing, vector.size - 1);
                addresses.at[i] = address_of<T>(origins.at[i / terms], vector, element);
            }
            addresses.read(values);
        };
        T xs[count], ys[count] = {};
        read(xs, x, args.x);
        if (Method::reads_y) read(ys, y, args.y);

        ANYBLAS_UNROLL
        for (int index = 0; index < Entries; ++index) {
            typename Group::Values of_x, of_y;
            ANYBLAS_UNROLL
            for (int i = 0; i < terms; ++i) {
                of_x[i] = {xs[index * terms + i]};
                of_y[i] = {ys[index * terms + i]};
            }
            if constexpr (minds_first_element<State, T>) {
                if (group.first == 0) states[index] = State::starting_with(of_x[0].at[0]);
            }
            Method::add(states[index], group, args, of_x, of_y);
        }
    }
};

template <class Config>
struct ReduceShortDot : ReduceShort<Config, DotMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceShortAsum : ReduceShort<Config, AsumMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceShortNorm : ReduceShort<Config, NormMethod<typename Config::Compute>> {};
template <class Config>
struct ReduceShortExtreme : ReduceShort<Config, ExtremeMethod<typename Config::Compute, i32>> {};

}  // namespace anyblas::gpu
