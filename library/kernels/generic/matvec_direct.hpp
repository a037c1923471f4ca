// The products of tiny matrices and vectors. Lanes load their terms straight from memory, and share its lines through
// the first-level cache. They go through the batch in rounds, each of which fetches the next one's pointers.
#pragma once

#include "generic/matvec_entry.hpp"

namespace anyblas::gpu {

template <class Config>
struct DirectMatvecKernel {
    using Args = DirectMatvecArgs;
    struct Shared {};
    static constexpr bool takes_head_start = true, waits_itself = true;
    using Entry = MatvecEntry<Config>;
    using T = typename Entry::T;
    static constexpr int terms = Config::terms;

    static void run(const Args& args, Shared& /*shared*/) {
        const Matvec& product = args.product;
        const u32 bits = args.part_bits, part = thread_index() & ((1 << bits) - 1);
        u32 own = block_index() * (Config::threads >> bits) + (thread_index() >> bits);
        if (product.has_pointer_arrays) prefetch_pointers(product, locate(args, own).quotient);
        wait_for_earlier_kernels();
        Entry entry = Entry::scalars_of(product, 0);  // all entries have the same
        Divisor::Result next = locate(args, own);
        auto origins = entry.origins(next.quotient);
        // A block leaves together, as it has a barrier.
        ANYBLAS_NO_UNROLL
        for (const u32 end = args.results + (thread_index() >> bits); own < end; own += args.round) {
            const auto [index, result] = next;
            entry.point_at(index, origins);
            const bool stores = part == 0 && own < args.results;
            const T old = stores && !(entry.beta == T{}) ? load(entry.y + result) : T{};
            next = locate(args, own + args.round);
            origins = entry.origins(next.quotient);
            T sum{};
            if (entry.multiplies) {
                const T *a = entry.a + (result * args.by_result + part * args.by_term), *x = entry.x + part;
                sum = moves_whole(a) && moves_whole(x) ? dot<WholeLoads<>>(args, a, x, part)
                                                       : dot<PlainLoads>(args, a, x, part);
            }
            ANYBLAS_NO_UNROLL
            for (u32 apart = 1 << bits >> 1; apart > 0; apart /= 2) sum = sum + shuffle(sum, lane_index() ^ apart);
            barrier();  // waves that share a cache line of y hold each other up unless they store at the same time
            if (stores) store_whole(entry.y + result, entry.result(sum, old));
        }
    }

private:
    static Divisor::Result locate(const Args& args, u32 own) {
        return args.by_results.divide(min(own, args.results - 1));
    }

    // This lane's part of a sum, whose first term is at `a` and `x`.
    template <class Loads>
    static T dot(const Args& args, const T* a, const T* x, u32 part) {
        const bool conjugate = args.product.conjugate && args.product.layout == MatvecLayout::transposed;
        const int parts = 1 << args.part_bits;
        Cursor<T> line(a, 0, args.by_term << args.part_bits), vector(x, 0, parts);
        T sum{};
        ANYBLAS_NO_UNROLL
        for (int left = args.product.x.size - part; left > 0; left -= terms * parts) {
            T of_a[terms] = {}, of_x[terms] = {};
            ANYBLAS_UNROLL
            for (int t = 0; t < terms; ++t, line.advance(), vector.advance()) {
                if (t > 0 && t * parts >= left) continue;
                of_a[t] = Loads::element(line.at());
                of_x[t] = Loads::element(vector.at());
            }
            ANYBLAS_UNROLL
            for (int t = 0; t < terms; ++t) sum = multiply_add(conjugate_if(conjugate, of_a[t]), held(of_x[t]), sum);
        }
        return sum;
    }

    // Or the compiler moves each product up to its masked loads, which leaves only those in flight.
    static T held(T value) {
        using Parts = Pack<u32, sizeof(T) / 4>;
        auto words = __builtin_bit_cast(Parts, value);
        ANYBLAS_UNROLL
        for (u32& word : words.at) word = computed_here(word);
        return __builtin_bit_cast(T, words);
    }
};

}  // namespace anyblas::gpu
