// Brings operands to wgmma whose lines start on 4 bytes but not on 16, so that the copy engine cannot take them.
#pragma once

#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

// One operand, as the producers' warpgroup sees it. Neighbouring threads copy neighbouring pieces of a line.
template <class T>
class WgmmaCopier {
public:
    // `matrix` is outer by k. The tile has `extent` of its rows, from `outer` on.
    WgmmaCopier(const Matrix& matrix, i64 entry, i64 outer, int extent)
        : k_major_(!matrix.is_column_major()),
          inside_(min<i64>(matrix.rows - outer, extent)),
          depth_(matrix.cols),
          pitch_(matrix.leading_dimension() * sizeof(T)),
          corner_(reinterpret_cast<const u8*>(matrix.data.entry<T>(entry) + outer * matrix.row_stride)),
          address_bits_(reinterpret_cast<u64>(corner_) | pitch_ | (k_major_ ? depth_ : inside_) * sizeof(T)) {}

    // One slice, in the form that the copy engine would give it.
    void copy(u32 to, int k) const {
        if (address_bits_ % 16 == 0) return copy_slice<16>(to, k);
        address_bits_ % 8 == 0 ? copy_slice<8>(to, k) : copy_slice<4>(to, k);
    }

private:
    static constexpr int per_line = line_bytes / sizeof(T);

    template <int Piece>
    void copy_slice(u32 to, int k) const {
        if (sizeof(T) == 1 || k_major_)
            return copy_box<Piece>(to, corner_ + k * sizeof(T), depth_ - k, inside_, inside_);
        ANYBLAS_NO_UNROLL
        for (int first = 0; first < inside_; first += per_line) {
            copy_box<Piece>(to + first * line_bytes, corner_ + k * pitch_ + first * sizeof(T), inside_ - first,
                            depth_ - k, per_line);
        }
    }

    // Fills `lines`. The first `length` elements of the first `existing` come from memory, and the rest are zeros.
    template <int Piece>
    void copy_box(u32 to, const u8* from, int length, int existing, int lines) const {
        constexpr int per_row = line_bytes / Piece, line_step = warpgroup_size / per_row, together = 4;
        const u32 thread = computed_here(thread_index()), first_line = thread / per_row,
                  byte = thread % per_row * Piece;
        if (static_cast<int>(byte / sizeof(T)) >= length) existing = 0;
        from += first_line * pitch_ + byte;
        ANYBLAS_NO_UNROLL
        for (int start = first_line; start < lines; start += together * line_step) {
            ANYBLAS_UNROLL
            for (int i = 0; i < together; ++i, from += line_step * pitch_) {
                const int line = start + i * line_step;
                if (line < lines) copy_async<Piece>(to + swizzled(line, byte), from, line < existing ? Piece : 0);
            }
        }
    }

    bool k_major_;
    int inside_, depth_;
    i64 pitch_;
    const u8* corner_;
    u32 address_bits_;
};

}  // namespace anyblas::gpu
