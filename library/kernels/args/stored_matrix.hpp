// One view for level 2's general, banded and packed matrices: all three keep each column's elements side by side.
#pragma once

#include "args/views.hpp"

namespace anyblas {

// Indices from `first` up to `end`; empty where end <= first.
struct Interval {
    i64 first = 0, end = 0;

    i64 size() const { return max<i64>(end - first, 0); }
    Interval within(Interval other) const { return {max(first, other.first), min(end, other.end)}; }
};

// Anything but `in_band` says that the band leaves the main diagonal out, and what stands there.
enum class Diagonal : u8 { in_band, stored, real, unit };

// Element (i, j) is at column_start(j) + i from the entry's start, if it is in the band: -above <= i - j <= below.
struct StoredMatrix {
    Batch data;
    i64 rows = 0, cols = 0;
    i64 below = 0, above = 0;
    i64 pitch = 0;
    int growth = 0;  // of the pitch, from one column to the next
    Diagonal diagonal = Diagonal::in_band;
    bool is_streamed = false;  // too large for the cache, so that the next call would not find it there anyway

    static StoredMatrix general(Batch data, i64 rows, i64 cols, i64 ld) {
        return {data, rows, cols, rows - 1, cols - 1, ld};
    }
    static StoredMatrix banded(Batch data, i64 rows, i64 cols, i64 below, i64 above, i64 ld) {
        data.offset += above;
        return {data, rows, cols, min(below, rows - 1), min(above, cols - 1), ld - 1};
    }
    static StoredMatrix triangle(Batch data, Fill fill, i64 n, i64 ld) {
        return {data, n, n, fill == Fill::lower ? n - 1 : 0, fill == Fill::upper ? n - 1 : 0, ld};
    }
    static StoredMatrix packed(Batch data, Fill fill, i64 n) {
        StoredMatrix matrix = triangle(data, fill, n, fill == Fill::upper ? 0 : n);
        matrix.growth = fill == Fill::upper ? 1 : -1;
        return matrix;
    }
    // Of a matrix whose band lies on one side of the diagonal.
    StoredMatrix with_diagonal_apart(Diagonal kind) const {
        return {data, rows, cols, below > 0 ? below : -1, below > 0 ? -1 : above, pitch, growth, kind};
    }

    bool is_triangular() const { return rows == cols && (below <= 0 || above <= 0); }
    bool is_upper() const { return below <= 0; }
    i64 diagonals() const { return below + above + 1; }
    i64 column_start(i64 j) const { return j * pitch + growth * j * (j + 1) / 2; }
    bool has(i64 i, i64 j) const { return i - j >= -above && i - j <= below; }

    // Where the band meets these columns, or these rows.
    Interval rows_of(Interval part) const { return Interval{0, rows}.within({part.first - above, part.end + below}); }
    Interval cols_of(Interval part) const { return Interval{0, cols}.within({part.first - below, part.end + above}); }
};

}  // namespace anyblas
