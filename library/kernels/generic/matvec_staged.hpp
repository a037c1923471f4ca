// The products of small matrices and vectors, or of a transpose with short columns. A block first copies its share of
// the operands into shared memory, so its loads are wide however short the columns are.
#pragma once

#include "generic/matvec_staging.hpp"

namespace anyblas::gpu {

template <class Config>
struct StagedMatvecKernel {
    using Args = StagedMatvecArgs;
    static constexpr bool takes_head_start = true;
    using Entry = MatvecEntry<Config>;
    using T = typename Entry::T;
    static constexpr int width = pack_width<T>;

    struct Shared {
        alignas(16) T elements[Config::shared_kib * 1024 / sizeof(T)];
    };

    static void run(const Args& args, Shared& shared) {
        if constexpr (Config::by_entry != 0) {
            multiply<EntryStaging<Config>>(args, shared.elements);
        } else {
            multiply<WholeStaging<Config>>(args, shared.elements);
        }
    }

private:
    template <class Copier>
    static void multiply(const Args& args, T* shared) {
        const Entry entry(args.product, 0);  // all entries have its scalars
        const StagedShare share(args);
        const Copier staging(args, share, entry, shared);
        with_loads(args.product.a.is_streamed, [&]<class Loads>(Loads) { staging.template copy<Loads>(); });
        barrier();

        const bool transposed = args.product.layout == MatvecLayout::transposed;
        const u32 length = entry.multiplies ? args.product.x.size : 0;
        const u32 by_result = transposed ? length : 1, by_term = transposed ? 1 : args.by_results.value();
        const u32 bits = args.part_bits, parts = 1 << bits, part = thread_index() & (parts - 1);
        // A wave stores whole sectors: the cache reads from memory one that is written in part.
        const u32 skew = staging.results_into_sector();
        ANYBLAS_NO_UNROLL
        for (u32 lead = (thread_index() - lane_index()) >> bits; lead < skew + share.count;
             lead += Config::threads >> bits) {
            const u32 own = lead + (lane_index() >> bits) - skew;
            const auto [index, result] = args.by_results.divide(share.skipped + min(own, share.count - 1));
            const StagedEntry<T> staged = staging.entry(index);
            const u32 line = staged.a + result * by_result;
            // Packs spare instructions, and lanes whose columns are a power of two apart would crowd a few banks.
            const bool reads_packs = width > 1 && transposed && (length | line | staged.x) % width == 0;
            T sum = reads_packs ? dot<width>(args, shared + line, 1, shared + staged.x, length)
                                : dot<1>(args, shared + line, by_term, shared + staged.x, length);
            ANYBLAS_NO_UNROLL
            for (u32 apart = parts / 2; apart > 0; apart /= 2) sum = sum + shuffle(sum, lane_index() ^ apart);
            if (part != 0 || own >= share.count) continue;
            const T old = entry.beta == T{} ? T{} : read_pack<1>(shared + (staged.y + result)).at[0];
            store_whole(staged.output + result, entry.result(sum, old));
        }
    }

    // This lane's part of a sum, N terms at a time.
    template <int N>
    static T dot(const Args& args, const T* a, u32 a_step, const T* x, u32 length) {
        const bool conjugate = args.product.conjugate && args.product.layout == MatvecLayout::transposed;
        const u32 parts = 1 << args.part_bits, part = thread_index() & (parts - 1);
        a += part * N * a_step;
        x += part * N;
        T sum{};
#pragma unroll 4
        for (u32 left = (length / N + parts - 1 - part) >> args.part_bits; left > 0; --left) {
            const Pack<T, N> of_a = read_pack<N>(a), of_x = read_pack<N>(x);
            ANYBLAS_UNROLL
            for (int i = 0; i < N; ++i) sum = multiply_add(conjugate_if(conjugate, of_a.at[i]), of_x.at[i], sum);
            a += parts * N * a_step;
            x += parts * N;
        }
        return sum;
    }
};

}  // namespace anyblas::gpu
