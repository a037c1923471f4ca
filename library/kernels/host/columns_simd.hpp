// A ColumnPass in the vectors of one ISA; see host/per_isa.hpp. Complex numbers go through as pairs of reals.

template <class Input, class T, int Count, bool Adds, bool Dots>
class Pass {
    using R = Real<T>;
    static constexpr bool is_complex = is_complex_v<T>;
    // Chains of multiply-adds for each dot product. One column alone would wait for each result.
    static constexpr int chains = Count == 1 ? 4 : 1;

public:
    [[gnu::always_inline]] explicit Pass(const ColumnPass<Input, T>& pass)
        : sums_(reinterpret_cast<R*>(pass.sums)), x_(reinterpret_cast<const R*>(pass.x)) {
        ANYBLAS_UNROLL_FULLY
        for (int j = 0; j < Count; ++j) {
            columns_[j] = reinterpret_cast<const Real<Input>*>(pass.columns[j]);
            if constexpr (Adds) factors_[j] = broadcast(convert<R>(pass.factors[j]));
            if constexpr (Adds && is_complex)
                crossed_factors_[j] = broadcast_parts(-pass.factors[j].im, pass.factors[j].im);
        }
    }

    [[gnu::always_inline]] void run(const ColumnPass<Input, T>& pass) {
        const i64 length = pass.length * (is_complex ? 2 : 1);
        i64 i = 0;
        for (; i + chains * lanes<R> <= length; i += chains * lanes<R>) {
            ANYBLAS_UNROLL_FULLY
            for (int chain = 0; chain < chains; ++chain) step(i + chain * lanes<R>, lanes<R>, chain);
        }
        for (; i < length; i += lanes<R>) step(i, static_cast<int>(min<i64>(length - i, lanes<R>)), 0);
        if constexpr (Dots) {
            ANYBLAS_UNROLL_FULLY
            for (int j = 0; j < Count; ++j) pass.dots[j] = pass.dots[j] + dot(j, pass.conjugate);
        }
    }

private:
    [[gnu::always_inline]] void step(i64 i, int count, int chain) {
        Simd<R> sum{}, crossed{}, x{};
        if constexpr (Adds) sum = load<R>(sums_ + i, count);
        if constexpr (Dots) x = load<R>(x_ + i, count);
        ANYBLAS_UNROLL_FULLY
        for (int j = 0; j < Count; ++j) {
            const Simd<R> a = load<R>(columns_[j] + i, count);
            if constexpr (Adds) sum += factors_[j] * a;
            if constexpr (Adds && is_complex) crossed += crossed_factors_[j] * swap_parts<R>(a);
            if constexpr (Dots) straight_[j][chain] += a * x;
            if constexpr (Dots && is_complex) crossed_[j][chain] += a * swap_parts<R>(x);
        }
        if constexpr (Adds) store<R>(sums_ + i, is_complex ? sum + crossed : sum, count);
    }

    [[gnu::always_inline]] T dot(int j, [[maybe_unused]] bool conjugate) {
        for (int chain = 1; chain < chains; ++chain) {
            straight_[j][0] += straight_[j][chain];
            crossed_[j][0] += crossed_[j][chain];
        }
        if constexpr (is_complex) {
            // Odd lanes hold the products with the column's imaginary parts.
            const R sign = conjugate ? -1 : 1;
            return {sum_lanes<R>(straight_[j][0] * broadcast_parts<R>(1, -sign)),
                    sum_lanes<R>(crossed_[j][0] * broadcast_parts<R>(1, sign))};
        } else {
            return sum_lanes<R>(straight_[j][0]);
        }
    }

    const Real<Input>* columns_[Count];
    R* sums_;
    const R* x_;
    Simd<R> factors_[Count]{}, crossed_factors_[Count]{};
    Simd<R> straight_[Count][chains]{}, crossed_[Count][chains]{};
};

template <class Input, class T, int Count>
void run_pass(const ColumnPass<Input, T>& pass) {
    if (!pass.dots) return Pass<Input, T, Count, true, false>(pass).run(pass);
    if (!pass.sums) return Pass<Input, T, Count, false, true>(pass).run(pass);
    // No symmetric routine takes 16-bit types.
    if constexpr (is_same<Input, T>) Pass<Input, T, Count, true, true>(pass).run(pass);
}
