// An operand of gemm_resident in shared memory: how it gets there, and how the tensor cores read it.
#pragma once

#include "args/gemm_resident.hpp"
#include "nvidia/unaligned_load.hpp"
#include "primitives/hopper.hpp"

namespace anyblas::gpu {

// `extent` of A's rows or B's columns, from `outer` on. A thread keeps to one place along the lines, so that the next
// line costs it only two additions.
template <class T, int Threads>
void copy_panel(const Matrix& matrix, bool k_major, i64 entry, int outer, int extent, int k,
                const ResidentLayout::Panel& panel, const Divisor& by_lanes, u8* to) {
    constexpr int width = pack_width<T>;
    const i64 pitch = matrix.leading_dimension();
    const T* corner = matrix.data.entry<T>(entry) + outer * (k_major ? pitch : 1);
    const int length = k_major ? k : extent, lines = k_major ? extent : k,
              filled_lines = k_major ? extent : panel.lines;
    const int line_step = by_lanes.divide(Threads).quotient;
    const auto [first_line, first_pack] = by_lanes.divide(thread_index());
    if (static_cast<int>(first_line) >= line_step) return;
    const u32 address_bits = reinterpret_cast<u64>(corner) | pitch * sizeof(T);

    ANYBLAS_NO_UNROLL
    for (int pack = first_pack; pack < panel.packs; pack += Threads) {
        const int start = pack * width, bytes = (length - start) * sizeof(T);
        const T* from = corner + first_line * pitch + start;
        u8* place = to + first_line * panel.pitch + 16 * pack;
        int line = first_line;
        const auto for_each_line = [&](int end, auto copy) {
            ANYBLAS_NO_UNROLL
            for (; line < end; line += line_step, from += line_step * pitch, place += line_step * panel.pitch) copy();
        };
        // compute-sanitizer counts all of a piece as read, so one that is cut short must not end the matrix.
        const auto copy_pieces = [&]<int Bytes>() {
            for_each_line(min(bytes, 16) % Bytes == 0 ? lines : lines - 1, [&] {
                ANYBLAS_UNROLL
                for (int byte = 0; byte < 16; byte += Bytes)
                    copy_async<Bytes>(shared_address(place + byte), byte < bytes ? from + byte / sizeof(T) : from,
                                      min(max(bytes - byte, 0), Bytes));
            });
        };
        if (bytes >= 16 && address_bits % 16 == 0) {
            for_each_line(lines, [&] { copy_async<16>(shared_address(place), from); });
        } else if (bytes > 0 && address_bits % 8 == 0) {
            copy_pieces.template operator()<8>();
        } else if (sizeof(T) == 2 && bytes > 0 && address_bits % 4 == 0) {
            if constexpr (sizeof(T) == 2) copy_pieces.template operator()<4>();
        }
        if (sizeof(T) == 2 && bytes > 0) {
            for_each_line(
                lines, [&] { write_pack(reinterpret_cast<u32*>(place), load_anywhere(from - start, start, length)); });
        }
        for_each_line(filled_lines, [&] { write_pack<4>(reinterpret_cast<u32*>(place), {}); });
    }
}

// Of 16 rows of A or columns of B: at[h][j] has those from 8 h on, and the j-th half of a step along k.
template <class Word>
struct PanelTile {
    Word at[2][2];
};

// One warp's way along k.
template <class T, bool IsA, bool KMajor>
class PanelReader {
public:
    PanelReader(const u8* panel, int pitch, int outer)
        : outer_bytes_(KMajor ? pitch : sizeof(T)), k_bytes_(KMajor ? sizeof(T) : pitch) {
        // A lane names a line of a 16-bit fragment, or loads its own double. The fragments come in the order in
        // which the instruction wants their registers.
        const u32 lane = lane_index(), inner = lane / 8 % 2 * 8, last = lane / 16 * 8;
        const int row = sizeof(T) == 2 ? (IsA ? inner : last) + KMajor * (lane % 8) : lane / 4;
        const int k = sizeof(T) == 2 ? (IsA ? last : inner) + !KMajor * (lane % 8) : lane % 4;
        next_ = panel + (outer + row) * outer_bytes_ + k * k_bytes_;
    }

    auto tile(int index) const {
        const u8* from = next_ + index * ResidentLayout::side * outer_bytes_;
        if constexpr (sizeof(T) == 2) {
            const u32 address = shared_address(from);
            const Pack<u32, 4> words = KMajor ? load_fragments(address) : load_fragments_transposed(address);
            return PanelTile<u32>{{{words.at[0], words.at[IsA ? 2 : 1]}, {words.at[IsA ? 1 : 2], words.at[3]}}};
        } else {
            const auto read = [&](int row, int k) {
                return read_pack<1>(reinterpret_cast<const T*>(from + row * outer_bytes_ + k * k_bytes_)).at[0];
            };
            return PanelTile<T>{{{read(0, 0), read(0, 4)}, {read(8, 0), read(8, 4)}}};
        }
    }
    void advance() { next_ += ResidentLayout::step_k(sizeof(T)) * k_bytes_; }

private:
    int outer_bytes_, k_bytes_;
    const u8* next_;
};

}  // namespace anyblas::gpu
