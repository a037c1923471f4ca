// A tile of C and D in shared memory, which the copy engine fills and drains while the next tile is multiplied. All
// blocks end their tiles at about the same time, and would otherwise all wait for the cache at once.
#pragma once

#include "nvidia/gemm_pipeline.hpp"

namespace anyblas::gpu {

// C must be D. The tile lies in boxes one line high.
template <class T, int Rows, int Cols>
class DmmaStaging {
public:
    void initialise(u32 consumers) {
        ready_.initialise(1);
        filled_.initialise(consumers);
        PhaseBarrier::publish();
    }

    // The copy engine writes neither half of a triangle's tile nor half of 16 bytes.
    static bool takes(const Gemm& gemm, const GemmWork& work) {
        const bool is_off_diagonal =
            gemm.fill == Fill::lower ? work.row >= work.col + Cols : work.col >= work.row + Rows;
        return work.shares == 1 && (gemm.fill == Fill::full || is_off_diagonal) &&
               (gemm.m() % pack_width<T> == 0 || work.row + Rows <= gemm.m()) &&
               MapEntry::of<T>(gemm.d.data, work.entry).is_reachable;
    }

    // One thread calls it for each tile that is taken; `parity` alternates from 0.
    void serve(const TensorGemmArgs& args, const GemmWork& work, u32 parity) {
        const Gemm& gemm = args.gemm;
        const int count = ceil_div(min<i64>(gemm.m() - work.row, Rows), per_line);
        const MapEntry entry = MapEntry::of<T>(gemm.d.data, work.entry);
        const auto place_of = [&](int box) {
            return BoxPlace{static_cast<int>((work.row + box * per_line) * sizeof(T) / 4), static_cast<int>(work.col),
                            entry};
        };
        const bool reads_c = !(gemm.beta.get<T>(work.entry) == T{});
        ready_.arrive_expecting(reads_c ? count * box_bytes : 0);
        ANYBLAS_NO_UNROLL
        for (int box = 0; reads_c && box < count; ++box) {
            load_box(shared_address(bytes_) + box * box_bytes, args.d, place_of(box), ready_);
            // Leaves the operands room in between. A value of k takes the main loop over 30 nanoseconds.
            sleep(min<i64>(work.depth, 1024));
        }
        filled_.wait(parity);
        ANYBLAS_NO_UNROLL
        for (int box = 0; box < count; ++box)
            store_box(args.d, place_of(box), shared_address(bytes_) + box * box_bytes);
        close_store_group();
        wait_for_store_groups<0>();
    }

    // Each consumer calls it for the same tiles. Its sums come in runs of 16 bytes down a column, from place(sum) on.
    template <int N, class Place>
    void write(const Gemm& gemm, const GemmWork& work, u32 parity, const T (&sums)[N], Place place) {
        constexpr int width = pack_width<T>;
        const T alpha = gemm.alpha.get<T>(work.entry), beta = gemm.beta.get<T>(work.entry);
        ready_.wait(parity);
        const auto update = [&](auto result) {
            ANYBLAS_UNROLL
            for (int first = 0; first < N; first += width) {
                const TilePlace at = place(first);
                const u32 row = at.row;
                T* address = reinterpret_cast<T*>(bytes_ + row / per_line * box_bytes +
                                                  swizzled(at.col, row % per_line * sizeof(T)));
                Pack<T, width> run = read_pack<width>(address);
                ANYBLAS_UNROLL
                for (int i = 0; i < width; ++i) run.at[i] = result(sums[first + i], run.at[i]);
                write_pack(address, run);
            }
        };
        if (beta == T{}) {
            update([&](T sum, T) { return multiply_add(alpha, sum, {}); });
        } else {
            update([&](T sum, T c) { return multiply_add(alpha, sum, multiply_add(beta, c, {})); });
        }
        order_with_copy_engine();
        filled_.arrive();
    }

private:
    static constexpr int per_line = line_bytes / sizeof(T), box_bytes = Cols * line_bytes;

    alignas(swizzle_bytes) u8 bytes_[Rows / per_line * box_bytes];
    PhaseBarrier ready_, filled_;
};

}  // namespace anyblas::gpu
