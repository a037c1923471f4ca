// Takes 16-bit results from shared memory to columns that start anywhere. The cache is slow to take part of a sector
// of 32 bytes, so whole sectors go as packs, and the elements before them, or after them, in one instruction.
#pragma once

#include "generic/gemm_output.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

// For a warpgroup. A staged column is a swizzled line for each of `Slabs` of 64 rows, `SlabBytes` apart.
template <class T, int Slabs, int SlabBytes>
class SkewedStore {
public:
    // Columns this far apart are skewed and swizzled alike, so a thread works out its places once.
    static constexpr int cols = 16;

    SkewedStore(T* tile, i64 pitch, TilePlace size, u32 thread) : step_(cols * pitch), cols_left_(size.col) {
        const auto sectors_of = [&](u32 col) -> Rows {
            const int first = -reinterpret_cast<u64>(tile + col * pitch) / sizeof(T) % sector;
            return {first, first + (max(size.row - first, 0) & -sector)};
        };
        pack_col_ = thread / 8;
        const Rows whole = sectors_of(pack_col_);
        const int row = whole.first + thread % 8 * 8;
        packs_to_ = tile + pack_col_ * pitch + row;
        packed_rows_ = whole.end - row;
        selector_ = row % 2 == 0 ? 0x3210 : 0x5432;
        ANYBLAS_UNROLL
        for (int i = 0; i < 5; ++i) words_[i] = offset_of((row & ~1) + 2 * i, pack_col_);

        ANYBLAS_UNROLL
        for (int i = 0; i < 4; ++i) {
            const int col = thread / sector + i / 2 * (cols / 2), lane = thread % sector;
            const Rows inner = sectors_of(col);
            const int own = i % 2 == 0 ? lane : inner.end + lane;
            const bool exists = own < size.row && (i % 2 == 1 || own < inner.first);
            ends_[i] = {tile + col * pitch + own, offset_of(own, col), exists ? col : never};
        }
    }

    void store_next(const u8* staged) {
        ANYBLAS_UNROLL
        for (int slab = 0; slab < Slabs; ++slab) {
            if (pack_col_ >= cols_left_ || 64 * slab >= packed_rows_) continue;
            u32 words[5];
            ANYBLAS_UNROLL
            for (int i = 0; i < 5; ++i)
                words[i] = read_pack<1>(reinterpret_cast<const u32*>(staged + slab * SlabBytes + words_[i])).at[0];
            Pack<u32, 4> pack;
            ANYBLAS_UNROLL
            for (int i = 0; i < 4; ++i) pack.at[i] = __nvvm_prmt(words[i], words[i + 1], selector_);
            store_pack(reinterpret_cast<u32*>(packs_to_ + 64 * slab), pack);
        }
        packs_to_ += step_;
        ANYBLAS_UNROLL
        for (End& end : ends_) {
            if (end.col < cols_left_)
                store(end.to, read_pack<1>(reinterpret_cast<const T*>(staged + end.offset)).at[0]);
            end.to += step_;
        }
        cols_left_ -= cols;
    }

private:
    static constexpr int sector = 32 / sizeof(T), never = 1 << 20;

    struct Rows {
        int first, end;
    };
    // An element before or after a column's whole sectors.
    struct End {
        T* to;
        u32 offset;
        int col;
    };

    static u32 offset_of(u32 row, u32 col) {
        return computed_here(row / 64 * SlabBytes + swizzled(col, row % 64 * sizeof(T)));
    }

    i64 step_;
    int cols_left_;
    T* packs_to_;
    int pack_col_, packed_rows_;
    u32 selector_, words_[5];
    End ends_[4];
};

}  // namespace anyblas::gpu
