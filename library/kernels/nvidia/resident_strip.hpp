// 16 columns of a 16-bit D, on their way out of gemm_resident through one warp's shared memory. Each lies on 16 bytes
// as it does in D, so that it leaves in whole packs; where D has no padding, they are one run.
#pragma once

#include "args/gemm_resident.hpp"
#include "nvidia/cut_run.hpp"
#include "primitives/hopper.hpp"

namespace anyblas::gpu {

template <class T>
class ResidentStrip {
public:
    // `memory` has ResidentLayout::strip_bytes.
    ResidentStrip(u8* memory, T* d, i64 ld, int rows)
        : staged_(reinterpret_cast<T*>(memory + reinterpret_cast<u64>(d) % 16)),
          d_(d),
          ld_(ld),
          rows_(rows),
          pitch_(rows + static_cast<u32>(ld - rows) % width),
          has_whole_packs_((reinterpret_cast<u64>(d) / sizeof(T) | ld | rows) % width == 0) {}

    // Lane 4 g + t holds, in sums[i][j][h][p], row 16 i + 8 h + g of column 8 j + 2 t + p. Only the last tile may be
    // cut short.
    template <int Tiles>
    void stage(int first_row, f32 alpha, const f32 (&sums)[Tiles][2][2][2]) const {
        const auto pair = [&](int i, int j, int h) {
            return round_pair<T>(alpha * sums[i][j][h][0], alpha * sums[i][j][h][1]);
        };
        const u32 lane = lane_index(), pitch = pitch_ * sizeof(T), start = shared_address(staged_);
        if (has_whole_packs_) {
            const int row = first_row + lane / 8 % 2 * 8;
            const u32 to = start + (lane / 16 * 8 + lane % 8) * pitch + row * sizeof(T), spare = start + side * pitch;
            ANYBLAS_UNROLL
            for (int i = 0; i < Tiles; ++i)
                store_fragments_transposed(i + 1 < Tiles || row + i * side < rows_ ? to + i * side * sizeof(T) : spare,
                                           {pair(i, 0, 0), pair(i, 0, 1), pair(i, 1, 0), pair(i, 1, 1)});
            return;
        }
        const int row = first_row + lane / 4;
        ANYBLAS_UNROLL
        for (int at = 0; at < 4 * Tiles; ++at) {
            const int i = at / 4, j = at % 2, h = at / 2 % 2, below = i * side + h * 8;
            const u32 to = start + (8 * j + lane % 4 * 2) * pitch + (row + below) * sizeof(T);
            store_shared_halves(i + 1 < Tiles || row + below < rows_, to, to + pitch, pair(i, j, h));
        }
    }

    void store(int cols) const {
        const bool is_one_run = ld_ == rows_;
        const int runs = is_one_run ? 1 : cols, length = is_one_run ? cols * rows_ : rows_, lane = lane_index();
        warp_barrier();
        ANYBLAS_NO_UNROLL
        for (int i = 0; i < runs; ++i) {
            const CutRun run(d_ + i * ld_, length);
            const T* from = staged_ + i * pitch_;
            ANYBLAS_NO_UNROLL
            for (int at = run.head + lane * width; at < run.head + run.packed; at += wave_size * width)
                store_pack(run.to + at, read_pack<width>(from + at));
            run.store_ends(from, lane);
        }
        warp_barrier();
    }

private:
    static constexpr int side = ResidentLayout::side, width = pack_width<T>;

    T *staged_, *d_;
    i64 ld_;
    int rows_, pitch_;
    bool has_whole_packs_;
};

}  // namespace anyblas::gpu
