// Real and complex GEMM on Hopper's FP64 tensor cores. They match the FP32 units' peak and come closer to it, so
// single precision runs here too: widened as it is read, and rounded at the end. A warpgroup of producers copies
// operands of any alignment into a ring of stages.
#pragma once

#include "generic/gemm_loader.hpp"
#include "nvidia/gemm_pipeline.hpp"

namespace anyblas::gpu {

// One operand's tile in shared memory, in the order it has in global memory.
template <class T, int Outer, int Depth>
struct DmmaTile {
    // Which rows and which k a lane holds is free to choose, as long as A, B and the sums agree. Where two elements fit
    // in one load, a lane takes neighbours; the padding then keeps the lanes of each load on different banks.
    static constexpr bool pairs = sizeof(T) <= 8;
    static constexpr int pitch(bool k_major) { return k_major ? Depth + 4 : Outer + (sizeof(T) == 4 ? 4 : 2); }
    // Of 16, for the instruction's index 8 half + g.
    static constexpr int outer_index(int half, int g) { return pairs ? 2 * g + half : 8 * half + g; }
    static constexpr int k_index(int half, int t) { return pairs ? 2 * t + half : 4 * half + t; }

    alignas(16) T elements[max(Outer * pitch(true), Depth* pitch(false))];

    template <Major Majorness>
    using Cursor = TileCursor<T, Outer, Depth, warpgroup_size, Majorness>;

    template <Major Majorness>
    void fill(Cursor<Majorness>& cursor, i64 k_left) {
        constexpr int width = Cursor<Majorness>::width, bytes = width * sizeof(T), part = sizeof(Real<T>);
        const int line_pitch = pitch(cursor.is_k_major());
        u32 to = computed_here(shared_address(elements + cursor.line(0) * line_pitch + cursor.along()));
        const u8* from = reinterpret_cast<const u8*>(cursor.address(0));
        const u32 to_step = cursor.line_step() * line_pitch * sizeof(T);
        const i64 from_step = cursor.address_step() * sizeof(T);
        if (cursor.is_aligned() && cursor.is_whole(k_left)) {
            ANYBLAS_UNROLL
            for (int pack = 0; pack < Cursor<Majorness>::count; ++pack, to += to_step, from += from_step) {
                if (cursor.has(pack)) copy_async<bytes>(to, from);
            }
        } else if (cursor.is_whole(k_left)) {
            // Without wide copies, neighbouring lanes had better take neighbouring parts of a line.
            constexpr int parts = bytes / part;
            const int back = cursor.along() * sizeof(T) / parts * (parts - 1);
            const int part_step = (cursor.is_k_major() ? Depth : Outer) * sizeof(T) / parts;
#pragma unroll 4
            for (int pack = 0; pack < Cursor<Majorness>::count; ++pack, to += to_step, from += from_step) {
                ANYBLAS_UNROLL
                for (int i = 0; i < parts; ++i) {
                    if (cursor.has(pack)) copy_async<part>(to + (i * part_step - back), from + (i * part_step - back));
                }
            }
        } else {
#pragma unroll 2
            for (int pack = 0; pack < Cursor<Majorness>::count && cursor.has(pack);
                 ++pack, to += to_step, from += from_step) {
                const int valid = max(min(cursor.inside(pack, k_left), width), 0) * int{sizeof(T)};
                if (cursor.is_aligned()) {
                    copy_async<bytes>(to, from, valid);
                    continue;
                }
                ANYBLAS_UNROLL
                for (int byte = 0; byte < bytes; byte += part)
                    copy_async<part>(to + byte, from + byte, byte < valid ? part : 0);
            }
        }
        cursor.advance();
    }

    // A lane's share of 16 rows or columns by 8 of k, as real and imaginary planes.
    struct Fragment {
        f64 re[2][2], im[2][2];
    };

    template <bool KMajor>
    Fragment fragment(int outer, int k, bool conjugate) const {
        const int g = lane_index() / 4, t = lane_index() % 4;
        T values[2][2];
        ANYBLAS_UNROLL
        for (int line = 0; line < 2; ++line) {
            const auto at = [&](int along) {
                const int i = outer + outer_index(KMajor ? line : along, g), l = k + k_index(KMajor ? along : line, t);
                return elements + (KMajor ? i * pitch(true) + l : l * pitch(false) + i);
            };
            Pack<T, 2> two;
            if constexpr (pairs) {
                two = read_pack<2>(at(0));
            } else {
                two = {{read_pack<1>(at(0)).at[0], read_pack<1>(at(1)).at[0]}};
            }
            (KMajor ? values[line][0] : values[0][line]) = two.at[0];
            (KMajor ? values[line][1] : values[1][line]) = two.at[1];
        }
        Fragment planes;
        ANYBLAS_UNROLL
        for (int i = 0; i < 4; ++i) {
            const T value = values[i / 2][i % 2];
            planes.re[i / 2][i % 2] = convert<f64>(value);
            if constexpr (is_complex_v<T>) planes.im[i / 2][i % 2] = negate_if(conjugate, value.im);
        }
        return planes;
    }

    // On the integer units, as the FP64 ones are busy.
    static f64 negate_if(bool negate, f64 value) {
        return __builtin_bit_cast(f64, __builtin_bit_cast(u64, value) ^ (u64{negate} << 63));
    }
};

template <class Config>
struct GemmDmma {
    using Args = GemmArgs;
    static constexpr bool waits_itself = true;
    using Input = typename Config::Input;
    using Compute = typename Config::Compute;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;
    static constexpr int warp_m = Config::warp_m, warp_n = Config::warp_n, stages = Config::stages;
    static constexpr int math_threads = Config::threads - warpgroup_size;
    static constexpr int blocks_m = warp_m / 16, blocks_n = warp_n / 16;
    static_assert(warp_m % 16 == 0 && warp_n % 16 == 0 && tile_k % 8 == 0);
    static_assert(tile_m * tile_n == warp_m * warp_n * (math_threads / wave_size),
                  "threads must be 128, and 32 for each warp's tile");

    using TileA = DmmaTile<Input, tile_m, tile_k>;
    using TileB = DmmaTile<Input, tile_n, tile_k>;
    struct Stage {
        TileA a;
        TileB b;
    };
    struct Shared {
        Stage stage[stages];
        RingBarriers<stages> ring;
        u32 flag;
    };
    static_assert(sizeof(Shared) <= 227 * 1024, "too many stages for shared memory");

    static void run(const Args& args, Shared& shared) {
        constexpr bool moves_registers = math_threads == 2 * warpgroup_size && Config::blocks_per_unit == 1;
        if (thread_index() == 0) shared.ring.initialise(warpgroup_size, math_threads);
        barrier();
        wait_for_earlier_kernels();
        release_later_kernels();
        if (warpgroup_index() == 0) {
            if constexpr (moves_registers) give_up_registers<56>();
            produce(args, shared);
        } else {
            if constexpr (moves_registers) take_registers<224>();
            consume(args, shared);
        }
    }

private:
    // For each 16 by 16 block of a warp's tile, its two instructions' sums.
    struct Planes {
        f64 re[blocks_n][blocks_m][2][2][2] = {}, im[blocks_n][blocks_m][2][2][2] = {};
    };

    static void produce(const Args& args, Shared& shared) {
        const Gemm& gemm = args.gemm;
        Ring<stages> ring(shared.ring);
        for_each_work<Compute, tile_m, tile_n>(gemm, args.schedule, [&](const GemmWork& work) {
            if (work.depth == 0) return;
            typename TileA::template Cursor<major_of_a(Config::layout)> a(GemmOperand<Input>::a(gemm, work.entry),
                                                                          work.row, work.k_begin);
            typename TileB::template Cursor<major_of_b(Config::layout)> b(GemmOperand<Input>::b(gemm, work.entry),
                                                                          work.col, work.k_begin);
            ANYBLAS_NO_UNROLL
            for (i64 left = work.depth; left > 0; left -= tile_k, ring.advance()) {
                ring.wait_until_empty();
                shared.stage[ring.stage()].a.fill(a, left);
                shared.stage[ring.stage()].b.fill(b, left);
                ring.full().arrive_after_copies();
            }
        });
        finish_async_copies();
    }

    static void consume(const Args& args, Shared& shared) {
        const Gemm& gemm = args.gemm;
        const WarpTeam<math_threads> team{1, warpgroup_size};
        const u32 warp = static_cast<u32>(team.rank()) / wave_size;
        const TilePlace corner{static_cast<int>(warp % (tile_m / warp_m) * warp_m),
                               static_cast<int>(warp / (tile_m / warp_m) * warp_n)};
        Ring<stages> ring(shared.ring);

        for_each_work<Compute, tile_m, tile_n>(gemm, args.schedule, [&](const GemmWork& work) {
            prefetch_c<typename Config::Output, Compute, tile_m, tile_n, math_threads>(gemm, work, work.row,
                                                                                       team.rank());
            Planes planes;
            with_majorness<Config::layout>(gemm, [&]<bool AKMajor, bool BKMajor>() {
                ANYBLAS_NO_UNROLL
                for (i64 left = work.depth; left > 0; left -= tile_k, ring.advance()) {
                    ring.wait_until_full();
                    multiply<AKMajor, BKMajor>(gemm, shared.stage[ring.stage()], corner, planes);
                    ring.empty().arrive();
                }
            });

            // Ordered by block column, then instruction, column, block row and row.
            Compute sums[blocks_n * blocks_m * 8];
            ANYBLAS_UNROLL
            for (int i = 0; i < blocks_n * blocks_m * 8; ++i) {
                const int half = i % 2, m = i / 2 % blocks_m, column = i / (2 * blocks_m);
                const auto pick = [&](const auto& plane) {
                    return plane[column / 4][m][column / 2 % 2][half][column % 2];
                };
                sums[i] = convert<Compute>(c64{pick(planes.re), pick(planes.im)});
            }
            if (sum_shares<math_threads>(args.schedule, work, sums, shared.flag, team)) write(gemm, work, corner, sums);
        });
    }

    template <bool AKMajor, bool BKMajor>
    static void multiply(const Gemm& gemm, const Stage& stage, TilePlace corner, Planes& sums) {
#pragma unroll 2
        for (int k = 0; k < tile_k; k += 8) {
            typename TileB::Fragment b[blocks_n];
            ANYBLAS_UNROLL
            for (int n = 0; n < blocks_n; ++n)
                b[n] = stage.b.template fragment<BKMajor>(corner.col + 16 * n, k, gemm.b.conjugate);
            ANYBLAS_UNROLL
            for (int m = 0; m < blocks_m; ++m) {
                auto a = stage.a.template fragment<AKMajor>(corner.row + 16 * m, k, gemm.a.conjugate);
                const auto for_each_instruction = [&](auto visit) {
                    ANYBLAS_UNROLL
                    for (int i = 0; i < 2 * blocks_n; ++i) visit(i / 2, i % 2);
                };
                for_each_instruction([&](int n, int half) { dmma(sums.re[n][m][half], a.re, b[n].re[half]); });
                if constexpr (is_complex_v<Input>) {
                    for_each_instruction([&](int n, int half) { dmma(sums.im[n][m][half], a.re, b[n].im[half]); });
                    for_each_instruction([&](int n, int half) { dmma(sums.im[n][m][half], a.im, b[n].re[half]); });
                    ANYBLAS_UNROLL
                    for (int i = 0; i < 4; ++i) a.im[i / 2][i % 2] = TileA::negate_if(true, a.im[i / 2][i % 2]);
                    for_each_instruction([&](int n, int half) { dmma(sums.re[n][m][half], a.im, b[n].im[half]); });
                }
            }
        }
    }

    static void write(const Gemm& gemm, const GemmWork& work, TilePlace corner,
                      Compute (&sums)[blocks_n * blocks_m * 8]) {
        const GemmOutput<typename Config::Output, Compute> output(gemm, work.entry, work.row, work.col, tile_m, tile_n);
        const int lane = computed_here(lane_index()), g = lane / 4, t = lane % 4;
        constexpr int rows = TileA::pairs ? 2 : 1;
        output.template write_in_steps<rows, 2 * blocks_n>(sums, [&](int instruction, int run) {
            const int i = run * rows, m = i / 2 % blocks_m, column = i / (2 * blocks_m);
            return TilePlace{corner.row + 16 * m + TileA::outer_index(i % 2, g),
                             corner.col + instruction / 2 * 16 + TileB::outer_index(instruction % 2, 2 * t + column)};
        });
    }
};

}  // namespace anyblas::gpu
