// Adds up the shares of a large tile all at once: each share waits for the others, then sums and writes a slice.
//
// The shares normally run side by side. If other work keeps one from starting, the rest stop waiting, and the last to
// arrive takes every slice. The order of the additions is the same either way.
#pragma once

#include "generic/gemm_output.hpp"
#include "generic/gemm_schedule.hpp"

namespace anyblas::gpu {

// One word counts the teams that have come and gone.
class Meeting {
public:
    enum Outcome : u32 { leave, take_own_slices, take_all_slices };

    Meeting(u32* word, u32 expected) : word_(word), expected_(expected) {}

    // One thread of each team calls these three in turn.
    Outcome attend() const {
        release_fence();
        u32 seen = counter_add(word_, 1) + 1;
        const bool is_last = is_complete(seen);
        for (int polls = 0; !is_complete(seen) && (seen & called_off) == 0; ++polls) {
            if (polls >= patience) __nvvm_atom_cas_gen_i(reinterpret_cast<int*>(word_), seen, seen | called_off);
            seen = counter_load(word_);
        }
        acquire_fence();
        return (seen & called_off) == 0 ? take_own_slices : is_last ? take_all_slices : leave;
    }
    u32 depart() const { return __nvvm_atom_add_gen_i(reinterpret_cast<int*>(word_), departure); }
    void close_if_last(u32 at_departure) const {
        if ((at_departure & ~called_off) / departure == expected_ - 1) counter_store(word_, 0);
    }

private:
    static constexpr u32 departure = 1 << 12, called_off = 1 << 24;
    static constexpr int patience = 400;  // polls of about half a microsecond

    bool is_complete(u32 word) const { return word % departure == expected_; }

    u32* word_;
    u32 expected_;
};

template <int TileBytes>
bool is_gathered(const GemmSchedule& schedule, const GemmWork& work) {
    return TileBytes >= GemmSchedule::least_gathered_bytes && schedule.gathers && work.shares > 1;
}

// Takes `Slices` slices at a time, with 16 loads in flight. With 2^way_bits lanes to a pack, each sums some shares.
template <int Slices, int Threads, class Compute, int N, class Writer, class Place>
void sum_slices(const PartialSums<Threads, Compute, N>& partials, u32 shares, u32 first, u32 step, int way_bits,
                u32 thread, const Writer& output, Place place) {
    using Sums = typename PartialSums<Threads, Compute, N>::Sums;
    constexpr int width = sizeof(Sums) / sizeof(Compute), together = 16 / Slices;
    const u32 slices = partials.used / width << way_bits, lanes = wave_size >> way_bits;
    const u32 way = thread % wave_size / lanes, within = thread / wave_size * lanes + thread % lanes;
    ANYBLAS_NO_UNROLL
    for (u32 slice = first; slice < slices; slice += Slices * step) {
        const auto pack_of = [&](int i) { return (slice + i * step) * (Threads >> way_bits) + within; };
        const auto exists = [&](int i) { return i == 0 || slice + i * step < slices; };
        Sums totals[Slices] = {};
        ANYBLAS_NO_UNROLL
        for (u32 share = way; share < shares; share += together << way_bits) {
            Sums terms[together][Slices] = {};
            ANYBLAS_UNROLL
            for (int i = 0; i < together * Slices; ++i) {
                const u32 from = share + (i / Slices << way_bits);
                if (from < shares && exists(i % Slices))
                    terms[i / Slices][i % Slices] = load_shared_result(partials.of(from) + pack_of(i % Slices));
            }
            ANYBLAS_UNROLL
            for (int i = 0; i < together * Slices * width; ++i) {
                Compute& total = totals[i / width % Slices].at[i % width];
                total = add(total, terms[i / width / Slices][i / width % Slices].at[i % width]);
            }
        }
        ANYBLAS_NO_UNROLL
        for (u32 distance = lanes; distance < wave_size; distance *= 2) {
            const Sums theirs = shuffle(totals[0], lane_index() ^ distance);
            ANYBLAS_UNROLL
            for (int i = 0; i < width; ++i) totals[0].at[i] = add(totals[0].at[i], theirs.at[i]);
        }
        constexpr int nowhere = 1 << 16;
        output.template write_runs<1, Slices * width>(
            [&](int i) {
                const TilePlace at =
                    place(pack_of(i / width) % Threads, pack_of(i / width) / Threads * width + i % width);
                return TilePlace{way == 0 && exists(i / width) ? at.row : nowhere, at.col};
            },
            [&](int i, int) { return totals[i / width].at[i % width]; });
    }
}

// As sum_shares, but writes the total through output(). place(thread, i) is where that thread's i-th sum belongs.
template <int Threads, class Compute, int N, class Team, class MakeOutput, class Place>
void gather_shares(const GemmSchedule& schedule, const GemmWork& work, const Compute (&sums)[N], u32& flag, Team team,
                   TilePart part, int used, MakeOutput make_output, Place place) {
    const PartialSums<Threads, Compute, N> partials{schedule, work.first_slot, part, used};
    const Meeting meeting(partials.counter_of(0), work.shares);
    const u32 thread = computed_here(team.rank());
    partials.save(work.share, thread, sums);
    team.sync();
    if (thread == 0) flag = meeting.attend();
    team.sync();

    const u32 at_departure = thread == 0 ? meeting.depart() : 0;
    if (flag != Meeting::leave) {
        const bool is_alone = flag == Meeting::take_all_slices;
        const u32 first = is_alone ? 0 : work.share, step = is_alone ? 1 : work.shares, packs = used / partials.width;
        const auto output = make_output();
        if (packs >= 2 * work.shares) {
            sum_slices<4>(partials, work.shares, first, step, 0, thread, output, place);
        } else {
            // More than four ways would ask the cache for less than a line.
            const int way_bits = work.shares >= 4 * packs ? 2 : work.shares >= 2 * packs ? 1 : 0;
            sum_slices<1>(partials, work.shares, first, step, way_bits, thread, output, place);
        }
    }
    if (thread == 0) meeting.close_if_last(at_departure);
}

}  // namespace anyblas::gpu
