// How a thread finds the elements that it has in flight together, in several entries of a batch (see ElementSchedule).
#pragma once

#include "args/level1.hpp"
#include "primitives/gpu.hpp"

namespace anyblas::gpu {

template <class T, int Count>
struct Addresses {
    u64 at[Count];

    // Calls visit(index, pointer). A complex array promises only its parts' alignment. But it nearly always has its
    // elements', which halves the accesses.
    template <class Visit>
    void for_each(Visit visit) const {
        u32 low_bits = 0;
        ANYBLAS_UNROLL
        for (const u64 address : at) low_bits |= address;
        if (is_complex_v<T> && low_bits % sizeof(T) == 0) {
            ANYBLAS_UNROLL
            for (int i = 0; i < Count; ++i) visit(i, reinterpret_cast<Pack<T, 1>*>(at[i]));
            computed_here(0U);  // or the compiler merges the two branches into the slower one
        } else {
            ANYBLAS_UNROLL
            for (int i = 0; i < Count; ++i) visit(i, reinterpret_cast<T*>(at[i]));
        }
    }
    void read(T (&values)[Count]) const {
        for_each([&](int i, const auto* element) { values[i] = __builtin_bit_cast(T, load(element)); });
    }
};

// Entries beyond the batch must repeat its last, as a load under a branch would wait for the one before it. A GPU waits
// for a pointer at its first use. So these lack the offset, and two vectors' can share a trip.
template <class T, int Count>
Addresses<T, Count> origins(const Batch& data, const u32 (&entries)[Count]) {
    Addresses<T, Count> origins;
    if (data.indirect) {
        ANYBLAS_UNROLL
        for (int i = 0; i < Count; ++i) origins.at[i] = load(static_cast<const u64*>(data.base) + entries[i]);
    } else {
        ANYBLAS_UNROLL
        for (int i = 0; i < Count; ++i)
            origins.at[i] = reinterpret_cast<u64>(data.base) + entries[i] * (data.stride * sizeof(T));
    }
    return origins;
}

// Each pointer is a trip to memory before the first load, so a block fetches those of one that starts a little later.
// The first blocks also fetch their own.
template <int Threads>
void prefetch_pointers(const Batch& data, const ElementSchedule& schedule, u32 first_entry, u32 batch) {
    if (!launches_overlap || !data.indirect || !data.base) return;  // axpy needs no x if alpha is 0
    ANYBLAS_NO_UNROLL
    for (u32 index = thread_index() * pointers_per_sector; index < schedule.entries;
         index += Threads * pointers_per_sector) {
        const u32 own = first_entry + index, later = own + schedule.entries_ahead;
        if (own < min(schedule.entries_ahead, batch)) prefetch_into_l2(data.from_entry(own).base);
        if (later < batch) prefetch_into_l2(data.from_entry(later).base);
    }
}

// The address of an element, in one instruction where the origin is used again.
template <class T>
u64 address_of(u64 origin, const Vector& vector, u32 element) {
    return origin + vector.data.offset * sizeof(T) + u64{element} * static_cast<u32>(vector.increment * sizeof(T));
}

}  // namespace anyblas::gpu
