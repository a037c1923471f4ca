// What host/columns.hpp declares, for one ISA (see host/per_isa.hpp). Complex numbers go through as pairs of reals.

// One number, ready to multiply vectors.
template <class T>
struct Factor {
    using R = Real<T>;
    Simd<R> straight{}, crossed{};

    Factor() = default;
    [[gnu::always_inline]] explicit Factor(T value) : straight(broadcast(convert<R>(value))) {
        if constexpr (is_complex_v<T>) crossed = broadcast_parts(-value.im, value.im);
    }

    [[gnu::always_inline]] void add_to(Simd<R>& sum, Simd<R> vector) const {
        sum += straight * vector;
        if constexpr (is_complex_v<T>) sum += crossed * swap_parts<R>(vector);
    }
};

// One pass down the same rows of `Count` columns.
template <class Input, class T, int Count, bool Adds, bool Dots>
class Pass {
    using R = Real<T>;
    static constexpr bool is_complex = is_complex_v<T>;
    // Chains of multiply-adds for each dot product. One column alone would wait for each result.
    static constexpr int chains = Count == 1 ? 2 : 1;

public:
    [[gnu::always_inline]] static void run(const StoredMatrix& a, const Input* data, Interval rows, i64 col,
                                           const BlockProduct<T>& product) {
        Pass pass;
        if constexpr (Adds) pass.sums_ = parts_of(product.sums.at(rows.first));
        if constexpr (Dots) pass.x_ = parts_of(product.x_of_rows.at(rows.first));
        const i64 first = a.column_start(col) + rows.first;
        i64 start = first;
        ANYBLAS_UNROLL_FULLY
        for (int j = 0; j < Count; ++j) {
            pass.columns_[j] = parts_of(data + start);
            start += a.pitch + a.growth * (col + j + 1);
            if constexpr (Adds) pass.factors_[j] = Factor<T>(*product.x_of_cols.at(col + j));
        }
        const i64 length = (rows.end - rows.first) * reals_in<T>;
        if (Adds && Dots && Count > 1 && col + 2 * Count <= a.cols) pass.prefetch_next(start - first, length);
        i64 i = 0;
        ANYBLAS_PRAGMA(GCC unroll 1)
        for (; i + chains * lanes<R> <= length; i += chains * lanes<R>) {
            ANYBLAS_UNROLL_FULLY
            for (int chain = 0; chain < chains; ++chain) pass.step(i + chain * lanes<R>, lanes<R>, chain);
        }
        if (chains > 1 && i + lanes<R> <= length) pass.step(std::exchange(i, i + lanes<R>), lanes<R>, chains - 1);
        if (i < length) pass.step(i, static_cast<int>(length - i) % lanes<R>, 0);
        if constexpr (Dots) pass.add_dots(product.dots.at(col), product.conjugate);
    }

private:
    // The hardware's prefetcher is slow to find each column of a triangle. More than the first lines would cost a
    // matrix that is in the cache.
    [[gnu::always_inline]] void prefetch_next(i64 elements_ahead, i64 length) const {
        const i64 bytes = min<i64>(length * sizeof(R), 4 * cache_line);
        for (i64 at = 0; at < bytes; at += cache_line) {
            ANYBLAS_UNROLL_FULLY
            for (const auto* column : columns_) prefetch_to_level_2(column, elements_ahead * sizeof(Input) + at);
        }
    }

    [[gnu::always_inline]] void step(i64 i, int count, int chain) {
        Simd<R> sum{}, x{};
        if constexpr (Adds) sum = load<R>(sums_ + i, count);
        if constexpr (Dots) x = load<R>(x_ + i, count);
        ANYBLAS_UNROLL_FULLY
        for (int j = 0; j < Count; ++j) {
            const Simd<R> a = load<R>(columns_[j] + i, count);
            if constexpr (Adds) factors_[j].add_to(sum, a);
            if constexpr (Dots) straight_[j][chain] += a * x;
            if constexpr (Dots && is_complex) crossed_[j][chain] += a * swap_parts<R>(x);
        }
        if constexpr (Adds) store<R>(sums_ + i, sum, count);
    }

    [[gnu::always_inline]] void add_dots(T* dots, [[maybe_unused]] bool conjugate) {
        if constexpr (!is_complex && Count == 4 && lanes<R> >= 4) {
            const Simd<R> mixed = add_interleaved<R>(add_interleaved<R>(straight_[0][0], straight_[2][0]),
                                                     add_interleaved<R>(straight_[1][0], straight_[3][0]));
            store_bytes(dots, load_bytes<Simd<R, 4>>(dots, 4 * sizeof(R)) + fold<R, 4>(mixed), 4 * sizeof(R));
        } else {
            ANYBLAS_UNROLL_FULLY
            for (int j = 0; j < Count; ++j) dots[j] = dots[j] + dot(j, conjugate);
        }
    }

    [[gnu::always_inline]] T dot(int j, [[maybe_unused]] bool conjugate) {
        for (int chain = 1; chain < chains; ++chain) {
            straight_[j][0] += straight_[j][chain];
            crossed_[j][0] += crossed_[j][chain];
        }
        if constexpr (is_complex) {
            // Odd lanes hold the products with the column's imaginary parts.
            const R sign = conjugate ? -1 : 1;
            const Simd<R, 2> like = fold<R, 2>(straight_[j][0]), unlike = fold<R, 2>(crossed_[j][0]);
            return {like[0] - sign * like[1], unlike[0] + sign * unlike[1]};
        } else {
            return sum_lanes<R>(straight_[j][0]);
        }
    }

    const Real<Input>* columns_[Count];
    R* sums_;
    const R* x_;
    Factor<T> factors_[Count];
    Simd<R> straight_[Count][chains]{}, crossed_[Count][chains]{};
};

// A few elements of one column. A vector store that overlaps the one before it would stall the load between them.
template <class Input, class T, bool Adds, bool Dots>
[[gnu::always_inline]] inline void pass_by_elements(const StoredMatrix& a, const Input* data, Interval rows, i64 col,
                                                    const BlockProduct<T>& product) {
    if (rows.first >= rows.end) return;
    const i64 start = a.column_start(col);
    T factor{}, dot{};
    if constexpr (Adds) factor = *product.x_of_cols.at(col);
    for (i64 i = rows.first; i < rows.end; i = pinned(i + 1)) {
        const T element = convert<T>(data[start + i]);
        if constexpr (Adds) *product.sums.at(i) = *product.sums.at(i) + factor * element;
        if constexpr (Dots) dot = dot + conjugate_if(product.conjugate, element) * *product.x_of_rows.at(i);
    }
    if constexpr (Dots) *product.dots.at(col) = *product.dots.at(col) + dot;
}

// Adds all columns to `Vectors` vectors of sums, which stay in registers. The last has `last_lanes`.
template <class Input, class T, int Vectors>
[[gnu::always_inline]] inline void add_strip(const Input* column, i64 pitch, const T* x, i64 cols, Real<T>* sums,
                                             int last_lanes) {
    using R = Real<T>;
    constexpr int chains = 4 / Vectors;
    Simd<R> totals[chains][Vectors] = {};
    for (i64 col = 0; col < cols; col += chains) {
        ANYBLAS_UNROLL_FULLY
        for (int chain = 0; chain < chains; ++chain) {
            if (chain > 0 && col + chain >= cols) break;
            const Factor<T> factor(x[col + chain]);
            const auto* from = parts_of(column + (col + chain) * pitch);
            ANYBLAS_UNROLL_FULLY
            for (int v = 0; v < Vectors; ++v)
                factor.add_to(totals[chain][v], load<R>(from + v * lanes<R>, v + 1 < Vectors ? lanes<R> : last_lanes));
        }
    }
    ANYBLAS_UNROLL_FULLY
    for (int v = 0; v < Vectors; ++v) {
        const int count = v + 1 < Vectors ? lanes<R> : last_lanes;
        for (int chain = 1; chain < chains; ++chain) totals[0][v] += totals[chain][v];
        store<R>(sums + v * lanes<R>, load<R>(sums + v * lanes<R>, count) + totals[0][v], count);
    }
}

template <class Input, class T>
void add_in_strips(const Input* corner, i64 pitch, i64 rows, i64 cols, const T* x, T* sums) {
    constexpr int width = lanes<Real<T>>, height = width / reals_in<T>;
    i64 row = 0;
    for (; row + 4 * height <= rows; row += 4 * height)
        add_strip<Input, T, 4>(corner + row, pitch, x, cols, parts_of(sums + row), width);
    for (; row + height <= rows; row += height)
        add_strip<Input, T, 1>(corner + row, pitch, x, cols, parts_of(sums + row), width);
    if (row < rows)
        add_strip<Input, T, 1>(corner + row, pitch, x, cols, parts_of(sums + row), (rows - row) * reals_in<T> % width);
}

template <class Input, class T, bool Adds, bool Dots>
void multiply_panel(const StoredMatrix& given_a, const Input* data, Interval rows, Interval cols,
                    const BlockProduct<T>& given) {
    const StoredMatrix a = given_a;  // which the stores cannot change
    const BlockProduct<T> product = given;
    constexpr int group = 4, few_rows = (Adds ? 12 : 4) / reals_in<T>;
    const Interval everywhere = rows.within({cols.end - 1 - a.above, cols.first + a.below + 1});
    i64 col = cols.first;
    if (everywhere.size() == rows.size()) {
        // A strip reads from every column at once: they must be few, or near each other.
        constexpr i64 streams = 16, small_bytes = 32 << 10, short_bytes = 512;
        const i64 column_bytes = rows.size() * sizeof(Input);
        if (!Dots && a.growth == 0 &&
            (cols.size() <= streams || (column_bytes <= short_bytes && column_bytes * cols.size() <= small_bytes))) {
            return add_in_strips(data + (a.column_start(col) + rows.first), a.pitch, rows.size(), cols.size(),
                                 product.x_of_cols.at(col), product.sums.at(rows.first));
        }
        for (; col + group <= cols.end; col += group)
            Pass<Input, T, group, Adds, Dots>::run(a, data, rows, col, product);
    }
    while (col < cols.end) {
        const Interval shared = rows.within({col + group - 1 - a.above, col + a.below + 1});
        const bool is_grouped = col + group <= cols.end && shared.size() > few_rows;
        if (is_grouped) Pass<Input, T, group, Adds, Dots>::run(a, data, shared, col, product);
        ANYBLAS_PRAGMA(GCC unroll 1)
        for (const i64 end = min(col + group, cols.end); col < end; ++col) {
            const Interval own = rows.within({col - a.above, col + a.below + 1});
            if (!is_grouped && own.size() > few_rows) {
                Pass<Input, T, 1, Adds, Dots>::run(a, data, own, col, product);
                continue;
            }
            pass_by_elements<Input, T, Adds, Dots>(a, data, {own.first, is_grouped ? shared.first : own.end}, col,
                                                   product);
            if (is_grouped) pass_by_elements<Input, T, Adds, Dots>(a, data, {shared.end, own.end}, col, product);
        }
    }
}

template <class Input, class T>
void multiply_block(const StoredMatrix& a, const Input* data, const Block& block, const BlockProduct<T>& product) {
    // So many rows of x and of the sums stay in the cache while the columns go by.
    constexpr i64 panel_rows = (64 << 10) / sizeof(T);
    const Interval rows = block.rows.within(a.rows_of(block.cols));
    for (i64 top = rows.first; top < rows.end; top += panel_rows) {
        const Interval panel = rows.within({top, top + panel_rows}), cols = block.cols.within(a.cols_of(panel));
        if (cols.size() == 0) continue;
        if (!product.dots.data) {
            multiply_panel<Input, T, true, false>(a, data, panel, cols, product);
        } else if (!product.sums.data) {
            multiply_panel<Input, T, false, true>(a, data, panel, cols, product);
        } else if constexpr (is_same<Input, T>) {  // no symmetric routine takes 16-bit types
            multiply_panel<Input, T, true, true>(a, data, panel, cols, product);
        }
    }
}

template <class T>
[[gnu::always_inline]] inline void finish_vector(T alpha, const Real<T>* sums, T beta, Real<T>* y, int count) {
    using R = Real<T>;
    const Simd<R> kept = beta == T{} ? Simd<R>{} : scale(beta, load<R>(y, count));
    store<R>(y, kept + scale(alpha, load<R>(sums, count)), count);
}

template <class T>
void finish_sums(T alpha, const T* sums, T beta, T* y, i64 count) {
    constexpr int width = lanes<Real<T>>;
    const i64 reals = count * reals_in<T>;
    i64 at = 0;
    for (; at + width <= reals; at += width) finish_vector(alpha, parts_of(sums) + at, beta, parts_of(y) + at, width);
    if (at < reals) finish_vector(alpha, parts_of(sums) + at, beta, parts_of(y) + at, (reals - at) % width);
}

// column += factors[0] vectors[0], and so on.
template <class T, int Rank>
struct ColumnUpdate {
    using R = Real<T>;
    R* column;
    const R* vectors[Rank];
    Factor<T> factors[Rank];

    [[gnu::always_inline]] void step(i64 at, int count) const {
        Simd<R> sum = load<R>(column + at, count);
        ANYBLAS_UNROLL_FULLY
        for (int term = 0; term < Rank; ++term) factors[term].add_to(sum, load<R>(vectors[term] + at, count));
        store<R>(column + at, sum, count);
    }

    [[gnu::always_inline]] void run(i64 reals) const {
        i64 at = reals >= 16 * lanes<R> ? reals_before_alignment<T>(column) : 0;
        if (at > 0) step(0, at);
        ANYBLAS_PRAGMA(GCC unroll 2)
        for (; at + lanes<R> <= reals; at += lanes<R>) step(at, lanes<R>);
        if (at < reals) step(at, (reals - at) % lanes<R>);
    }
};

template <class T>
void update_block(const RankUpdate& update, T* data, const Block& block, T alpha, const T* x, const T* y) {
    const StoredMatrix a = update.a;  // which the stores cannot change
    const bool conjugate = update.conjugate, rank_two = update.rank_two, real_diagonal = update.real_diagonal;
    const Interval all_rows = block.rows.within({0, a.rows}), cols = block.cols;
    for (i64 j = cols.first; j < cols.end; ++j) {
        const Interval rows = all_rows.within({j - a.above, j + a.below + 1});
        const i64 start = a.column_start(j), reals = rows.size() * reals_in<T>;
        Real<T>* column = parts_of(data + (start + rows.first));
        const Factor<T> of_x(alpha * conjugate_if(conjugate, y[j]));
        if (rank_two) {
            const Factor<T> of_y(conjugate_if(conjugate, alpha * x[j]));
            ColumnUpdate<T, 2>{column, {parts_of(x + rows.first), parts_of(y + rows.first)}, {of_x, of_y}}.run(reals);
        } else {
            ColumnUpdate<T, 1>{column, {parts_of(x + rows.first)}, {of_x}}.run(reals);
        }
        if (real_diagonal) data[start + j] = convert<T>(convert<Real<T>>(data[start + j]));
    }
}
