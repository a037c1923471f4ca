// What host/gemm_parts.hpp declares, for one ISA (see host/per_isa.hpp).

// The sums, a column of A and one value of B fill the registers: 32 with AVX-512, else 16. The baseline also needs
// room for products, having no fused multiply-add.
inline constexpr TileShape wide_tile = vector_bytes == 64 ? TileShape{3, 8} : TileShape{2, vector_bytes == 32 ? 6 : 4};
inline constexpr TileShape tall_tile = vector_bytes == 64 ? TileShape{4, 6} : wide_tile;

template <class T>
[[gnu::always_inline]] inline const T* as(const char* bytes) {
    return reinterpret_cast<const T*>(bytes);
}
template <class T>
[[gnu::always_inline]] inline T* as(char* bytes) {
    return reinterpret_cast<T*>(bytes);
}

// One step of k. InOrder keeps the compiler from mixing unrolled steps, which would make it run out of registers.
template <class T, bool InOrder = false, int Vectors, int Cols>
[[gnu::always_inline]] inline void add_outer_product(Simd<T> (&sums)[Cols][Vectors], const char* a, i64 a_lookahead,
                                                     const char* b, const i64 (&b_offsets)[max_tile_cols]) {
    Simd<T> column[Vectors];
    ANYBLAS_UNROLL_FULLY
    for (int v = 0; v < Vectors; ++v) {
        column[v] = load<T>(as<T>(a) + v * lanes<T>);
        if (v * vector_bytes % cache_line == 0) prefetch(a, a_lookahead + v * vector_bytes);
    }
    ANYBLAS_UNROLL_FULLY
    for (int j = 0; j < Cols; ++j) {
        const Simd<T> factor = broadcast(*as<T>(b + b_offsets[j]));
        ANYBLAS_UNROLL_FULLY
        for (int v = 0; v < Vectors; ++v) {
            sums[j][v] += column[v] * factor;
            if constexpr (InOrder) asm volatile("" : "+x"(sums[j][v]));
        }
    }
}

template <class T, int Vectors, int Cols>
void multiply_tile(const Tile& tile) {
    constexpr int column_bytes = Vectors * vector_bytes, steps_per_line = cache_line / sizeof(T);
    Simd<T> sums[Cols][Vectors] = {};

    const char *a = tile.a, *b = tile.b;
    const i64 a_step = tile.a_step, a_lookahead = tile.a_lookahead, b_step = tile.b_step, b_pitch = tile.b_pitch;
    // An address can scale its index by 2 or 4, so four registers reach eight columns. Left alone, the compiler
    // turns them into a chain of additions.
    const i64 third = pinned(3 * b_pitch);
    const i64 b_offsets[] = {
        0, b_pitch, 2 * b_pitch, third, 4 * b_pitch, pinned(5 * b_pitch), 2 * third, pinned(7 * b_pitch)};
    // Prefetches from far away are spread over the stretches: a burst of them would stall the loads behind it.
    const i64 stretch_depth = tile.upcoming ? steps_per_line : tile.depth;
    for (i64 stretch = 0, left = tile.depth; left > 0; ++stretch, left -= stretch_depth) {
        if (tile.upcoming) prefetch_to_level_2(tile.upcoming, stretch * cache_line);
        if (tile.upcoming && stretch < Cols) {
            ANYBLAS_UNROLL_FULLY
            for (int at = 0; at < column_bytes; at += cache_line) prefetch(tile.d, stretch * tile.d_pitch + at);
            prefetch(tile.d, stretch * tile.d_pitch + column_bytes - 1);
        }
        int steps = min(left, stretch_depth);
        // AVX2's steps are so short that the loop's own instructions count, above all on a core that runs two threads.
        if constexpr (vector_bytes == 32 && Vectors == wide_tile.vectors && Cols == wide_tile.cols) {
            constexpr int run = 8;
            ANYBLAS_PRAGMA(GCC unroll 1)
            for (; steps >= run && a_step == column_bytes; steps -= run) {
                ANYBLAS_UNROLL_FULLY
                for (int step = 0; step < run; ++step) {
                    add_outer_product<T, true>(sums, a + step * column_bytes, run * column_bytes, b, b_offsets);
                    b = pinned(b + b_step);
                }
                a = pinned(a + run * column_bytes);
            }
        }
        ANYBLAS_PRAGMA(GCC unroll 1)
        for (; steps != 0; --steps) {
            add_outer_product<T>(sums, a, a_lookahead, b, b_offsets);
            a = pinned(a + a_step);
            b = pinned(b + b_step);
        }
    }

    const T alpha = tile.alpha, beta = tile.beta;
    const int last_lanes = tile.last_lanes;
    const char* c = tile.c;
    char* d = tile.d;
    const i64 c_pitch = tile.c_pitch, d_pitch = tile.d_pitch;
    // All loads come before the stores, which they would wait for if the columns were a multiple of 4 KiB apart.
    ANYBLAS_UNROLL_FULLY
    for (int j = 0; j < Cols; ++j) {
        ANYBLAS_UNROLL_FULLY
        for (int v = 0; v < Vectors; ++v) sums[j][v] *= alpha;
    }
    if (beta != 0) {
        ANYBLAS_UNROLL_FULLY
        for (int j = 0; j < Cols; ++j) {
            ANYBLAS_UNROLL_FULLY
            for (int v = 0; v < Vectors; ++v) {
                sums[j][v] +=
                    beta * load<T>(as<T>(c + j * c_pitch) + v * lanes<T>, v + 1 < Vectors ? lanes<T> : last_lanes);
            }
        }
    }
    ANYBLAS_UNROLL_FULLY
    for (int j = 0; j < Cols; ++j) {
        ANYBLAS_UNROLL_FULLY
        for (int v = 0; v < Vectors; ++v) {
            store<T>(as<T>(d + j * d_pitch) + v * lanes<T>, sums[j][v], v + 1 < Vectors ? lanes<T> : last_lanes);
        }
    }
}

template <class T, int Cols>
[[gnu::always_inline]] inline void add_products(Simd<T> (&sums)[Cols][dot_rows], const T* const (&rows)[dot_rows],
                                                const Dots& dots, i64 at, int count) {
    ANYBLAS_UNROLL_FULLY
    for (int i = 0; i < dot_rows; ++i) {
        const Simd<T> row = load<T>(rows[i] + at, count);
        ANYBLAS_UNROLL_FULLY
        for (int j = 0; j < Cols; ++j) sums[j][i] += row * load<T>(as<T>(dots.b + j * dots.b_pitch) + at, count);
    }
}

template <class T, int Cols>
void multiply_dots(const Dots& dots) {
    const T* rows[dot_rows];
    for (int i = 0; i < dot_rows; ++i) rows[i] = as<T>(dots.a + min(i, dots.rows - 1) * dots.a_pitch);
    Simd<T> sums[Cols][dot_rows] = {};
    i64 at = 0;
    for (; at + lanes<T> <= dots.depth; at += lanes<T>) add_products<T>(sums, rows, dots, at, lanes<T>);
    if (at < dots.depth) add_products<T>(sums, rows, dots, at, dots.depth - at);
    ANYBLAS_UNROLL_FULLY
    for (int j = 0; j < Cols; ++j) {
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < dot_rows; ++i) as<T>(dots.sums + j * dots.sums_pitch)[i] = sum_lanes<T>(sums[j][i]);
    }
}

template <class Stored, class T, int Parts>
void copy_runs(const Runs& given) {
    const Runs runs = given;  // which the stores cannot change
    const i64 length = runs.length * Parts;
    for (i64 run = 0; run < runs.count; ++run) {
        const Stored* from = as<Stored>(runs.from + run * runs.from_pitch);
        T* to = as<T>(runs.to + run * runs.to_pitch);
        i64 at = 0;
        ANYBLAS_PRAGMA(GCC unroll 1)
        for (; at + lanes<T> <= length; at += lanes<T>) {
            prefetch_to_level_2(from + at, runs.lookahead);
            store<T>(to + at, load<T>(from + at));
        }
        if (at < length) {
            prefetch_to_level_2(from + at, runs.lookahead);
            store<T>(to + at, load<T>(from + at, length - at));
        }
    }
}

template <class Stored, class T>
void transpose_runs(const Runs& given) {
    const Runs runs = given;
    for (i64 first = 0; first < runs.count; first += lanes<T>) {
        for (i64 at = 0; at < runs.length; at += lanes<T>) {
            const int count = min<i64>(runs.count - first, lanes<T>), length = min<i64>(runs.length - at, lanes<T>);
            const bool is_whole = count == lanes<T> && length == lanes<T>;
            const char* from = runs.from + first * runs.from_pitch + at * sizeof(Stored);
            char* to = runs.to + at * runs.to_pitch + first * sizeof(T);
            if (is_whole) {
                Simd<T> square[lanes<T>];
                ANYBLAS_UNROLL_FULLY
                for (int i = 0; i < lanes<T>; ++i) {
                    prefetch_to_level_2(from, i * runs.from_pitch + runs.lookahead);
                    square[i] = load<T>(as<Stored>(from + i * runs.from_pitch));
                }
                transpose<T>(square);
                ANYBLAS_UNROLL_FULLY
                for (int i = 0; i < lanes<T>; ++i) store<T>(as<T>(to + i * runs.to_pitch), square[i]);
            } else {
                Simd<T> square[lanes<T>];
                for (int i = 0; i < lanes<T>; ++i) {
                    square[i] = i < count ? load<T>(as<Stored>(from + i * runs.from_pitch), length) : Simd<T>{};
                }
                transpose<T>(square);
                for (int i = 0; i < length; ++i) store<T>(as<T>(to + i * runs.to_pitch), square[i]);
            }
        }
    }
}

template <class Stored, class T>
void transpose_complex_runs(const Runs& given) {
    const Runs runs = given;
    const i64 last_vector = (runs.count * 2 - 1) / lanes<T> * lanes<T>;
    for (i64 at = 0; at < runs.length; ++at) {
        char* to = runs.to + at * runs.to_pitch;
        store<T>(as<T>(to) + last_vector, Simd<T>{});
        for (i64 run = 0; run < runs.count; ++run) {
            const auto* from = as<Stored>(runs.from + run * runs.from_pitch) + 2 * at;
            const auto value =
                __builtin_convertvector(load_bytes<Simd<Stored, 2>>(from, 2 * sizeof(Stored)), Simd<T, 2>);
            __builtin_memcpy(to + run * sizeof value, &value, sizeof value);
        }
    }
}

template <class T>
void expand_complex(char* panel, i64 column_bytes, i64 depth, bool conjugate_a, bool conjugate_b) {
    const Simd<T> even_signs = broadcast_parts<T>(1, conjugate_a ? -1 : 1);
    const Simd<T> odd_signs = conjugate_b ? broadcast_parts<T>(1, -1) : broadcast_parts<T>(-1, 1);
    for (i64 step = 0; step < depth; ++step, panel += 2 * column_bytes) {
        for (i64 at = 0; at < column_bytes; at += vector_bytes) {
            const Simd<T> even = load<T>(as<T>(panel + at)) * even_signs;
            store<T>(as<T>(panel + at), even);
            store<T>(as<T>(panel + column_bytes + at), swap_parts<T>(even) * odd_signs);
        }
    }
}

// Up to one vector of reals. Integers are unsigned here, so that they wrap around.
template <class T, class Stored>
[[gnu::always_inline]] inline void update_vector(c64 alpha, const T* sums, c64 beta, const Stored* c, Stored* d,
                                                 int count) {
    if constexpr (is_same<Stored, u32>) {
        Simd<u32> result{};
        if (sums) result = (Simd<u32>)load<i32>(sums, count) * static_cast<u32>(convert<i32>(alpha));
        if (c) result += load<u32>(c, count) * static_cast<u32>(convert<i32>(beta));
        store<u32>(d, result, count);
    } else {
        Simd<T> result{};
        if (sums) result = scale(convert<Complex<T>>(alpha), load<T>(sums, count));
        if (c) {
            const Simd<T> scaled = scale(convert<Complex<T>>(beta), load<T>(c, count));
            result = sums ? result + scaled : scaled;
        }
        store<T>(d, result, count);
    }
}

// The whole vectors from `at` to `end`. Returns where they stop.
template <class T, class Stored>
[[gnu::always_inline]] inline i64 update_run(T alpha, const T* sums, T beta, const Stored* c, Stored* d, i64 at,
                                             i64 end) {
    ANYBLAS_PRAGMA(GCC unroll 1)
    for (; at + lanes<T> <= end; at += lanes<T>) {
        const Simd<T> scaled = alpha * load<T>(sums + at);
        store<T>(d + at, c ? scaled + beta * load<T>(c + at) : scaled);
    }
    return at;
}

template <class T, class Stored, int Parts>
void update_block(const Update& given, const char* all_sums, i64 sums_pitch) {
    const Update update = given;
    const bool reads_c = !(update.beta == c64{0, 0});
    for (i64 col = 0; col < update.cols; ++col) {
        const T* sums = all_sums ? as<T>(all_sums + col * sums_pitch) : nullptr;
        const Stored* c = reads_c ? as<Stored>(update.c + col * update.c_pitch) : nullptr;
        Stored* d = as<Stored>(update.d + col * update.d_pitch);
        const i64 diagonal = update.diagonal + col;
        const i64 first = update.fill == Fill::lower ? max<i64>(diagonal, 0) : 0;
        const i64 end = update.fill == Fill::upper ? min(diagonal + 1, update.rows) : update.rows;

        // Worked out first, as C may be D, and apart, so that its imaginary part plays no role.
        const bool has_real_element = Parts == 2 && update.real_diagonal && diagonal >= 0 && diagonal < update.rows;
        Stored real_element[2] = {};
        if (has_real_element) {
            if (c) real_element[0] = c[2 * diagonal];
            update_vector(update.alpha, sums ? sums + 2 * diagonal : nullptr, update.beta, c ? real_element : nullptr,
                          real_element, 2);
        }
        i64 at = first * Parts;
        if constexpr (!is_same<Stored, u32>) {
            // The usual case, without the tests in each step.
            if (sums && update.alpha.im == 0 && update.beta.im == 0)
                at = update_run<T>(update.alpha.re, sums, update.beta.re, c, d, at, end * Parts);
        }
        for (; at < end * Parts; at += lanes<T>) {
            update_vector(update.alpha, sums ? sums + at : nullptr, update.beta, c ? c + at : nullptr, d + at,
                          min<i64>(end * Parts - at, lanes<T>));
        }
        if (has_real_element) {
            d[2 * diagonal] = real_element[0];
            d[2 * diagonal + 1] = Stored{};
        }
    }
}

template <class T, int Cols, int... Shape>
void set_tiles(GemmParts& parts, std::integer_sequence<int, Shape...> /*shapes*/) {
    ((parts.multiply[Shape / Cols][Shape % Cols] = multiply_tile<T, Shape / Cols + 1, Shape % Cols + 1>), ...);
}

template <class T>
void set_products(GemmParts& parts) {
    parts.lanes = lanes<T>;
    parts.wide = wide_tile;
    parts.tall = tall_tile;
    set_tiles<T, wide_tile.cols>(parts, std::make_integer_sequence<int, wide_tile.vectors * wide_tile.cols>{});
    set_tiles<T, tall_tile.cols>(parts, std::make_integer_sequence<int, tall_tile.vectors * tall_tile.cols>{});
    parts.dots[0] = multiply_dots<T, 1>;
    parts.dots[1] = multiply_dots<T, 2>;
    if constexpr (vector_bytes == 64) {
        parts.dots[2] = multiply_dots<T, 3>;
        parts.dots[3] = multiply_dots<T, 4>;
    }
}

// The types are those of the parts, for complex numbers.
template <class Input, class Output, class T, int Parts = 1>
bool set_parts(GemmParts& parts) {
    set_products<T>(parts);
    parts.copy = copy_runs<Input, T, Parts>;
    parts.update = update_block<T, Output, Parts>;
    if constexpr (Parts == 2) {
        parts.transpose = transpose_complex_runs<Input, T>;
        parts.expand = expand_complex<T>;
    } else {
        parts.transpose = transpose_runs<Input, T>;
    }
    return true;
}

inline bool find_gemm_parts(Types types, GemmParts& parts) {
    const std::string letters = to_string(types);
    if (letters == "hhs") return set_parts<f16, f16, f32>(parts);
    if (letters == "hss") return set_parts<f16, f32, f32>(parts);
    if (letters == "bbs") return set_parts<bf16, bf16, f32>(parts);
    if (letters == "bss") return set_parts<bf16, f32, f32>(parts);
    if (letters == "sss") return set_parts<f32, f32, f32>(parts);
    if (letters == "ssd") return set_parts<f32, f32, f64>(parts);
    if (letters == "sdd") return set_parts<f32, f64, f64>(parts);
    if (letters == "ddd") return set_parts<f64, f64, f64>(parts);
    if (letters == "ccc") return set_parts<f32, f32, f32, 2>(parts);
    if (letters == "ccz") return set_parts<f32, f32, f64, 2>(parts);
    if (letters == "czz") return set_parts<f32, f64, f64, 2>(parts);
    if (letters == "zzz") return set_parts<f64, f64, f64, 2>(parts);
    if (letters == "qii") return set_parts<i8, u32, f32>(parts);
    return false;
}
