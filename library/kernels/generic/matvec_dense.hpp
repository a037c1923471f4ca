// The product of a general matrix, or its transpose, and a vector. A team may have any number of threads, so short
// columns leave no lane idle, and with no band to mind there are registers for many blocks at once.
#pragma once

#include "generic/matvec_entry.hpp"
#include "primitives/cooperation.hpp"

namespace anyblas::gpu {

template <class Config>
struct DenseMatvecKernel {
    using Args = DenseMatvecArgs;
    static constexpr bool takes_head_start = true, waits_itself = true;
    using Entry = MatvecEntry<Config>;
    using Input = typename Entry::Input;
    using T = typename Entry::T;
    static constexpr bool transposed = is_transposed<Config>();
    static constexpr int rows = Entry::rows, cols = Config::columns, threads = level2_threads;
    static constexpr int slot_size = transposed ? cols : rows;
    using Sums = Pack<T, slot_size>;

    struct Shared {
        T sums[slot_size][threads + 32 / slot_size];  // padded, so that a slot's sums lie on different banks
        u32 flag;
    };

    static void run(const Args& args, Shared& shared) {
        const auto [turn, abreast] = args.by_abreast.divide(block_index());
        const u32 first_item = turn * args.teams + abreast * args.by_split.value();
        const u32 teams = min(args.teams, args.items - first_item);
        const auto [team, rank] = args.by_team_size.divide(thread_index());
        const auto [part, slot] = args.by_slots.divide(rank);
        if (args.product.has_pointer_arrays && rank == 0 && team < teams) {
            prefetch_for(args, first_item + team);
            prefetch_for(args, first_item + team + pointer_blocks_ahead * args.teams);
        }
        wait_for_earlier_kernels();
        Sums sums{};
        if (team < teams) {
            const Place place = place_of(args, first_item + team, slot);
            if (const Entry entry = Entry::in_one_trip(args.product, place.entry);
                entry.multiplies && place.first < args.product.y.size) {
                if (part == 0 && args.by_split.value() == 1) entry.prefetch_y(place.first);
                if (moves_whole(entry.a) && moves_whole(entry.x)) {
                    with_loads(args.product.a.is_streamed, [&, part = part]<class Loads>(Loads) {
                        sums = walk<WholeLoads<Loads>, WholeLoads<>>(args, entry, place, part);
                    });
                } else {
                    sums = walk<PlainLoads, PlainLoads>(args, entry, place, part);
                }
            }
        }
        const auto finish = [&](u32 of_team, u32 of_slot, int i, T sum) {
            const Place place = place_of(args, first_item + of_team, of_slot);
            if (place.first + i < args.product.y.size) Entry(args.product, place.entry).finish(place.first + i, sum);
        };

        // Where the sums are split, a block is one team. The last to finish its share of a tile adds them all up.
        if (const u32 split = args.by_split.value(), slots = args.by_slots.value(); split > 1) {
            const auto [tile, share] = args.by_split.divide(first_item);
            Sums* partials = static_cast<Sums*>(args.partials) + u64{tile} * split * slots;
            // ROCm 5's compiler cannot capture a structured binding.
            add_up(args, shared, 1, sums, [&, share = share](u32, u32 of_slot, int i, T sum) {
                store(&partials[share * slots + of_slot].at[i], sum);
            });
            if (!arrives_last(args.counters + tile, split, shared.flag)) return;
            const u32 thread = computed_here(thread_index()), own = args.by_slots.divide(thread).quotient;
            const int count = own < min(args.parts, split) ? (split - own + args.parts - 1) / args.parts : 0;
            sums = add_shared_results<max<int>(dense_merge_bytes / sizeof(Sums), 1)>(partials + thread, count,
                                                                                     args.parts * slots);
        }
        add_up(args, shared, teams, sums, finish);
    }

private:
    struct Place {
        u32 entry, share;
        i64 first;  // element of y
    };
    static Place place_of(const Args& args, u32 item, u32 slot) {
        const auto [of_batch, share] = args.by_split.divide(item);
        const auto [entry, tile] = args.by_tiles.divide(of_batch);
        return {entry, share, (i64{tile} * args.by_slots.value() + slot) * slot_size};
    }

    static void prefetch_for(const Args& args, u32 item) {
        const Place place = place_of(args, item, 0);
        if (place.share == 0 && place.first == 0) prefetch_pointers(args.product, place.entry);
    }

    // The parts of all of a tile's teams take turns along the sums, so that together they sweep memory in order. A turn
    // is a pack of each column, or in the plain layout a column, of which a thread takes `cols` at a time.
    template <class Loads, class VectorLoads>
    static Sums walk(const Args& args, const Entry& entry, Place place, u32 part) {
        const Matvec& product = entry.product;
        constexpr int terms = transposed ? rows : cols;
        const i64 pitch = product.a.pitch;
        const int apart = transposed ? 1 : args.parts, step = args.parts * terms;
        const int inside = min<i64>(product.y.size - place.first, slot_size);
        // A wave whose lanes load in both ways waits for memory twice. So in the plain layout a column's last pack
        // takes the padding along while more columns follow: the sums of those rows are never stored.
        const int beyond_step = step + 1, never = step + 2;
        const int least_for_packs = !is_pack_aligned<rows>(entry.a, pitch) ? never
                                    : transposed                           ? rows
                                    : inside >= rows                       ? 0
                                                                           : beyond_step;
        const bool conjugate = transposed && product.conjugate;  // x and the sums, which are fewer than A's elements
        Sums sums{};
        ANYBLAS_NO_UNROLL
        for (i64 at = place.share * step + part * (transposed ? rows : 1); at < product.x.size;
             at += args.by_split.value() * step) {
            const int left = min<i64>(product.x.size - at, transposed ? step : beyond_step),
                      height = transposed ? left : inside;
            Cursor<Input> column(entry.a, transposed ? place.first * pitch + at : at * pitch + place.first,
                                 apart * pitch);
            Pack<Input, rows> a[cols] = {};
            const auto load_columns = [&](auto read) {
                ANYBLAS_UNROLL
                for (int j = 0; j < cols; ++j, column.advance()) {
                    if (j == 0 || (transposed ? j < inside : j * apart < left)) a[j] = read(column.at());
                }
            };
            if (rows > 1 && left >= least_for_packs) {
                load_columns([](const Input* first) { return Loads::template pack<rows>(first); });
            } else {
                load_columns([&](const Input* first) { return load_some<rows, Loads>(first, height); });
            }
            const auto x = entry.template load_x<terms, VectorLoads, transposed>(at, apart, left);
            ANYBLAS_UNROLL
            for (int i = 0; i < rows * cols; ++i) {
                const int row = i % rows, col = i / rows;
                T& sum = sums.at[transposed ? col : row];
                sum = multiply_add(convert<T>(a[col].at[row]),
                                   conjugate_if(conjugate, convert<T>(x.at[transposed ? row : col])), sum);
            }
        }
        ANYBLAS_UNROLL
        for (T& sum : sums.at) sum = conjugate_if(conjugate, sum);
        return sums;
    }

    // Calls use(team, slot, index in the slot, total). Neighbouring lanes of a wave add up the parts of each sum.
    template <class Use>
    static void add_up(const Args& args, Shared& shared, u32 teams, const Sums& own, Use use) {
        ANYBLAS_UNROLL
        for (int i = 0; i < slot_size; ++i) shared.sums[i][thread_index()] = own.at[i];
        barrier();
        const u32 adders = 1 << args.adder_bits, adder = thread_index() & (adders - 1), slots = args.by_slots.value();
        ANYBLAS_NO_UNROLL
        for (u32 first = (thread_index() - lane_index()) >> args.adder_bits; first < teams * slots * slot_size;
             first += threads >> args.adder_bits) {
            const u32 result = first + (lane_index() >> args.adder_bits), i = result % slot_size;
            const auto [team, slot] = args.by_slots.divide(result / slot_size);
            T sum{};
            ANYBLAS_NO_UNROLL
            for (u32 part = adder; part < args.parts && team < teams; part += adders)
                sum = sum + shared.sums[i][(team * args.parts + part) * slots + slot];
            ANYBLAS_NO_UNROLL
            for (u32 apart = adders / 2; apart > 0; apart /= 2) sum = sum + shuffle(sum, lane_index() ^ apart);
            if (adder == 0 && team < teams) use(team, slot, i, sum);
        }
    }
};

}  // namespace anyblas::gpu
