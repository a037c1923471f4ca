// One entry of a batched matrix-vector product, and what becomes of its sums.
#pragma once

#include "generic/patch.hpp"

namespace anyblas::gpu {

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

    // Stores element i of y, given the sum over the band.
    void finish(i64 i, T sum) const {
        Output* to = y + i * product.y.increment;
        T result = beta == T{} ? T{} : scaled(beta, convert<T>(load(to)));
        if (multiplies) {
            if (product.a.diagonal != Diagonal::in_band) {
                const T own = convert<T>(load(x + i * product.x.increment));
                const auto read = [&](i64 offset) { return load(a + offset); };
                sum = sum + scaled(diagonal_element<T>(product.a, i, product.conjugate, read), own);
            }
            result = result + scaled(alpha, sum);
        }
        store(to, convert<Output>(result));
    }

    const Matvec& product;
    T alpha, beta;
    bool multiplies;
    const Input* a;
    const Input* x;
    Output* y;
};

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
