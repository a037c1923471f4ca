// GEMM of f16 and i8 on the vector units, a whole register of k at a time: dot products where the GPU has them, and
// packed f16 arithmetic where the caller asks for f16 sums. Each thread keeps thread_m by thread_n sums.
#pragma once

#include "amd/gemm_chunked.hpp"
#include "generic/gemm_vector.hpp"
#include "primitives/amd_dot.hpp"

namespace anyblas::gpu {

template <class Compute>
struct PackedSums {
    using Total = Compute;
};
// Sums in f16 last for one tile of k. A long one would stop growing at 2048 times its terms.
template <>
struct PackedSums<f16> {
    using Total = f32;
};

template <class Config>
class PackedEngine {
    using Input = typename Config::Input;
    using SideM = ThreadSide<Config::tile_m, Config::thread_m, 4>;
    using SideN = ThreadSide<Config::tile_n, Config::thread_n, 4>;
    static_assert(SideM::threads * SideN::threads == Config::threads,
                  "threads must be (tile_m / thread_m) (tile_n / thread_n)");
    static constexpr int rows = Config::thread_m;

public:
    using Sum = typename PackedSums<typename Config::Compute>::Total;
    // Wider chunks would cost the registers that a second wave needs.
    static constexpr int chunk = 8 / sizeof(Input);
    static constexpr int run_rows = SideM::group, runs = SideM::groups, cols = Config::thread_n;

    template <class TileA, class TileB>
    void multiply(const TileA& a, const TileB& b) {
        if constexpr (is_same<typename Config::Compute, f16>) {
            Registers<f16, 2> pairs[cols][rows] = {};
            add_products(a, b, pairs);
            ANYBLAS_UNROLL
            for (int i = 0; i < cols * rows; ++i) {
                const Registers<f16, 2> pair = pairs[i / rows][i % rows];
                sums_[i / rows][i % rows] += static_cast<f16>(pair[0] + pair[1]);
            }
        } else {
            add_products(a, b, sums_);
        }
    }

    TilePlace place(int run, int col) const {
        return {SideM{me_.row}.start(run), SideN{me_.col}.start(col / SideN::group) + col % SideN::group};
    }
    Sum sum(int run, int col, int i) const { return sums_[col][run * run_rows + i]; }

private:
    template <class Side, class Tile>
    static Bits<8> read(const Tile& tile, int plane, Side side, int index) {
        return tile.read(plane, side.start(index / Side::group), index % Side::group);
    }

    template <class TileA, class TileB, class Partial>
    void add_products(const TileA& a, const TileB& b, Partial (&sums)[cols][rows]) const {
#pragma unroll Config::unroll
        for (int plane = 0; plane < Config::tile_k / chunk; ++plane) {
            Bits<8> from_a[rows];
            ANYBLAS_UNROLL
            for (int i = 0; i < rows; ++i) from_a[i] = read(a, plane, SideM{me_.row}, i);
            ANYBLAS_UNROLL
            for (int j = 0; j < cols; ++j) {
                const Bits<8> from_b = read(b, plane, SideN{me_.col}, j);
                ANYBLAS_UNROLL
                for (int i = 0; i < 2 * rows; ++i) {
                    Partial& sum = sums[j][i % rows];
                    sum = dot_add(from_a[i % rows][i / rows], from_b[i / rows], sum);
                }
            }
        }
    }

    TilePlace me_ = thread_place<SideM::threads, SideN::threads>();
    Sum sums_[cols][rows] = {};
};

template <class Config>
using GemmPacked = GemmChunked<Config, PackedEngine<Config>>;

}  // namespace anyblas::gpu
