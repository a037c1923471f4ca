// A triangular solve of order up to tile_m on the FP64 tensor cores, by substitution.
//
// A block keeps tile_n columns of the solution in shared memory. Its warps take strips of 16 rows in turn. Each
// subtracts the strips above as they are finished, with A straight from global memory, and then solves its own
// triangle with a lane for each column. So only one product and one small triangle lie between two finished strips.
#pragma once

#include "args/level3.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

template <class Config>
struct TrsmDmma {
    using T = typename Config::Compute;
    using Args = TrsmArgs;
    static constexpr bool waits_itself = true;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, threads = Config::threads;
    static constexpr int strip = 16, warps = threads / wave_size;
    static_assert(tile_m % strip == 0 && tile_n % 8 == 0, "tile_m must be a multiple of 16, and tile_n of 8");

    struct Triangle {
        alignas(16) T columns[strip][strip];  // negated
        Pivot<T> pivots[strip];
    };
    struct Shared {
        alignas(16) T x[tile_n][tile_m + pack_width<T>];  // the padding spreads a row over all banks
        Triangle triangles[warps];
        PhaseBarrier solved[tile_m / strip];
    };
    static_assert(sizeof(Shared) <= 227 * 1024, "the tile is too large for shared memory");

    static void run(const Args& args, Shared& shared) {
        const u32 panels = ceil_div(args.b.cols, tile_n), entry = block_index() / panels;
        const u32 panel = block_index() % panels;
        for (int i = thread_index(); i < tile_m / strip; i += threads) shared.solved[i].initialise(wave_size);
        barrier();
        take_over_from_earlier_kernels();

        const int order = args.b.rows, cols = min<i64>(args.b.cols - i64{panel} * tile_n, tile_n);
        T* b = args.b.data.entry<T>(entry) + i64{panel} * tile_n * args.b.col_stride;
        const auto for_each_of_b = [&](int first_row, auto visit) {
            T* corner = b + (first_row + lane_row()) * args.b.row_stride + lane_col() * args.b.col_stride;
            for_each_sum([&](int sum, int row, int col) {
                if (first_row + lane_row() + row < order && lane_col() + col < cols)
                    visit(sum, corner + row * args.b.row_stride + col * args.b.col_stride);
            });
        };
        if (args.needed.get<T>(entry) == T{}) {
            for (int first = warp_index() * strip; first < order; first += warps * strip)
                for_each_of_b(first, [](int, T* address) { store(address, T{}); });
            return;
        }

        const T* a = args.a.data.entry<T>(entry);
        Triangle& triangle = shared.triangles[warp_index()];
        ANYBLAS_NO_UNROLL
        for (int first = warp_index() * strip; first < order; first += warps * strip) {
            T given[sum_count] = {};
            for_each_of_b(first, [&](int sum, const T* address) { given[sum] = load(address); });
            const Diagonal diagonal = load_diagonal(args, a, first);
            if (first < warps * strip) prefetch_triangle(args.a, a, panel, panels);
            stash(diagonal, args.a.conjugate, triangle);

            Sums sums;
            const Wide alpha = convert<Wide>(args.alpha.get<T>(entry));
            if constexpr (!is_same<T, Wide>) pin(given);  // or each load is converted, and waited for, before the next
            for_each_sum([&](int sum, int, int) { sums.set(sum, scaled(alpha, convert<Wide>(given[sum]))); });
            subtract_strips_above(args.a, a, first, sums, shared);

            const auto mine = [&](int row, int col) -> T& {
                return shared.x[lane_col() + col][first + lane_row() + row];
            };
            for_each_sum([&](int sum, int row, int col) { mine(row, col) = convert<T>(sums.get(sum)); });
            warp_barrier();
            substitute(triangle, first, shared);
            shared.solved[first / strip].arrive();
            warp_barrier();
            T solution[sum_count];
            for_each_sum([&](int sum, int row, int col) { solution[sum] = mine(row, col); });
            for_each_of_b(computed_here(first), [&](int sum, T* address) { store(address, solution[sum]); });
        }
    }

private:
    using Wide = __type_pack_element<is_complex_v<T>, f64, c64>;
    static constexpr int blocks_n = tile_n / 8, sum_count = 4 * blocks_n;

    struct Sums {
        f64 parts[is_complex_v<T> ? 2 : 1][blocks_n][2][2];

        f64& part(int which, int sum) { return parts[which][sum / 4][sum / 2 % 2][sum % 2]; }
        Wide get(int sum) {
            if constexpr (is_complex_v<T>) {
                return {part(0, sum), part(1, sum)};
            } else {
                return part(0, sum);
            }
        }
        void set(int sum, Wide value) {
            if constexpr (is_complex_v<T>) {
                part(0, sum) = value.re;
                part(1, sum) = value.im;
            } else {
                part(0, sum) = value;
            }
        }
    };

    static int lane_row() { return lane_index() / 4; }
    static int lane_col() { return lane_index() % 4 * 2; }
    // Calls visit(sum, row, column), which count from the lane's own.
    template <class Visit>
    static void for_each_sum(Visit visit) {
        ANYBLAS_UNROLL
        for (int sum = 0; sum < sum_count; ++sum) visit(sum, sum / 2 % 2 * 8, sum / 4 * 8 + sum % 2);
    }

    // A lane's share of 16 by 16 elements of A: two rows, and four values of k in runs that fit wide loads of x.
    static constexpr int k_run = min<int>(4, 32 / sizeof(T));
    static int lane_k() { return lane_index() % 4 * k_run; }
    static constexpr int k_of(int index) { return index / k_run * 4 * k_run + index % k_run; }
    struct Square {
        T at[2][4];
    };

    // All blocks read the same triangle, at the same pace. Between them they ask for it once, ahead of time.
    static void prefetch_triangle(const Matrix& a, const T* entry, u32 panel, u32 panels) {
        constexpr int per_line = 128 / sizeof(T), lines = tile_m / per_line;
        const bool runs_down = a.row_stride == 1 || a.row_stride == -1;
        const int order = a.rows, busy_threads = min<int>(ceil_div(order, strip), warps) * wave_size;
        ANYBLAS_NO_UNROLL
        for (u64 i = u64{panel} * busy_threads + thread_index(); i < order * lines; i += u64{panels} * busy_threads) {
            const int along = i % lines * per_line, across = i / lines;
            const int row = runs_down ? along + per_line - 1 : across, col = runs_down ? across : along;
            if (col < row && along < order)
                prefetch_into_l2(entry + min(row, order - 1) * a.row_stride + col * a.col_stride);
        }
    }

    // A lane's share of a strip's triangle. Beyond the matrix it is the identity.
    struct Diagonal {
        Square below;
        T pivot;
    };
    static Diagonal load_diagonal(const Args& args, const T* entry, int first) {
        const Matrix& a = args.a;
        const T* corner = entry + first * (a.row_stride + a.col_stride);
        const int rows = min<int>(a.rows - first, strip);
        Diagonal diagonal{{}, convert<T>(1)};
        if (!args.unit_diagonal && lane_index() < rows)
            diagonal.pivot = load(corner + lane_index() * (a.row_stride + a.col_stride));
        ANYBLAS_UNROLL
        for (int i = 0; i < 8; ++i) {
            const int row = lane_row() + i / 4 * 8, col = lane_k() + k_of(i % 4);
            if (col < row && row < rows)
                diagonal.below.at[i / 4][i % 4] = load(corner + row * a.row_stride + col * a.col_stride);
        }
        return diagonal;
    }
    static void stash(const Diagonal& diagonal, bool conjugate, Triangle& triangle) {
        ANYBLAS_UNROLL
        for (int i = 0; i < 8; ++i) {
            triangle.columns[lane_k() + k_of(i % 4)][lane_row() + i / 4 * 8] =
                -conjugate_if(conjugate, diagonal.below.at[i / 4][i % 4]);
        }
        if (lane_index() < strip) triangle.pivots[lane_index()] = Pivot<T>::of(conjugate_if(conjugate, diagonal.pivot));
    }

    static void subtract_strips_above(const Matrix& a, const T* entry, int first, Sums& sums, Shared& shared) {
        if (first == 0) return;
        // A row beyond the matrix repeats the last one; its sums are never stored.
        const T* rows[2];
        ANYBLAS_UNROLL
        for (int half = 0; half < 2; ++half)
            rows[half] =
                entry + min<int>(first + lane_row() + 8 * half, a.rows - 1) * a.row_stride + lane_k() * a.col_stride;
        const auto fetch = [&] {
            Square square;
            ANYBLAS_UNROLL
            for (int i = 0; i < 8; ++i) square.at[i / 4][i % 4] = load(rows[i / 4] + k_of(i % 4) * a.col_stride);
            for (const T*& row : rows) row += strip * a.col_stride;
            return square;
        };
        Square next = fetch();
        ANYBLAS_NO_UNROLL
        for (int k = 0; k < first; k += strip) {
            Wide factors[2][4];
            ANYBLAS_UNROLL
            for (int i = 0; i < 8; ++i)
                factors[i / 4][i % 4] = negated(convert<Wide>(next.at[i / 4][i % 4]), a.conjugate);
            if (k + strip < first) next = fetch();
            shared.solved[k / strip].wait(0);
            add_strip(factors, k, sums, shared);
        }
    }

    static void add_strip(const Wide (&factors)[2][4], int k, Sums& sums, const Shared& shared) {
        ANYBLAS_UNROLL
        for (int step = 0; step < 4; step += 2) {
            ANYBLAS_UNROLL
            for (int n = 0; n < blocks_n; ++n) {
                const Pack<T, 2> x = read_pack<2>(&shared.x[8 * n + lane_row()][k + lane_k() + k_of(step)]);
                add_product(sums, n, factors[0] + step, factors[1] + step,
                            {convert<Wide>(x.at[0]), convert<Wide>(x.at[1])});
            }
        }
    }

    static Wide negated(Wide value, bool conjugate) {
        if constexpr (is_complex_v<T>) {
            return {flip(value.re), flip(value.im, !conjugate * sign_bit)};
        } else {
            return flip(value);
        }
    }

    // For two values of k in each lane.
    static void add_product(Sums& sums, int n, const Wide* top, const Wide* bottom, const Wide (&x)[2]) {
        if constexpr (is_complex_v<T>) {
            const f64 re[2][2] = {{top[0].re, top[1].re}, {bottom[0].re, bottom[1].re}};
            const f64 im[2][2] = {{top[0].im, top[1].im}, {bottom[0].im, bottom[1].im}};
            dmma(sums.parts[0][n], re, {x[0].re, x[1].re});
            dmma(sums.parts[1][n], re, {x[0].im, x[1].im});
            dmma(sums.parts[0][n], im, {flip(x[0].im), flip(x[1].im)});
            dmma(sums.parts[1][n], im, {x[0].re, x[1].re});
        } else {
            dmma(sums.parts[0][n], {{top[0], top[1]}, {bottom[0], bottom[1]}}, x);
        }
    }

    static void substitute(const Triangle& triangle, int first, Shared& shared) {
        ANYBLAS_NO_UNROLL
        for (int col = lane_index(); col < tile_n; col += wave_size) {
            Pack<T, strip> x = read_pack<strip>(&shared.x[col][first]);
            ANYBLAS_UNROLL
            for (int row = 0; row < strip; ++row) {
                x.at[row] = triangle.pivots[row].into(x.at[row]);
                const Pack<T, strip> factors = read_pack<strip>(triangle.columns[row]);
                ANYBLAS_UNROLL
                for (int below = row + 1; below < strip; ++below)
                    x.at[below] = multiply_add(factors.at[below], x.at[row], x.at[below]);
            }
            write_pack(&shared.x[col][first], x);
        }
    }
};

}  // namespace anyblas::gpu
