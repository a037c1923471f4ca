// One entry of a batched matrix-vector product, and what becomes of its sums.
#pragma once

#include "generic/patch.hpp"

namespace anyblas::gpu {

// For the kernels that take only general matrices.
template <class Config>
constexpr bool is_transposed() {
    static_assert(Config::layout == static_cast<int>(MatvecLayout::plain) ||
                      Config::layout == static_cast<int>(MatvecLayout::transposed),
                  "layouts must be N or T");
    return Config::layout == static_cast<int>(MatvecLayout::transposed);
}

// A complex array promises only its parts' alignment. But it nearly always has its elements', which halves the
// accesses.
template <class T>
bool moves_whole(const T* array) {
    return !is_complex_v<T> || is_pack_aligned<1>(array);
}
template <class T>
void store_whole(T* address, T value) {
    moves_whole(address) ? store_pack<1>(address, {{value}}) : store(address, value);
}
template <class Loads = PlainLoads>
struct WholeLoads : Loads {
    template <class T>
    static T element(const T* address) {
        return Loads::template pack<1>(address).at[0];
    }
};

// Each is a trip to memory before the entry's first load. So a block also fetches those of the one that starts about
// two microseconds later on an H100, if blocks take 16 KiB. One block for each entry does so, as L2 takes the
// prefetches of one address in turn.
inline constexpr u32 pointer_blocks_ahead = 384;
inline void prefetch_pointers(const Matvec& product, u32 entry) {
    if (entry >= static_cast<u32>(product.batch)) return;
    prefetch_into_l2(product.a.data.from_entry(entry).base);
    prefetch_into_l2(product.x.data.from_entry(entry).base);
    prefetch_into_l2(product.y.data.from_entry(entry).base);
}

template <class Config>
struct MatvecEntry {
    using Input = typename Config::Input;
    using Output = typename Config::Output;
    using T = typename Config::Compute;
    static constexpr int rows = patch_rows(sizeof(Input)), cols = matvec_patch_cols(sizeof(Input));
    using Access = PatchAccess<Input, T, cols>;

    MatvecEntry(const Matvec& product, i64 index)
        : product(product),
          alpha(product.alpha.get<T>(index)),
          beta(product.beta.get<T>(index)),
          multiplies(!(alpha == T{})),
          a(multiplies ? product.a.data.entry<Input>(index) : nullptr),
          x(multiplies ? product.x.data.entry<Input>(index) : nullptr),
          y(product.y.data.entry<Output>(index)) {}

    // The same in steps, which cost registers. A GPU waits for a pointer at its first use, so the constructor makes
    // three trips to memory in a row, and these make one.
    static MatvecEntry scalars_of(const Matvec& product, i64 index) {
        return {product, product.alpha.get<T>(index), product.beta.get<T>(index)};
    }
    struct Origins {
        u64 a, x, y;
    };
    Origins origins(i64 index) const {
        const auto origin = [&](const Batch& data, bool is_used) {
            return data.indirect && is_used ? load(static_cast<const u64*>(data.base) + index)
                                            : reinterpret_cast<u64>(data.base);
        };
        return {origin(product.a.data, multiplies), origin(product.x.data, multiplies), origin(product.y.data, true)};
    }
    void point_at(i64 index, const Origins& origins) {
        const auto into = [&](const Batch& data) { return (data.indirect ? 0 : index * data.stride) + data.offset; };
        a = reinterpret_cast<const Input*>(origins.a + into(product.a.data) * sizeof(Input));
        x = reinterpret_cast<const Input*>(origins.x + into(product.x.data) * sizeof(Input));
        y = reinterpret_cast<Output*>(origins.y + into(product.y.data) * sizeof(Output));
    }
    static MatvecEntry in_one_trip(const Matvec& product, i64 index) {
        MatvecEntry entry = scalars_of(product, index);
        entry.point_at(index, entry.origins(index));
        return entry;
    }

    // Elements `apart` from each other, and zeros for those `left` or more from the first.
    template <int N, class Loads, bool MayBePack = false>
    Pack<Input, N> load_x(i64 first, int apart, int left) const {
        if (MayBePack && N > 1 && product.x.increment == 1 && is_pack_aligned<N>(x) && left >= N)
            return load_pack<N>(x + first);
        Cursor<Input> cursor(x, first * product.x.increment, apart * product.x.increment);
        Pack<Input, N> values;
        ANYBLAS_UNROLL
        for (int i = 0; i < N; ++i, cursor.advance())
            values.at[i] = i == 0 || i * apart < left ? Loads::element(cursor.at()) : Input{};
        return values;
    }

    // A block with short sums would otherwise spend a good part of its life waiting for y, with no other load in
    // flight.
    void prefetch_y(i64 i) const {
        if (!(beta == T{})) prefetch_into_l2(y + i * product.y.increment);
    }

    // Stores element i of y, given the sum over the band.
    void finish(i64 i, T sum) const {
        Output* to = y + i * product.y.increment;
        const Output old = beta == T{} ? Output{} : load(to);
        if (multiplies && product.a.diagonal != Diagonal::in_band) {
            const T own = convert<T>(load(x + i * product.x.increment));
            const auto read = [&](i64 offset) { return load(a + offset); };
            sum = sum + scaled(diagonal_element<T>(product.a, i, product.conjugate, read), own);
        }
        store_whole(to, result(sum, old));
    }

    Output result(T sum, Output old) const {
        const T kept = beta == T{} ? T{} : scaled(beta, convert<T>(old));
        return convert<Output>(multiplies ? kept + scaled(alpha, sum) : kept);
    }

    const Matvec& product;
    T alpha, beta;
    bool multiplies;
    const Input* a = nullptr;
    const Input* x = nullptr;
    Output* y = nullptr;

private:
    MatvecEntry(const Matvec& product, T alpha, T beta)
        : product(product), alpha(alpha), beta(beta), multiplies(!(alpha == T{})) {}
};

// Neighbouring elements that need not be aligned: `count` of them but at least one, and then zeros.
template <int N, class Loads = PlainLoads, class T>
Pack<T, N> load_some(const T* first, int count) {
    Pack<T, N> pack;
    ANYBLAS_UNROLL
    for (int i = 0; i < N; ++i) pack.at[i] = i == 0 || i < count ? Loads::element(first + i) : T{};
    return pack;
}

// Adds `count` values that other blocks have stored `step` apart, in order.
template <int InFlight = 8, class T, int N>
Pack<T, N> add_shared_results(const Pack<T, N>* first, int count, int step) {
    Pack<T, N> sum{};
    ANYBLAS_NO_UNROLL
    for (int done = 0; done < count; done += InFlight) {
        Pack<T, N> terms[InFlight];
        ANYBLAS_UNROLL
        for (int i = 0; i < InFlight; ++i) terms[i] = load_shared_result(first + min(done + i, count - 1) * step);
        ANYBLAS_UNROLL
        for (int i = 0; i < InFlight * N; ++i) {
            if (done + i / N < count) sum.at[i % N] = sum.at[i % N] + terms[i / N].at[i % N];
        }
    }
    return sum;
}

}  // namespace anyblas::gpu
