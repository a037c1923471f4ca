// A triangular solve of order up to tile_m on the FP64 tensor cores, by substitution in steps of 8 rows.
//
// A warp keeps 16 whole columns of B in registers, transposed. That way a step's results lie just as the next
// instruction wants its left operand, and only the 8 by 8 triangles on the diagonal need shuffles.
#pragma once

#include "args/level3.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

template <class Config>
struct TrsmDmma {
    using T = typename Config::Compute;
    using Wide = __type_pack_element<is_complex_v<T>, f64, c64>;
    using Args = TrsmArgs;
    static constexpr bool waits_itself = true;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, threads = Config::threads;
    static constexpr int steps = tile_m / 8;
    static_assert(tile_m % 8 == 0 && tile_n % 16 == 0 && threads % 64 == 0);
    static_assert(threads >= 2 * tile_n && threads >= tile_m, "further warps only help to fetch A");

    struct Shared {
        T squares[steps * (steps + 1) / 2][64];  // of 8 by 8, on and below the diagonal
        Pivot<Wide> pivots[tile_m];
    };

    static void run(const Args& args, Shared& shared) {
        const u32 panels = ceil_div(args.b.cols, tile_n), entry = block_index() / panels;
        const int lane = lane_index(), first_row = lane % 4 * 2, order = args.b.rows;
        const i64 first_col = i64{block_index() % panels} * tile_n + thread_index() / wave_size * 16 + lane / 4;
        const i64 cols = thread_index() < 2 * tile_n ? args.b.cols : 0;
        wait_for_earlier_kernels();
        release_later_kernels();

        T* corner = args.b.data.entry<T>(entry) + first_row * args.b.row_stride + first_col * args.b.col_stride;
        const auto for_each_element = [&](auto visit) {
            ANYBLAS_UNROLL
            for (int i = 0; i < steps * 4; ++i) {
                const int step = i / 4, half = i / 2 % 2, row = 8 * step + i % 2;
                if (first_row + row < order && first_col + 8 * half < cols)
                    visit(i, corner + row * args.b.row_stride + 8 * half * args.b.col_stride);
            }
        };
        Wide values[steps][2][2] = {};
        if (!(args.needed.get<T>(entry) == T{})) {
            const T* a = args.a.data.entry<T>(entry);
            const T diagonal = load_diagonal(args, a);
            T given[steps * 4] = {};
            for_each_element([&](int i, const T* address) { given[i] = load(address); });
            fetch_triangle(args.a, a, shared);
            if (thread_index() < tile_m)
                shared.pivots[thread_index()] = pivot_of(conjugate_if(args.a.conjugate, convert<Wide>(diagonal)));
            const Wide alpha = convert<Wide>(args.alpha.get<T>(entry));
            ANYBLAS_UNROLL
            for (int i = 0; i < steps * 4; ++i)
                values[i / 4][i / 2 % 2][i % 2] = scaled(alpha, convert<Wide>(given[i]));
            finish_async_copies();
            barrier();
            if (first_col - lane / 4 >= cols) return;
            solve(shared, args.a.conjugate, values);
        }
        corner = reinterpret_cast<T*>(computed_here(reinterpret_cast<u64>(corner)));
        for_each_element([&](int i, T* address) { store(address, convert<T>(values[i / 4][i / 2 % 2][i % 2])); });
    }

private:
    // Lane 4 g + t holds rows 2 t and 2 t + 1 of a step, in columns g and g + 8.
    using Step = Wide[2][2];

    static constexpr int square(int down, int across) { return down * (down + 1) / 2 + across; }
    // In the order of the lanes that read it as a right operand.
    static constexpr int place(int row, int col) { return col % 2 * 32 + row * 4 + col / 2; }

    // The strict lower triangle, and zeros for the rest.
    static void fetch_triangle(const Matrix& a, const T* entry, Shared& shared) {
        const bool runs_down = a.row_stride == 1 || a.row_stride == -1;
        const u32 thread = thread_index();
        const int row = runs_down ? thread % 8 : thread / 8 % 8, col = runs_down ? thread / 8 % 8 : thread % 8;
        ANYBLAS_NO_UNROLL
        for (int down = thread / 64; down < steps; down += threads / 64) {
            const int i = 8 * down + row;
            const T* from = entry + i * a.row_stride + col * a.col_stride;
#pragma unroll 4
            for (int across = 0; across <= down; ++across, from += 8 * a.col_stride) {
                constexpr int piece = sizeof(Real<T>);
                const u32 to = shared_address(&shared.squares[square(down, across)][place(row, col)]);
                const int valid = i < a.rows && 8 * across + col < i ? piece : 0;
                copy_async<piece>(to, from, valid);
                if constexpr (is_complex_v<T>) copy_async<piece>(to + piece, &from->im, valid);
            }
        }
    }

    static T load_diagonal(const Args& args, const T* entry) {
        const bool is_stored = !args.unit_diagonal && thread_index() < args.a.rows;
        return is_stored ? load(entry + thread_index() * (args.a.row_stride + args.a.col_stride)) : convert<T>(1);
    }

    // A recursion, as the compiler would not unroll a loop this long, and the values would leave the registers.
    template <int Now = 0>
    static void solve(const Shared& shared, bool conjugate, Step (&values)[steps]) {
        const auto element = [&](int down, int index) {
            return conjugate_if(conjugate, convert<Wide>(shared.squares[square(down, Now)][index]));
        };
        substitute(values[Now], shared.pivots + 8 * Now,
                   [&](int row, int col) { return element(Now, place(row, col)); });
        ANYBLAS_UNROLL
        for (int below = Now + 1; below < steps; ++below)
            subtract_product(values[below], values[Now],
                             {element(below, lane_index()), element(below, 32 + lane_index())});
        if constexpr (Now + 1 < steps) solve<Now + 1>(shared, conjugate, values);
    }

    // The reciprocal of a single always fits a double, so it needs no scale.
    static Pivot<Wide> pivot_of(Wide value) {
        return is_same<T, Wide> ? Pivot<Wide>::of(value) : Pivot<Wide>{divide(convert<Wide>(1), value), 1};
    }
    static Wide divided(Wide dividend, const Pivot<Wide>& pivot) {
        return is_same<T, Wide> ? pivot.into(dividend) : dividend * pivot.inverse;
    }

    // Every lane solves for its two rows in every round; the result is final once all lanes above have passed theirs
    // on.
    template <class Element>
    static void substitute(Step& values, const Pivot<Wide>* pivots, Element element) {
        const int lane = lane_index(), own = lane % 4;
        const Pivot<Wide> first = pivots[2 * own], second = pivots[2 * own + 1];
        const Wide between = element(2 * own + 1, 2 * own);
        ANYBLAS_UNROLL
        for (int round = 0; round < 4; ++round) {
            ANYBLAS_UNROLL
            for (auto& pair : values) {
                Wide solved[2] = {divided(pair[0], first)};
                solved[1] = divided(multiply_add(-between, solved[0], pair[1]), second);
                ANYBLAS_UNROLL
                for (int j = 0; j < 2; ++j) {
                    if (round == 3) {
                        pair[j] = solved[j];
                        continue;
                    }
                    const Wide passed = shuffle(solved[j], lane - own + round);
                    ANYBLAS_UNROLL
                    for (int i = 0; i < 2; ++i) {
                        const Wide factor = element(2 * own + i, 2 * round + j);
                        // Rows above must stay as they are even if `passed` is infinite.
                        if (own > round) pair[i] = multiply_add(-factor, passed, pair[i]);
                    }
                }
            }
        }
    }

    static void subtract_product(Step& sums, const Step& x, const Wide (&a)[2]) {
        if constexpr (is_complex_v<T>) {
            f64 re[2][2], im[2][2], x_re[2][2], x_im[2][2];
            ANYBLAS_UNROLL
            for (int i = 0; i < 4; ++i) {
                re[i / 2][i % 2] = sums[i / 2][i % 2].re;
                im[i / 2][i % 2] = sums[i / 2][i % 2].im;
                x_re[i / 2][i % 2] = x[i / 2][i % 2].re;
                x_im[i / 2][i % 2] = x[i / 2][i % 2].im;
            }
            dmma(re, x_re, {-a[0].re, -a[1].re});
            dmma(im, x_re, {-a[0].im, -a[1].im});
            dmma(re, x_im, {a[0].im, a[1].im});
            dmma(im, x_im, {-a[0].re, -a[1].re});
            ANYBLAS_UNROLL
            for (int i = 0; i < 4; ++i) sums[i / 2][i % 2] = {re[i / 2][i % 2], im[i / 2][i % 2]};
        } else {
            dmma(sums, {{-x[0][0], -x[0][1]}, {-x[1][0], -x[1][1]}}, a);
        }
    }
};

}  // namespace anyblas::gpu
