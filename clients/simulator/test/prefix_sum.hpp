// A small kernel that uses every primitive, and can be told to make one mistake.
#pragma once

#include "primitives/cooperation.hpp"
#include "simulator/test/prefix_sum_args.hpp"

namespace anyblas::gpu {

// Each block sums a share of x and adds the total of the shares before it.
template <class Config>
struct PrefixSum {
    using Args = PrefixSumArgs;
    struct Shared {
        u32 ticket;
        f32 of_wave[Config::threads / wave_size];
        char padding[Config::padding];
    };

    static void run(const Args& args, Shared& shared) {
        const Mistake mistake = args.mistake;
        const int thread = thread_index();
        if (thread == 0) shared.ticket = mistake == Mistake::no_ticket ? block_index() : counter_add(args.tickets, 1);
        if (mistake == Mistake::early_return && thread == 5) return;
        barrier();
        const u32 share = shared.ticket;

        const f32* x = args.x + (share * Config::threads + thread) * 4;
        const Pack<f32, 4> pack = load_pack<4>(x);
        f32 sum = pack.at[0] + pack.at[1] + pack.at[2] + (mistake == Mistake::plain_overrun ? x[4] : pack.at[3]);
        if (mistake == Mistake::divergent_shuffle && thread == 5) barrier();
        for (int distance = 1; distance < wave_size; distance *= 2) sum += shuffle(sum, lane_index() ^ distance);
        if (lane_index() == 0) shared.of_wave[thread / wave_size] = sum;
        if (mistake == Mistake::shared_overrun) reinterpret_cast<u32*>(&shared + 1)[thread % 8] = 0;
        if (mistake != Mistake::no_barrier) barrier();

        f32 total = 0;
        for (const f32 part : shared.of_wave) total += part;
        wait_for(args.finished, share);
        if (thread == 0)
            store(args.totals + share, share > 0 ? total + load_shared_result(args.totals + share - 1) : total);
        signal(args.finished, share + 1);
    }
};

}  // namespace anyblas::gpu
