// The product of a general matrix, or its transpose, and a short vector. Each sum is a few loads, so what counts is
// the work around them: a wave keeps its results in registers to the end, and needs no shared memory or barrier.
#pragma once

#include "generic/matvec_entry.hpp"

namespace anyblas::gpu {

template <class Config>
struct ShortMatvecKernel {
    using Args = ShortMatvecArgs;
    struct Shared {};
    static constexpr bool takes_head_start = true;
    using Entry = MatvecEntry<Config>;
    using Input = typename Entry::Input;
    using T = typename Entry::T;
    static constexpr bool transposed = is_transposed<Config>();
    static constexpr int results = Config::results, terms = Config::terms;
    using Sums = Pack<T, results>;
    static_assert((results & (results - 1)) == 0, "results must be a power of two");

    static void run(const Args& args, Shared& /*shared*/) {
        const Place place(args);
        if (place.entry >= static_cast<u32>(args.product.batch) || place.own >= args.product.y.size) return;
        if (args.product.has_pointer_arrays && thread_index() % short_matvec_team == 0) {
            const auto [entry, tile] = args.by_tiles.divide(item_of(thread_index()) + pointer_blocks_ahead * teams);
            if (tile == 0) prefetch_pointers(args.product, entry);
        }
        Sums sums{};
        if (const Entry entry = Entry::in_one_trip(args.product, place.entry); entry.multiplies) {
            sums = moves_whole(entry.a) && moves_whole(entry.x) ? walk<WholeLoads<>>(entry, place)
                                                                : walk<PlainLoads>(entry, place);
        }
        // These are cheaper to work out again than to keep in registers.
        const Place again(args);
        finish(Entry(args.product, again.entry), again, sums);
    }

private:
    static constexpr u32 teams = level2_threads / short_matvec_team;
    static u32 item_of(u32 thread) { return block_index() * teams + thread / short_matvec_team; }

    // A lane has a part of the sums of results `first`, `first + apart` and so on.
    struct Place {
        explicit Place(const Args& args) {
            const u32 thread = computed_here(thread_index());
            const int part_bits = transposed ? args.part_bits : 0;
            const Divisor::Result item = args.by_tiles.divide(item_of(thread));
            entry = item.quotient;
            parts = 1 << part_bits;
            part = thread & (parts - 1);
            apart = wave_size >> part_bits;
            own = i64{item.remainder} * args.tile + thread % short_matvec_team / wave_size * apart * results;
            // The last wave steps back, so that all of its loads lie inside the matrix.
            first = min(own, args.product.y.size - apart * results) + (thread % wave_size >> part_bits);
        }

        u32 entry;
        int parts, part, apart;
        i64 own, first;  // results before `own` are another wave's
    };

    template <class Loads>
    static Sums walk(const Entry& entry, const Place& place) {
        const Matvec& product = entry.product;
        const i64 pitch = product.a.pitch;
        const int length = product.x.size;
        const bool is_aligned = is_pack_aligned<terms>(entry.a, pitch);
        if (transposed || product.batch > 1)  // one long y was measured to lose by it
            entry.prefetch_y(place.first +
                             (transposed ? place.part % results * place.apart : lane_index() * (results - 1)));
        const bool conjugate = transposed && product.conjugate;  // x and the sums, which are fewer than A's elements
        Sums sums{};
        ANYBLAS_NO_UNROLL
        for (int at = place.part * terms; at < length; at += place.parts * terms) {
            const int left = length - at;
            Pack<Input, terms> a[results] = {};
            if constexpr (transposed) {
                Cursor<Input> column(entry.a, place.first * pitch + at, place.apart * pitch);
                const auto load_columns = [&](auto read) {
                    ANYBLAS_UNROLL
                    for (int r = 0; r < results; ++r, column.advance()) a[r] = read(column.at());
                };
                if (is_aligned && left >= terms) {
                    load_columns([](const Input* first) { return load_pack<terms>(first); });
                } else {
                    load_columns([&](const Input* first) { return load_some<terms, Loads>(first, left); });
                }
            } else {
                Cursor<Input> column(entry.a, at * pitch + place.first, pitch);
                ANYBLAS_UNROLL
                for (int t = 0; t < terms; ++t, column.advance()) {
                    ANYBLAS_UNROLL
                    for (int r = 0; r < results; ++r) {
                        if (t == 0 || t < left) a[r].at[t] = Loads::element(column.at(r * wave_size));
                    }
                }
            }
            const auto x = entry.template load_x<terms, Loads>(at, 1, left);
            ANYBLAS_UNROLL
            for (int i = 0; i < results * terms; ++i) {
                const int r = i % results, t = i / results;
                sums.at[r] =
                    multiply_add(convert<T>(a[r].at[t]), conjugate_if(conjugate, convert<T>(x.at[t])), sums.at[r]);
            }
        }
        ANYBLAS_UNROLL
        for (T& sum : sums.at) sum = conjugate_if(conjugate, sum);
        return sums;
    }

    // Pairs of lanes trade halves of their sums, until each sum is whole and in one lane.
    template <int Count>
    static void finish(const Entry& entry, Place place, Pack<T, Count> sums) {
        if constexpr (transposed && Count > 1) {
            if (place.parts > 1) {
                place.parts /= 2;
                const bool keeps_later = (place.part & place.parts) != 0;
                Pack<T, Count / 2> kept;
                ANYBLAS_UNROLL
                for (int r = 0; r < Count / 2; ++r) {
                    const T early = sums.at[r], late = sums.at[Count / 2 + r];
                    kept.at[r] =
                        (keeps_later ? late : early) + shuffle(keeps_later ? early : late, lane_index() ^ place.parts);
                }
                if (keeps_later) place.first += Count / 2 * place.apart;
                return finish(entry, place, kept);
            }
        } else if constexpr (transposed) {
            ANYBLAS_NO_UNROLL
            for (int other = place.parts / 2; other > 0; other /= 2)
                sums.at[0] = sums.at[0] + shuffle(sums.at[0], lane_index() ^ other);
            if ((place.part & (place.parts - 1)) != 0) return;
        }
        const i64 increment = entry.product.y.increment;
        const int foreign = place.own - place.first;
        using Output = typename Entry::Output;
        Output old[Count] = {};
        if (!(entry.beta == T{})) {
            Cursor<Output> y(entry.y, place.first * increment, place.apart * increment);
            ANYBLAS_UNROLL
            for (int r = 0; r < Count; ++r, y.advance()) {
                if (r * place.apart >= foreign) old[r] = load(y.at());
            }
        }
        Cursor<Output> y(entry.y, place.first * increment, place.apart * increment);
        ANYBLAS_UNROLL
        for (int r = 0; r < Count; ++r, y.advance()) {
            if (r * place.apart >= foreign) store_whole(y.at(), entry.result(sums.at[r], old[r]));
        }
    }
};

}  // namespace anyblas::gpu
