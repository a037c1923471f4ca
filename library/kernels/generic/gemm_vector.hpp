// GEMM on the vector units of any GPU: each thread keeps thread_m by thread_n sums in registers, and adds an outer
// product from shared memory for each k.
#pragma once

#include "generic/gemm_loader.hpp"
#include "generic/gemm_output.hpp"
#include "generic/gemm_schedule.hpp"

namespace anyblas::gpu {

// A thread's `Count` indices along one side of the tile come in groups of neighbours, and neighbouring threads take
// neighbouring groups, so that a wave reads shared memory in wide accesses without conflicts.
template <int Tile, int Count, int WidestGroup>
struct ThreadSide {
    static constexpr int threads = Tile / Count;
    static constexpr int group = min(Count, WidestGroup), groups = Count / group;
    static_assert(Tile % Count == 0 && Count % group == 0);

    int thread;
    int start(int which_group) const { return (which_group * threads + thread) * group; }
};

// Lanes form patches of 8 by 4 threads where the tile allows: those read the fewest distinct values.
template <int ThreadsM, int ThreadsN>
TilePlace thread_place() {
    const u32 thread = thread_index();
    if constexpr (ThreadsM % 8 == 0 && ThreadsN % 4 == 0) {
        const u32 patch = thread / 32;
        return {static_cast<int>(patch % (ThreadsM / 8) * 8 + thread % 8),
                static_cast<int>(patch / (ThreadsM / 8) * 4 + thread / 8 % 4)};
    }
    return {static_cast<int>(thread % ThreadsM), static_cast<int>(thread / ThreadsM)};
}

template <class Config>
struct GemmVector {
    using Args = GemmArgs;
    using Input = typename Config::Input;
    using Compute = typename Config::Compute;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;
    static constexpr int thread_m = Config::thread_m, thread_n = Config::thread_n, threads = Config::threads;
    using SideM = ThreadSide<tile_m, thread_m, pack_width<Compute>>;
    using SideN = ThreadSide<tile_n, thread_n, pack_width<Compute>>;
    static_assert(SideM::threads * SideN::threads == threads,
                  "threads must be (tile_m / thread_m) (tile_n / thread_n)");

    // The padding spreads the transposing stores of a k-major operand over the banks.
    template <int Outer>
    using Tile = Compute[tile_k][Outer + pack_width<Compute>];

    struct Shared {
        alignas(16) Tile<tile_m> a[2];
        alignas(16) Tile<tile_n> b[2];
        u32 flag;
    };

    static void run(const Args& args, Shared& shared) {
        const Gemm& gemm = args.gemm;
        const TilePlace me = thread_place<SideM::threads, SideN::threads>();
        const SideM rows{me.row};
        const SideN cols{me.col};

        const GemmWork work =
            find_work<Compute>(gemm, args.schedule, args.schedule.first_item + block_index(), tile_m, tile_n);
        if (!work.is_needed) return;

        Compute sums[thread_m * thread_n] = {};
        if (work.depth > 0) {
            TileLoader<Input, tile_m, tile_k, threads, major_of_a(Config::layout)> a(
                GemmOperand<Input>::a(gemm, work.entry), work.row, work.k_begin);
            TileLoader<Input, tile_n, tile_k, threads, major_of_b(Config::layout)> b(
                GemmOperand<Input>::b(gemm, work.entry), work.col, work.k_begin);
            double_buffer<tile_k>(
                a, b, work.depth,
                [&](int buffer) {
                    stage(a, shared.a[buffer]);
                    stage(b, shared.b[buffer]);
                },
                [&](int buffer) { multiply(shared.a[buffer], shared.b[buffer], rows, cols, sums); });
        }
        if (!sum_shares<threads>(args.schedule, work, sums, shared.flag)) return;

        const GemmOutput<typename Config::Output, Compute> output(gemm, work.entry, work.row, work.col, tile_m, tile_n);
        constexpr int columns = thread_m * thread_n <= 16 ? thread_n : min(thread_n, 2);
        const SideM my_rows{computed_here(rows.thread)};
        const SideN my_cols{computed_here(cols.thread)};
        output.template write_in_steps<SideM::group, thread_n / columns>(sums, [&](int step, int run) {
            const int j = step * columns + run / SideM::groups;
            return TilePlace{my_rows.start(run % SideM::groups), my_cols.start(j / SideN::group) + j % SideN::group};
        });
    }

private:
    template <class Loader, int Pitch>
    static void stage(const Loader& loader, Compute (&tile)[tile_k][Pitch]) {
        constexpr int width = Loader::width, piece = min(width, pack_width<Compute>);
        loader.deliver(
            [&](int outer, int k, const Pack<Input, width>& pack) {
                ANYBLAS_UNROLL
                for (int first = 0; first < width; first += piece) {
                    Pack<Compute, piece> converted;
                    ANYBLAS_UNROLL
                    for (int i = 0; i < piece; ++i) converted.at[i] = convert<Compute>(pack.at[first + i]);
                    write_pack(&tile[k][outer + first], converted);
                }
            },
            [&](int outer, int k, const Pack<Input, width>& pack) {
                ANYBLAS_UNROLL
                for (int i = 0; i < width; ++i) write_pack<1>(&tile[k + i][outer], {{convert<Compute>(pack.at[i])}});
            });
    }

    static void multiply(const Tile<tile_m>& a, const Tile<tile_n>& b, SideM rows, SideN cols,
                         Compute (&sums)[thread_m * thread_n]) {
#pragma unroll Config::unroll
        for (int k = 0; k < tile_k; ++k) {
            Pack<Compute, SideM::group> from_a[SideM::groups];
            Pack<Compute, SideN::group> from_b[SideN::groups];
            ANYBLAS_UNROLL
            for (int g = 0; g < SideM::groups; ++g) from_a[g] = read_pack<SideM::group>(&a[k][rows.start(g)]);
            ANYBLAS_UNROLL
            for (int g = 0; g < SideN::groups; ++g) from_b[g] = read_pack<SideN::group>(&b[k][cols.start(g)]);
            ANYBLAS_UNROLL
            for (int j = 0; j < thread_n; ++j) {
                ANYBLAS_UNROLL
                for (int i = 0; i < thread_m; ++i) {
                    Compute& sum = sums[j * thread_m + i];
                    sum = multiply_add(from_a[i / SideM::group].at[i % SideM::group],
                                       from_b[j / SideN::group].at[j % SideN::group], sum);
                }
            }
        }
    }
};

}  // namespace anyblas::gpu
