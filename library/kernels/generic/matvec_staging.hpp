// How a block of matvec_staged brings its share of the operands into shared memory. It moves runs of elements, which
// keep their place within a pack. So all but their ends move as packs, and all of those are in flight at once.
#pragma once

#include "generic/matvec_entry.hpp"

namespace anyblas::gpu {

// Where an entry's operands start in shared memory, and its y in global memory.
template <class T>
struct StagedEntry {
    u32 a, x, y;
    T* output;
};

template <class Config>
struct Staging {
    using T = typename Config::Compute;
    static constexpr u32 threads = Config::threads, width = pack_width<T>, packs = Config::shared_kib * 1024 / 16;
    static constexpr u32 own_packs = packs / threads;
    static_assert(packs % threads == 0 && own_packs < 32, "each thread must fill 1 to 31 packs of shared_kib");

    // Elements `start` to `end` of shared memory.
    struct Run {
        u64 origin;  // the address that element 0 would come from
        u32 start, end;
    };

    // It starts in that pack of shared memory, as far into it as `from` is into its own.
    static Run run_of(u64 from, u32 pack, u32 count) {
        const u32 start = pack * width + static_cast<u32>(from / sizeof(T) % width);
        return {from - start * sizeof(T), start, start + count};
    }
    static const T* source(u64 origin, u32 element) { return reinterpret_cast<const T*>(origin + element * sizeof(T)); }

    // `filled` has a bit for each of the thread's packs that was loaded.
    static void write_packs(const Pack<T, width> (&loaded)[own_packs], u32 filled, T* shared) {
        ANYBLAS_UNROLL
        for (u32 i = 0; i < own_packs; ++i) {
            if ((filled >> i & 1) != 0) write_pack(shared + (thread_index() + i * threads) * width, loaded[i]);
        }
    }
};

// For a contiguous batch: one run for each operand, which minds neither columns nor entries, and takes the gaps along.
template <class Config>
class WholeStaging : Staging<Config> {
    using Base = Staging<Config>;
    using Base::own_packs, Base::source, Base::threads, Base::width;
    using T = typename Base::T;
    using Run = typename Base::Run;

public:
    // The results that a block takes: `count` of them, from the one after `skipped` in its first entry.
    struct Share {
        explicit Share(const StagedMatvecArgs& args)
            : first(block_index() * args.tile),
              count(min(args.tile, args.results - first)),
              first_entry(args.by_results.divide(first).quotient),
              skipped(args.by_results.divide(first).remainder),
              entries(args.by_results.divide(skipped + count - 1).quotient + 1),
              last(args.by_results.divide(skipped + count - 1).remainder) {}

        u32 first, count, first_entry, skipped, entries;
        u32 last;  // result, counted within its entry
    };

    WholeStaging(const StagedMatvecArgs& args, const Share& share, const MatvecEntry<Config>& entry, T* shared)
        : args_(args),
          skipped_(share.skipped),
          a_(run_for(share, entry.a, args.product.a.data.stride, args.walk.by_result, entry.multiplies,
                     (args.product.x.size - 1) * args.walk.by_term + 1, 0)),
          x_(run_for(share, entry.x, args.product.x.data.stride, 0, entry.multiplies, args.product.x.size, a_.end)),
          y_(run_for(share, entry.y, args.product.y.data.stride, 1, !(entry.beta == T{}), 1, x_.end)),
          output_(entry.y + (share.first_entry * args.product.y.data.stride + share.skipped)),
          shared_(shared) {}

    template <class Loads>
    void copy() const {
        const u32 of_x = filled_by(x_), of_y = filled_by(y_), filled = computed_here(filled_by(a_) | of_x | of_y);
        const u32 own = thread_index() * width;
        Pack<T, width> loaded[own_packs] = {};
        ANYBLAS_UNROLL
        for (u32 i = 0; i < own_packs; ++i) {
            const T* first = (of_y >> i & 1) != 0   ? source(y_.origin, own)
                             : (of_x >> i & 1) != 0 ? source(x_.origin, own)
                                                    : source(a_.origin, own);
            if ((filled >> i & 1) != 0) loaded[i] = Loads::template pack<width>(first + i * threads * width);
        }
        if constexpr (width > 1) copy_ends();
        barrier();  // or ptxas puts some writes right after their loads, which holds up the rest
        Base::write_packs(loaded, filled, shared_);
    }

    // The first entry's start may lie before the block's share.
    StagedEntry<T> entry(u32 index) const {
        const Matvec& product = args_.product;
        const auto into = [&](const Batch& data) { return index * static_cast<u32>(data.stride); };
        const u32 before = into(product.y.data) - skipped_;
        return {a_.start - skipped_ * args_.walk.by_result + into(product.a.data), x_.start + into(product.x.data),
                y_.start + before, output_ + static_cast<int>(before)};
    }
    // The results that would precede the block's in a sector.
    u32 results_into_sector() const { return reinterpret_cast<u64>(output_) % cache_sector_bytes / sizeof(T); }

private:
    // Each result needs `span` elements of the array, `by_result` after the one before it.
    static Run run_for(const Share& share, const T* array, i64 stride, u32 by_result, bool is_read, u32 span,
                       u32 used) {
        const u64 first = share.first_entry * stride + u64{share.skipped} * by_result;
        const u32 to_last = (share.entries - 1) * static_cast<u32>(stride) + (share.last - share.skipped) * by_result;
        return Base::run_of(reinterpret_cast<u64>(array) + first * sizeof(T), (used + width - 1) / width,
                            is_read ? to_last + span : 0);
    }

    // A bit for each of this thread's packs that the run fills.
    static u32 filled_by(const Run& run) {
        const auto before = [](u32 pack) { return (1U << (pack + threads - 1 - thread_index()) / threads) - 1; };
        return before(run.end / width) & ~before((run.start + width - 1) / width);
    }

    // One thread for each element that may lie before a run's whole packs, and one for each that may lie after them.
    void copy_ends() const {
        const u32 thread = thread_index(), operand = thread / (2 * width);
        if (operand > 2) return;
        const auto pick = [&](auto of_a, auto of_x, auto of_y) {
            return operand == 0 ? of_a : operand == 1 ? of_x : of_y;
        };
        const u32 start = pick(a_.start, x_.start, y_.start), end = pick(a_.end, x_.end, y_.end);
        const u32 head_end = (start + width - 1) / width * width;
        const bool is_head = thread / width % 2 == 0;
        const u32 element = (is_head ? start : max(head_end, end / width * width)) + thread % width;
        if (element < (is_head ? min(head_end, end) : end))
            write_pack<1>(shared_ + element, load_pack<1>(source(pick(a_.origin, x_.origin, y_.origin), element)));
    }

    const StagedMatvecArgs& args_;
    u32 skipped_;
    Run a_, x_, y_;
    T* output_;
    T* shared_;
};

// For entries that lie anywhere: three runs for each, laid out as in StagedSlot.
template <class Config>
class EntryStaging : Staging<Config> {
    using Base = Staging<Config>;
    using Base::own_packs, Base::source, Base::threads, Base::width;
    using T = typename Base::T;
    using Run = typename Base::Run;

public:
    // The `count` results that a block takes: `each` of every entry, from `first` on.
    struct Share {
        static constexpr u32 skipped = 0;  // of those in shared memory

        explicit Share(const StagedMatvecArgs& args)
            : first_entry(args.by_pieces.divide(block_index()).quotient * args.entries),
              entries(min<u32>(args.entries, args.product.batch - first_entry)),
              first(args.by_pieces.divide(block_index()).remainder * args.tile),
              each(min(args.tile, args.by_results.value() - first)),
              count(entries * each) {}

        u32 first_entry, entries, first, each, count;
    };

    // No earlier block fetches those of the first wave in time.
    static void prefetch_first_pointers(const StagedMatvecArgs& args) {
        if (!args.product.has_pointer_arrays || block_index() >= first_wave) return;
        const Share share(args);
        if (share.first != 0) return;
        for (u32 index = thread_index(); index < share.entries; index += threads)
            prefetch_pointers(args.product, share.first_entry + index);
    }

    EntryStaging(const StagedMatvecArgs& args, const Share& share, const MatvecEntry<Config>& entry, T* shared)
        : args_(args),
          entries_(share.entries),
          shared_(shared),
          runs_(reinterpret_cast<Run*>(shared + entries_ * args.by_slot.value() * width)) {
        const Matvec& product = args.product;
        // The next call's pointers can then be on their way. Where it has a head start, this was measured to lose.
        if (product.has_pointer_arrays && block_count() > first_wave) release_later_kernels();
        const u32 length = entry.multiplies ? product.x.size : 0;
        const u32 span =
            entry.multiplies ? (length - 1) * args.walk.by_term + (share.each - 1) * args.walk.by_result + 1 : 0;
        ANYBLAS_NO_UNROLL
        for (u32 index = thread_index(); index < entries_; index += threads) {
            const u32 in_batch = share.first_entry + index, slot = index * args.by_slot.value();
            const auto origins = entry.origins(in_batch);
            // Here, or ptxas uses the first pointers before it has loaded the last.
            if (product.has_pointer_arrays && share.first == 0 && index % pointers_per_sector == 0)
                prefetch_pointers(product, in_batch + args.by_pieces.divide(blocks_ahead).quotient * entries_);
            MatvecEntry<Config> own = entry;
            own.point_at(in_batch, origins);
            note_run(3 * index, own.a + u64{share.first} * args.walk.by_result, slot, span);
            note_run(3 * index + 1, own.x, slot + args.slot.x, length);
            note_run(3 * index + 2, own.y + share.first, slot + args.slot.y, entry.beta == T{} ? 0 : share.each);
        }
        barrier();
    }

    template <class Loads>
    void copy() const {
        if (has_many_ends(entries_, width, threads)) return copy_elements();
        Pack<T, width> loaded[own_packs] = {};
        u32 filled = 0;
        ANYBLAS_UNROLL
        for (u32 i = 0; i < own_packs; ++i) {
            const u32 pack = thread_index() + i * threads, element = pack * width;
            const Run run = run_in(pack);
            const bool is_whole = element >= run.start && element + width <= run.end && moves_as_packs(run);
            if (is_whole) loaded[i] = Loads::template pack<width>(source(run.origin, element));
            filled |= u32{is_whole} << i;
        }
        filled = computed_here(filled);
        copy_ends();
        Base::write_packs(loaded, filled, shared_);
    }

    StagedEntry<T> entry(u32 index) const {
        const auto start_of = [&](u32 run) { return read_pack<1>(&runs_[run].start).at[0]; };
        const Run y = run_at(3 * index + 2);
        return {start_of(3 * index), start_of(3 * index + 1), y.start, reinterpret_cast<T*>(y.origin) + y.start};
    }
    u32 results_into_sector() const { return 0; }

private:
    static constexpr u32 blocks_ahead = pointer_blocks_ahead * 16 / Config::shared_kib;
    static constexpr u32 first_wave = 3 * blocks_ahead;  // a little more than an H100 runs at once

    static_assert(3 * sizeof(Run) == StagedSlot::run_bytes);

    static bool moves_as_packs(const Run& run) { return moves_whole(source(run.origin, 0)); }

    void note_run(u32 run, const T* array, u32 pack, u32 count) const {
        write_pack<1>(runs_ + run, {{Base::run_of(reinterpret_cast<u64>(array), pack, count)}});
    }
    Run run_at(u32 run) const { return read_pack<1>(runs_ + run).at[0]; }

    Run run_in(u32 pack) const {
        const auto [index, in_slot] = args_.by_slot.divide(pack);
        return run_at(3 * min(index, entries_ - 1) + (in_slot >= args_.slot.x) + (in_slot >= args_.slot.y));
    }

    // More loads than by packs, but all in one trip to memory.
    void copy_elements() const {
        Pack<T, width> loaded[own_packs] = {};
        u32 filled = 0;
        ANYBLAS_UNROLL
        for (u32 i = 0; i < own_packs; ++i) {
            const u32 pack = thread_index() + i * threads;
            const Run run = run_in(pack);
            const T* first = source(run.origin, pack * width);
            ANYBLAS_UNROLL
            for (u32 j = 0; j < width; ++j) {
                if (pack * width - run.start + j < run.end - run.start) loaded[i].at[j] = load(first + j);
            }
            filled |= u32{pack < entries_ * args_.by_slot.value()} << i;
        }
        barrier();  // as in WholeStaging::copy
        Base::write_packs(loaded, filled, shared_);
    }

    // One thread for what lies before a run's whole packs, and one for what lies after them.
    void copy_ends() const {
        ANYBLAS_NO_UNROLL
        for (u32 end = thread_index(); end < 6 * entries_; end += threads) {
            const Run run = run_at(end / 2);
            const u32 head_end = moves_as_packs(run) ? min((run.start + width - 1) / width * width, run.end) : run.end;
            const u32 last = end % 2 == 0 ? head_end : run.end;
            ANYBLAS_NO_UNROLL
            for (u32 at = end % 2 == 0 ? run.start : max(head_end, last / width * width); at < last; at += width) {
                const auto some = load_some<width>(source(run.origin, at), last - at);
                ANYBLAS_UNROLL
                for (u32 i = 0; i < width; ++i) {
                    if (at + i < last) write_pack<1>(shared_ + at + i, {{some.at[i]}});
                }
            }
        }
    }

    const StagedMatvecArgs& args_;
    u32 entries_;
    T* shared_;
    Run* runs_;  // after the slots
};

}  // namespace anyblas::gpu
