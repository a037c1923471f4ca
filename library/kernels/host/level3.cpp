// Level 3's element-wise kernels on the CPU. The compiler vectorises their contiguous loops.
#include "args/level3.hpp"

#include <algorithm>

#include "host/kernel.hpp"
#include "host/structured.hpp"
#include "host/thread_pool.hpp"

namespace anyblas::host {
namespace {

template <class T>
struct MatrixMap {
    static constexpr i64 run = 256;

    void operator()(const MatrixMapArgs& args, int threads) const {
        // A transposed operand is read in strips, which use whole cache lines before they are evicted. Without one,
        // strips would only break the streams that the prefetcher follows.
        const bool reads_across =
            args.a.stored.row_stride > 1 || args.b.row_stride > 1 || args.a.mirror != Mirror::zeros;
        const i64 strip = reads_across ? 16 : 1;
        for_columns(args.c.cols, args.batch, threads, 1, [&](i64 index, Range cols) {
            const MatrixMapEntry<T> entry(args, index);
            if (!entry.is_needed) return;
            for (i64 first = cols.first; first < cols.end; first += strip) {
                for (i64 row = 0; row < args.c.rows; row += run) {
                    const i64 count = min(run, args.c.rows - row);
                    for (i64 col = first; col < min(first + strip, cols.end); ++col)
                        map_run(args, entry, row, col, count);
                }
            }
        });
    }

    static void map_run(const MatrixMapArgs& args, const MatrixMapEntry<T> entry, i64 row, i64 col, i64 count) {
        T* c = entry.c + row + col * args.c.col_stride;
        if (entry.alpha == convert<T>(1) && !entry.b) return write_out(c, args.a, entry.a, row, col, count);
        T a[run], b[run];
        gather(a, args.a, entry.a, row, col, count);
        gather(b, {args.b}, entry.b, row, col, count);
        for (i64 i = 0; i < count; ++i) c[i] = entry.combined(args, a[i], b[i]);
    }

    static void gather(T* to, const Structured& from, const T* entry, i64 row, i64 col, i64 count) {
        if (entry) return write_out(to, from, entry, row, col, count);
        std::fill_n(to, count, T{});
    }
};

template <class Stored, class T>
struct MinProductLoops {
    // A block of A that stays in the level 1 cache while it meets `width` columns.
    static constexpr i64 height = 64, depth = 64, width = 32;
    using Terms = T[width][height];

    void operator()(const MinProductArgs& args, int threads) const {
        for_columns(args.d.cols, 1, threads, 1, [&](i64 /*entry*/, Range cols) {
            for (i64 col = cols.first; col < cols.end; col += width) {
                for (i64 row = 0; row < args.d.rows; row += height) {
                    compute_block(args, {row, min(row + height, args.d.rows)}, {col, min(col + width, cols.end)});
                }
            }
        });
    }

    static Stored& at(const Matrix& matrix, i64 row, i64 col) {
        return matrix.data.entry<Stored>(0)[row * matrix.row_stride + col * matrix.col_stride];
    }

    static void compute_block(const MinProductArgs& args, Range rows, Range cols) {
        const MinProduct<T> product(args);
        Terms terms;
        for (auto& column : terms) std::fill_n(column, height, product.start);
        for (i64 first = 0; first < product.depth; first += depth) {
            add_terms(args, product, rows, {first, min(first + depth, product.depth)}, cols, terms);
        }
        for (i64 col = cols.first; col < cols.end; ++col) {
            for (i64 row = rows.first; row < rows.end; ++row) {
                const T old = product.beta == 0 ? 0 : convert<T>(at(args.c, row, col));
                at(args.d, row, col) = convert<Stored>(product.result(terms[col - cols.first][row - rows.first], old));
            }
        }
    }

    static void add_terms(const MinProductArgs& args, const MinProduct<T>& product, Range rows, Range inner, Range cols,
                          Terms& terms) {
        T a[depth][height];
        for (i64 l = 0; l < inner.size(); ++l) {
            for (i64 i = 0; i < rows.size(); ++i)
                a[l][i] = product.operand_factor * convert<T>(at(args.a, rows.first + i, inner.first + l));
        }
        for (i64 j = 0; j < cols.size(); ++j) {
            T* column = terms[j];
            for (i64 l = 0; l < inner.size(); ++l) {
                const T b = product.operand_factor * convert<T>(at(args.b, inner.first + l, cols.first + j));
                if (product.is_min_plus) {
                    for (i64 i = 0; i < rows.size(); ++i) column[i] = MinProduct<T>::min_plus(a[l][i], b, column[i]);
                } else {
                    for (i64 i = 0; i < rows.size(); ++i) column[i] = MinProduct<T>::plus_min(a[l][i], b, column[i]);
                }
            }
        }
    }
};

}  // namespace

Kernel make_matrix_map(const KernelSpec& spec, Isa /*isa*/) {
    return for_classic_type(spec.types.compute,
                            []<class T>(T) { return kernel_taking<MatrixMapArgs>(MatrixMap<T>()); });
}

Kernel make_min_product(const KernelSpec& spec, Isa /*isa*/) {
    switch (spec.types.input) {
        case Type::f16: return kernel_taking<MinProductArgs>(MinProductLoops<f16, f32>());
        case Type::f32: return kernel_taking<MinProductArgs>(MinProductLoops<f32, f32>());
        case Type::f64: return kernel_taking<MinProductArgs>(MinProductLoops<f64, f64>());
        default: return nullptr;
    }
}

}  // namespace anyblas::host
