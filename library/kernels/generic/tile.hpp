// Tiles of a matrix on their way between global memory, shared memory and registers, for level 3's small kernels.
#pragma once

#include "args/structured.hpp"
#include "primitives/gpu.hpp"

namespace anyblas::gpu {

struct LoadGlobal {
    template <class T>
    T operator()(const T* address) const {
        return load(address);
    }
};

inline constexpr int beyond_any_tile = 1 << 20;

// The part of a matrix under a tile.
template <class T>
struct Window {
    T* corner;
    i64 row_stride, col_stride;
    int rows, cols;  // may exceed the tile's
    bool conjugate;
    int lowest = -beyond_any_tile, highest = beyond_any_tile;  // the values of row - col that it includes

    Window transposed() const { return {corner, col_stride, row_stride, cols, rows, conjugate, -highest, -lowest}; }
    // Whether neighbours in memory lie down a column.
    bool runs_down() const { return row_stride == 1 || row_stride == -1; }
};

template <class T>
Window<T> window(const Matrix& matrix, T* entry, i64 row, i64 col) {
    return {entry + row * matrix.row_stride + col * matrix.col_stride,
            matrix.row_stride,
            matrix.col_stride,
            static_cast<int>(min<i64>(matrix.rows - row, beyond_any_tile)),
            static_cast<int>(min<i64>(matrix.cols - col, beyond_any_tile)),
            matrix.conjugate};
}

// Column-major. The default padding keeps packs aligned; 1 makes reading along a row free of bank conflicts.
template <class T, int Rows, int Cols, int Padding = pack_width<T>>
struct alignas(16) SharedTile {
    T at[Cols][Rows + Padding];
};

// A tile dealt out to the threads of a block so that neighbouring threads touch neighbouring addresses. A thread's
// elements are evenly spaced along one row or column, so it needs only a first address, a step and a mask.
template <class T, int Rows, int Cols, int Threads>
struct SpreadTile {
    static constexpr int count = Rows * Cols / Threads;
    static_assert(Threads % Rows == 0 && Threads % Cols == 0 && count * Threads == Rows * Cols && count < 32);

    T at[count];
    bool down = true;        // whether consecutive threads go down a column
    bool conjugate = false;  // applied on use, so that nothing waits for a fetch before then

    T operator[](int i) const { return conjugate_if(conjugate, at[i]); }

    // Zeros outside the window. FromOtherBlocks: this launch may have written it.
    template <bool FromOtherBlocks = false, class Stored>
    void fetch(const Window<Stored>& from) {
        down = from.runs_down();
        conjugate = from.conjugate;
        walk(from, [&](int i, bool is_inside, const Stored* address) {
            at[i] = convert<T>(!is_inside ? Stored{} : FromOtherBlocks ? load_shared_result(address) : load(address));
        });
    }

    // value(i) goes in the place of at[i] of a tile that is dealt out as the window runs.
    template <class Value>
    static void write(const Window<T>& to, Value value) {
        walk(to, [&](int i, bool is_inside, T* address) {
            if (is_inside) store(address, value(i));
        });
    }

    template <int Padding>
    void stash(SharedTile<T, Rows, Cols, Padding>& tile) const {
        walk(tile, down, [&](int i, T& place) { place = (*this)[i]; });
    }
    template <int Padding>
    void unstash(SharedTile<T, Rows, Cols, Padding>& tile, bool new_down) {
        down = new_down;
        conjugate = false;
        walk(tile, down, [&](int i, const T& place) { at[i] = place; });
    }

private:
    static constexpr int col_step = Threads / Rows, row_step = Threads / Cols;  // going down, and going across

    // A mask of the elements that are less than `distance` from the first.
    template <int Step>
    static u32 nearer_than(int distance) {
        return (1U << min<u32>((max(distance, 0) + Step - 1U) / Step, count)) - 1;
    }

    template <class Stored, class Visit>
    static void walk(const Window<Stored>& part, Visit visit) {
        const bool down = part.runs_down();
        const u32 thread = thread_index();
        const int row = down ? thread % Rows : thread / Cols, col = down ? thread / Rows : thread % Cols;
        // Along a row, row - col falls; along a column it rises.
        const int to_lowest = row - col - part.lowest, to_highest = part.highest - (row - col);
        u32 inside =
            down ? nearer_than<col_step>(min(part.cols - col, to_lowest + 1)) & ~nearer_than<col_step>(-to_highest)
                 : nearer_than<row_step>(min(part.rows - row, to_highest + 1)) & ~nearer_than<row_step>(-to_lowest);
        if (row >= part.rows || col >= part.cols) inside = 0;

        Stored* address = part.corner + row * part.row_stride + col * part.col_stride;
        const i64 step = down ? col_step * part.col_stride : row_step * part.row_stride;
        ANYBLAS_UNROLL
        for (int i = 0; i < count; ++i, address += step) visit(i, (inside >> i & 1) != 0, address);
    }

    // Two loops, so that the offsets are constants and take no registers.
    template <int Padding, class Visit>
    static void walk(SharedTile<T, Rows, Cols, Padding>& tile, bool down, Visit visit) {
        const u32 thread = thread_index();
        if (down) {
            T* first = &tile.at[thread / Rows][thread % Rows];
            ANYBLAS_UNROLL
            for (int i = 0; i < count; ++i) visit(i, first[i * col_step * (Rows + Padding)]);
        } else {
            T* first = &tile.at[thread % Cols][thread / Cols];
            ANYBLAS_UNROLL
            for (int i = 0; i < count; ++i) visit(i, first[i * row_step]);
        }
    }
};

// Writes out in full the tile on the diagonal that starts at `first`, with zeros beyond the matrix.
template <int Threads, class T, int Order, int Padding>
void stage_diagonal(SharedTile<T, Order, Order, Padding>& tile, const Structured& matrix, const T* entry, i64 first) {
    const int order = min<i64>(matrix.order() - first, Order);
    _Pragma("unroll 2") for (u32 index = thread_index(); index < Order * Order; index += Threads) {
        const int row = index % Order, col = index / Order;
        tile.at[col][row] = max(row, col) < order ? matrix.element(entry, first + row, first + col, LoadGlobal()) : T{};
    }
}

// A tile of results in registers. Each thread has a few rows and columns, in packs that lie between other threads'.
// The RowThreads threads that share a column are neighbours in one wave.
template <class T, int Rows, int Cols, int Threads, int RowThreads>
struct ResultTile {
    static constexpr int col_threads = Threads / RowThreads;
    static constexpr int rows = Rows / RowThreads, cols = Cols / col_threads;
    static constexpr int row_pack = min(rows, pack_width<T>), col_pack = min(cols, pack_width<T>);
    static_assert(wave_size % RowThreads == 0 && rows * RowThreads == Rows && cols * col_threads == Cols);
    static_assert(rows % row_pack == 0 && cols % col_pack == 0);

    T at[rows][cols] = {};

    static int row_thread() { return static_cast<u32>(thread_index()) % RowThreads; }
    static int row(int i) { return (i / row_pack * RowThreads + row_thread()) * row_pack + i % row_pack; }
    static int col(int j) {
        return (j / col_pack * col_threads + static_cast<u32>(thread_index()) / RowThreads) * col_pack + j % col_pack;
    }

    // visit(value, row, col)
    template <class Visit>
    void for_each(Visit visit) {
        ANYBLAS_UNROLL
        for (int i = 0; i < rows; ++i) {
            ANYBLAS_UNROLL
            for (int j = 0; j < cols; ++j) visit(at[i][j], row(i), col(j));
        }
    }

    // The thread's rows of one column in shared memory, from its i-th on.
    static void read_rows(T (&values)[rows], const T* column, int first = 0) {
        read_packs<row_pack>(values, first, [&](int i) { return column + row(i); });
    }

    // value = step(A[row, l], B[l, col], value) for each l. The second tile holds the transpose of B.
    template <int Unroll, int Depth, class Step>
    void accumulate(const SharedTile<T, Rows, Depth>& a, const SharedTile<T, Cols, Depth>& b, int depth, Step step) {
        _Pragma("unroll Unroll") for (int l = 0; l < depth; ++l) {
            T left[rows], right[cols];
            read_rows(left, a.at[l]);
            read_packs<col_pack>(right, 0, [&](int j) { return b.at[l] + col(j); });
            ANYBLAS_UNROLL
            for (int i = 0; i < rows; ++i) {
                ANYBLAS_UNROLL
                for (int j = 0; j < cols; ++j) at[i][j] = step(left[i], right[j], at[i][j]);
            }
        }
    }

    template <int Unroll, int Depth>
    void add_product(const SharedTile<T, Rows, Depth>& a, const SharedTile<T, Cols, Depth>& b, int depth) {
        accumulate<Unroll>(a, b, depth, [](T left, T right, T sum) { return multiply_add(left, right, sum); });
    }

private:
    template <int Width, int Count, class Address>
    static void read_packs(T (&values)[Count], int first, Address address) {
        ANYBLAS_UNROLL
        for (int i = first; i < Count; i += Width) {
            const Pack<T, Width> pack = read_pack<Width>(address(i));
            ANYBLAS_UNROLL
            for (int p = 0; p < Width; ++p) values[i + p] = pack.at[p];
        }
    }
};

}  // namespace anyblas::gpu
