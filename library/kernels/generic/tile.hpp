// Tiles of a matrix on their way between global memory, shared memory and registers, for level 3's small kernels.
#pragma once

#include "primitives/gpu.hpp"

namespace anyblas::gpu {

// The part of a matrix under a tile.
template <class T>
struct Window {
    T* corner;
    i64 row_stride, col_stride;
    int rows, cols;  // may exceed the tile's
    bool conjugate;

    Window transposed() const { return {corner, col_stride, row_stride, cols, rows, conjugate}; }
    // Whether neighbours in memory lie down a column.
    bool runs_down() const { return row_stride == 1 || row_stride == -1; }
};

template <class T>
Window<T> window(const Matrix& matrix, T* entry, i64 row, i64 col) {
    constexpr i64 beyond_any_tile = 1 << 20;
    return {entry + row * matrix.row_stride + col * matrix.col_stride,
            matrix.row_stride,
            matrix.col_stride,
            static_cast<int>(min(matrix.rows - row, beyond_any_tile)),
            static_cast<int>(min(matrix.cols - col, beyond_any_tile)),
            matrix.conjugate};
}

// Column-major. The default padding keeps packs aligned; 1 makes reading along a row free of bank conflicts.
template <class T, int Rows, int Cols, int Padding = pack_width<T>>
struct alignas(16) SharedTile {
    T at[Cols][Rows + Padding];
};

struct Everywhere {
    constexpr bool operator()(int /*row*/, int /*col*/) const { return true; }
};

// A tile dealt out to the threads of a block so that neighbouring threads touch neighbouring addresses.
template <class T, int Rows, int Cols, int Threads>
struct SpreadTile {
    static_assert(Threads % Rows == 0 && Threads % Cols == 0 && Rows * Cols % Threads == 0);
    static constexpr int count = Rows * Cols / Threads;

    T at[count];
    bool down = true;  // whether consecutive threads go down a column

    int row(int i) const { return down ? thread_index() % Rows : thread_index() / Cols + i * (Threads / Cols); }
    int col(int i) const { return down ? thread_index() / Rows + i * (Threads / Rows) : thread_index() % Cols; }

    // Zeros outside the window, and where wanted(row, col) is false. FromOtherBlocks: this launch wrote it.
    template <bool FromOtherBlocks = false, class Stored, class Wanted = Everywhere>
    void fetch(const Window<Stored>& from, Wanted wanted = {}) {
        down = from.runs_down();
        for_each_inside(from, [&](int i, bool is_inside, const Stored* address) {
            at[i] = {};
            if (!is_inside || !wanted(row(i), col(i))) return;
            at[i] = convert<T>(FromOtherBlocks ? load_shared_result(address) : load(address));
        });
        ANYBLAS_UNROLL
        for (T& value : at) value = conjugate_if(from.conjugate, value);
    }

    // The tile must be dealt out as the window runs.
    template <class Wanted = Everywhere>
    void write(const Window<T>& to, Wanted wanted = {}) const {
        for_each_inside(to, [&](int i, bool is_inside, T* address) {
            if (is_inside && wanted(row(i), col(i))) store(address, at[i]);
        });
    }

    // Deals the tile out anew, with value(row, col) in each place.
    template <class Value>
    void set(bool new_down, Value value) {
        down = new_down;
        ANYBLAS_UNROLL
        for (int i = 0; i < count; ++i) at[i] = value(row(i), col(i));
    }

    template <int Padding>
    void stash(SharedTile<T, Rows, Cols, Padding>& tile) const {
        ANYBLAS_UNROLL
        for (int i = 0; i < count; ++i) tile.at[col(i)][row(i)] = at[i];
    }
    template <int Padding>
    void unstash(const SharedTile<T, Rows, Cols, Padding>& tile, bool new_down) {
        set(new_down, [&](int row, int col) { return tile.at[col][row]; });
    }

private:
    template <class Stored, class Visit>
    void for_each_inside(const Window<Stored>& part, Visit visit) const {
        Stored* address = part.corner + row(0) * part.row_stride + col(0) * part.col_stride;
        const i64 step = down ? Threads / Rows * part.col_stride : Threads / Cols * part.row_stride;
        ANYBLAS_UNROLL
        for (int i = 0; i < count; ++i, address += step) visit(i, row(i) < part.rows && col(i) < part.cols, address);
    }
};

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

    static int row_thread() { return thread_index() % RowThreads; }
    static int row(int i) { return (i / row_pack * RowThreads + row_thread()) * row_pack + i % row_pack; }
    static int col(int j) {
        return (j / col_pack * col_threads + thread_index() / RowThreads) * col_pack + j % col_pack;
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
    template <int Depth, class Step>
    void accumulate(const SharedTile<T, Rows, Depth>& a, const SharedTile<T, Cols, Depth>& b, int depth, Step step) {
        _Pragma("unroll 8") for (int l = 0; l < depth; ++l) {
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

    template <int Depth>
    void add_product(const SharedTile<T, Rows, Depth>& a, const SharedTile<T, Cols, Depth>& b, int depth) {
        accumulate(a, b, depth, [](T left, T right, T sum) { return multiply_add(left, right, sum); });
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
