// Which elements of an operand exist in memory, and where. Written apart from the library's views, which it checks.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "args/views.hpp"

namespace anyblas::clients {

enum class Storage : u8 { vector, full, band, packed };
// What stands in for the triangle that is not stored.
enum class Structure : u8 { general, symmetric, hermitian, triangular };

struct Shape {
    static constexpr i64 unbounded = i64{1} << 61;

    i64 rows = 1, cols = 1;
    Storage storage = Storage::vector;
    Structure structure = Structure::general;
    i64 below = unbounded, above = unbounded;  // stored diagonals beside the main one
    bool unit_diagonal = false;
    bool upper = false;  // which triangle, if it is not general
    i64 ld = 1;          // or the increment

    bool is_empty() const { return rows <= 0 || cols <= 0; }
    i64 first_row(i64 col) const { return std::max<i64>(0, col - above); }
    i64 end_row(i64 col) const { return std::min(rows, col + below + 1); }
    bool stores(i64 row, i64 col) const {
        return row - col <= below && col - row <= above && !(unit_diagonal && row == col);
    }
    // The farthest that a nonzero element can be from the diagonal.
    i64 reach() const { return std::max(below, above); }

    i64 offset(i64 row, i64 col) const {
        switch (storage) {
            case Storage::vector: return ld >= 0 ? row * ld : (row + 1 - rows) * ld;
            case Storage::full: return row + col * ld;
            case Storage::band: return above + row - col + col * ld;
            default: return row + (upper ? col * (col + 1) : col * (2 * rows - col - 1)) / 2;
        }
    }

    // Elements from the start of an entry to just past its last.
    i64 span() const {
        if (is_empty()) return 0;
        switch (storage) {
            case Storage::vector: return (rows - 1) * std::abs(ld) + 1;
            case Storage::packed: return rows * (rows + 1) / 2;
            default: return (cols - 1) * ld + least_ld();
        }
    }

    i64 least_ld() const { return storage == Storage::band ? below + above + 1 : rows; }
    bool has_ld() const { return storage == Storage::full || storage == Storage::band; }

    template <class Visit>
    void for_each_stored(const Visit& visit) const {
        for (i64 col = 0; col < cols; ++col) {
            for (i64 row = first_row(col), end = end_row(col); row < end; ++row) {
                if (!unit_diagonal || row != col) visit(row, col);
            }
        }
    }
};

}  // namespace anyblas::clients
