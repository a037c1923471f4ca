// copy, swap, scal, axpy, rot and rotm on one vector, or a batch that shares its scalars. The elements are counted
// through the whole batch and a block takes a run of them, so no lane is idle, however short the vectors are.
#pragma once

#include "generic/entry_addresses.hpp"
#include "generic/map.hpp"

namespace anyblas::gpu {

template <class Config>
struct MapFlat {
    using Args = ElementArgs<MapArgs>;
    using T = typename Config::Input;
    struct Shared {
        u32 unread[Config::threads];
    };
    static constexpr bool takes_head_start = true, waits_itself = true;
    static constexpr auto kind = MapVectors<Config>::kind;
    static constexpr int count = Config::accesses * pack_width<T>;

    static void run(const Args& args, Shared& shared) {
        const ElementSchedule& schedule = args.element_schedule;
        const Divisor& by_size = schedule.by_size;
        const u32 batch = args.batch, start = block_index() * schedule.elements;
        const u32 end = min(start + schedule.elements, batch * by_size.value());
        u32 own = start + thread_index(), entries[count] = {};
        const auto place = [&](int i) { return own + i * Config::threads; };
        if constexpr (Config::single == 0) {
            // L2 takes the prefetches of one address in turn, so they are left to the first block in a long entry.
            if (const auto [first_entry, into] = by_size.divide(start); into < schedule.elements) {
                prefetch_pointers<Config::threads>(args.x.data, schedule, first_entry, batch);
                if (writes_y(kind)) prefetch_pointers<Config::threads>(args.y.data, schedule, first_entry, batch);
            }
            ANYBLAS_UNROLL
            for (int i = 0; i < count; ++i) entries[i] = computed_here(by_size.divide(min(place(i), end - 1)).quotient);
        }
        wait_for_earlier_kernels();
        if (schedule.releases_early) release_later_kernels();
        const ElementMap<typename Config::Compute> map(kind, args, 0);
        if (map.is_identity) return;

        auto x = origins<T>(args.x.data, entries), y = writes_y(kind) ? origins<T>(args.y.data, entries) : x;
        own = computed_here(own);
        ANYBLAS_UNROLL
        for (int i = 0; i < count; ++i) {
            const u32 element =
                element_at(min(place(i), end - 1), entries[i], address_of<T>(y.at[i], args.y, 0), schedule);
            x.at[i] = address_of<T>(x.at[i], args.x, element);
            y.at[i] = address_of<T>(y.at[i], args.y, element);
        }
        T xs[count], ys[count] = {};
        x.read(xs);
        if (reads_y(kind)) y.read(ys);
        wait_for_all_loads(xs, ys, shared);
        map.template apply<T>([&](auto step) {
            ANYBLAS_UNROLL
            for (int i = 0; i < count; ++i) step(xs[i], ys[i]);
        });
        const auto write = [&](const T(&values)[count], const Addresses<T, count>& to) {
            to.for_each([&]<class Element>(int i, Element* element) {
                if (place(i) < end) store(element, __builtin_bit_cast(Element, values[i]));
            });
        };
        if (writes_x(kind)) write(xs, x);
        if (writes_y(kind)) write(ys, y);
    }

private:
    // All of an entry's threads move on by the same few elements, round its end, until each wave starts on a cache
    // line.
    static u32 element_at(u32 place, u32 entry, u64 address, const ElementSchedule& schedule) {
        const u32 size = schedule.by_size.value(), before = entry * size;
        const u32 turn = (before - static_cast<u32>(address) / u32{sizeof(T)}) & schedule.turn_mask;
        const u32 element = place - before + turn;
        return min(element, element - size);
    }

    // A store is slow while another wave's load of its cache line is on the way, or if the rest of its sector comes
    // much later. So a block stores all at once. A barrier does not wait for loads, but for a write that needs them.
    static void wait_for_all_loads(const T (&xs)[count], const T (&ys)[count], Shared& shared) {
        u32 bits = 0;
        ANYBLAS_UNROLL
        for (int i = 0; i < count; ++i) bits |= bits_of(xs[i]) | bits_of(ys[i]);
        write_pack<1>(shared.unread + thread_index(), {bits});
        barrier();
    }
    static u32 bits_of(T value) {
        u32 words[(sizeof value + 3) / 4] = {}, bits = 0;
        __builtin_memcpy(words, &value, sizeof value);
        ANYBLAS_UNROLL
        for (const u32 word : words) bits |= word;
        return bits;
    }
};

}  // namespace anyblas::gpu
