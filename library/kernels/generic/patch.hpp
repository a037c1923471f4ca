// How a team of threads reads and writes a stored matrix: each thread a patch, the patches interleaved so that
// neighbouring threads touch neighbouring addresses.
#pragma once

#include "generic/team.hpp"
#include "primitives/streaming.hpp"

namespace anyblas::gpu {

// Elements outside the matrix or its band are absent, and zero. They are left out of every sum, because an infinite
// factor would turn that zero into a NaN.
template <class Stored, class T, int Rows, int Cols>
struct Patch {
    static constexpr u32 whole = ~0U >> (32 - Rows * Cols);

    Stored at[Cols][Rows];
    u32 present;

    bool has(int row, int col) const { return (present >> (row * Cols + col) & 1) != 0; }

    // Calls use(row, col, element) for those present. The branch also keeps the compiler from mixing the uses in with
    // masked loads, which would leave only one in flight.
    template <class Use>
    void for_each(Use use) const {
        if (present == whole) {
            ANYBLAS_UNROLL
            for (int i = 0; i < Rows * Cols; ++i) use(i % Rows, i / Rows, convert<T>(at[i / Rows][i % Rows]));
            return;
        }
        ANYBLAS_UNROLL
        for (int i = 0; i < Rows * Cols; ++i) {
            if (has(i % Rows, i / Rows)) use(i % Rows, i / Rows, convert<T>(at[i / Rows][i % Rows]));
        }
    }

    // sums += patch x
    void multiply(const Stored (&x)[Cols], T (&sums)[Rows]) const {
        for_each(
            [&](int row, int col, T element) { sums[row] = multiply_add(element, convert<T>(x[col]), sums[row]); });
    }

    // sums += patch^T x
    void multiply_transposed(bool conjugate, const Stored (&x)[Rows], T (&sums)[Cols]) const {
        for_each([&](int row, int col, T element) {
            sums[col] = multiply_add(conjugate_if(conjugate, element), convert<T>(x[row]), sums[col]);
        });
    }
};

// A distance that is only compared with places in a tile, in the 32 bits that a GPU compares quickly.
inline int saturate(i64 distance) { return static_cast<int>(max<i64>(min<i64>(distance, 1 << 30), -(1 << 30))); }

// The rows or the columns of a thread's patch, counted from the corner of its team's tile.
struct Comb {
    int first, step;

    int operator[](int index) const { return first + index * step; }
};

// Steps through addresses whose differences grow evenly, as the starts of packed columns do. Left to itself the
// optimiser would keep each address of an unrolled loop in registers of its own, and run out.
template <class Stored>
class Cursor {
public:
    Cursor(const Stored* base, i64 first, i64 step, int growth = 0)
        : address_(computed_here(reinterpret_cast<u64>(base) + first * sizeof(Stored))),
          step_(computed_here(step * sizeof(Stored))),
          growth_(growth * static_cast<int>(sizeof(Stored))) {}

    Stored* at(int offset = 0) const { return reinterpret_cast<Stored*>(address_ + offset * sizeof(Stored)); }
    void advance() {
        address_ = computed_here(address_ + step_);
        step_ += growth_;
    }

private:
    u64 address_, step_;
    int growth_;
};

// The elements of a vector at the comb's places from `corner`, and zeros beyond its end.
template <class Stored, int N>
void gather(const Vector& vector, const Stored* data, i64 corner, Comb comb, Stored (&values)[N]) {
    const int left = saturate(vector.size - corner) - comb.first;
    Cursor<Stored> cursor(data, (corner + comb.first) * vector.increment, comb.step * vector.increment);
    ANYBLAS_UNROLL
    for (int i = 0; i < N; ++i, cursor.advance()) values[i] = i * comb.step < left ? load(cursor.at()) : Stored{};
}

// One batch entry as one thread sees it. A tile's corner must lie on a row that is a multiple of `rows`.
template <class Stored, class T, int Cols>
class PatchAccess {
public:
    static constexpr int rows = patch_rows(sizeof(Stored));
    using Values = Patch<Stored, T, rows, Cols>;

    // Where columns start on 16 bytes a thread takes a pack of each; elsewhere single elements, a team's height apart.
    PatchAccess(const StoredMatrix& a, const Stored* data, Team team)
        : a_(a),
          data_(data),
          aligned_(a.growth == 0 && is_pack_aligned<rows>(data, a.pitch)),
          rows_(aligned_ ? Comb{team.lane_down() * rows, 1} : Comb{team.lane_down(), team.down()}),
          cols_{team.lane_across(), team.across()},
          across_bits_(team.across_bits) {}

    Comb row_comb() const { return rows_; }
    Comb col_comb() const { return cols_; }

    Values read(i64 row, i64 col) const {
        Values patch;
        patch.present = present_from(row, col);
        if (moves_as_packs(patch)) {
            Cursor<Stored> column = first_column(row, col, 0);
            with_loads(a_.is_streamed, [&]<class Loads>(Loads) {
                ANYBLAS_UNROLL
                for (int j = 0; j < Cols; ++j, column.advance()) {
                    const auto pack = Loads::template pack<rows>(column.at());
                    ANYBLAS_UNROLL
                    for (int i = 0; i < rows; ++i) patch.at[j][i] = pack.at[i];
                }
            });
            return patch;
        }
        Cursor<Stored> column = first_column(row, col, a_.growth);
        ANYBLAS_UNROLL
        for (int j = 0; j < Cols; ++j, column.advance()) {
            ANYBLAS_UNROLL
            for (int i = 0; i < rows; ++i) {
                patch.at[j][i] = patch.has(i, j) ? load(column.at(i * rows_.step)) : Stored{};
            }
        }
        return patch;
    }

    // Puts back a patch that was read from the same place.
    void write(i64 row, i64 col, const Values& patch) const {
        Cursor<Stored> column = first_column(row, col, a_.growth);
        ANYBLAS_UNROLL
        for (int j = 0; j < Cols; ++j, column.advance()) {
            if (moves_as_packs(patch)) {
                store_pack(column.at(), __builtin_bit_cast(Pack<Stored, rows>, patch.at[j]));
                continue;
            }
            ANYBLAS_UNROLL
            for (int i = 0; i < rows; ++i) {
                if (patch.has(i, j)) store(column.at(i * rows_.step), patch.at[j][i]);
            }
        }
    }

private:
    bool moves_as_packs(const Values& patch) const { return aligned_ && patch.present == Values::whole; }

    // A bit for each of the patch's columns that lies less than `distance` from its first.
    u32 columns_before(int distance) const {
        return (1U << min(max((distance + cols_.step - 1) >> across_bits_, 0), Cols)) - 1;
    }

    u32 present_from(i64 row, i64 col) const {
        const int row_end = saturate(a_.rows - row) - rows_.first, col_end = saturate(a_.cols - col) - cols_.first;
        // Where the band starts and ends in the patch's first row.
        const int lead = rows_.first - cols_.first;
        const int start = saturate(row - col - a_.below) + lead, end = saturate(row - col + a_.above + 1) + lead;
        const int last_row = (rows - 1) * rows_.step, last_col = (Cols - 1) * cols_.step;
        if (last_row < row_end && start + last_row <= 0 && last_col < min(end, col_end)) return Values::whole;
        u32 present = 0;
        ANYBLAS_UNROLL
        for (int i = 0; i < rows; ++i) {
            const int down = i * rows_.step;
            const u32 columns = columns_before(min(end + down, col_end)) & ~columns_before(start + down);
            present |= down < row_end ? columns << (i * Cols) : 0;
        }
        return present;
    }

    Cursor<Stored> first_column(i64 row, i64 col, int growth) const {
        const i64 i = row + rows_.first, j = col + cols_.first;
        const int step = cols_.step;
        if (growth == 0) return {data_, j * a_.pitch + i, step * a_.pitch};
        return {data_, a_.column_start(j) + i, a_.column_start(j + step) - a_.column_start(j), growth * step * step};
    }

    const StoredMatrix& a_;
    const Stored* data_;
    bool aligned_;
    Comb rows_, cols_;
    int across_bits_;
};

}  // namespace anyblas::gpu
