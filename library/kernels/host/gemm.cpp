// The host's GEMM: shares out the entries of a batch, rectangles of D or stretches of k among threads. No share waits
// for another, and each packs what it needs for itself.
#include "args/gemm.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "host/gemm_blocks.hpp"
#include "host/thread_pool.hpp"

namespace anyblas::host {
namespace {

c64 value_of(const Scalar& scalar, Type compute, i64 entry) {
    switch (compute) {
        case Type::f32: return convert<c64>(scalar.get<f32>(entry));
        case Type::f64: return convert<c64>(scalar.get<f64>(entry));
        case Type::c32: return convert<c64>(scalar.get<c32>(entry));
        case Type::i32: return convert<c64>(scalar.get<i32>(entry));
        default: return scalar.get<c64>(entry);
    }
}

char* start_of(const Batch& batch, i64 entry) {
    const i64 bytes = size_of(batch.type);
    return Batch{batch.base, batch.stride * bytes, batch.offset * bytes, Type::i8, batch.indirect}.entry<char>(entry);
}

Operand operand_of(const Matrix& matrix, i64 entry) {
    const i64 bytes = size_of(matrix.data.type);
    return {start_of(matrix.data, entry), matrix.row_stride * bytes, matrix.col_stride * bytes, matrix.conjugate};
}

// Adds the later of `count` arrays to the first, in order.
template <class T>
void add_to_first(char* arrays, i64 bytes, i64 count) {
    T* first = reinterpret_cast<T*>(arrays);
    const i64 length = bytes / sizeof(T);
    for (i64 array = 1; array < count; ++array) {
        for (i64 i = 0; i < length; ++i) first[i] += first[array * length + i];
    }
}

// The first column of a part, when the columns of a triangle are cut into parts of equal area.
i64 triangle_cut(Fill fill, i64 n, i64 part, i64 parts, i64 grain) {
    if (part == parts) return n;
    const f64 area = static_cast<f64>(part) / parts;
    const f64 cut = fill == Fill::upper ? std::sqrt(area) : 1 - std::sqrt(1 - area);
    return min(n, round_up(static_cast<i64>(cut * n), grain));
}

class ThreadedGemm {
public:
    ThreadedGemm(const GemmParts& parts, Types types, Blocking blocking)
        : blocked_(parts, types, blocking), compute_(types.compute) {}

    void operator()(const GemmArgs& args, int threads) const {
        const Gemm& gemm = args.gemm;
        if (gemm.m() == 0 || gemm.n() == 0 || gemm.batch <= 0) return;
        if (args.schedule.split > 1 && args.schedule.partials) return run_split(args, threads);

        // Entries are cut only as far as it takes to give every thread the same number of pieces.
        const i64 pieces = gemm.batch >= 8 * threads || threads == 1 ? 1 : threads / std::gcd(gemm.batch, threads);
        const i64 down = pieces == 1 || gemm.fill != Fill::full ? 1 : pieces_down(gemm, pieces);
        run_shares(threads, [&](int share) {
            const Range items = share_of(gemm.batch * pieces, share, threads);
            for (i64 item = items.first; item < items.end; ++item) {
                if (pieces == 1) {
                    run(product_of(gemm, item));
                } else {
                    run_piece(product_of(gemm, item / pieces), item % pieces, down, pieces / down);
                }
            }
        });
    }

private:
    // Touches no pointer array of an operand that is not to be read.
    Product product_of(const Gemm& gemm, i64 entry) const {
        const i64 bytes = size_of(gemm.d.data.type);
        Product product;
        Update& result = product.result;
        result = {.rows = gemm.m(),
                  .cols = gemm.n(),
                  .alpha = gemm.k() > 0 ? value_of(gemm.alpha, compute_, entry) : c64{0, 0},
                  .beta = value_of(gemm.beta, compute_, entry),
                  .d = start_of(gemm.d.data, entry),
                  .c_pitch = gemm.c.col_stride * bytes,
                  .d_pitch = gemm.d.col_stride * bytes,
                  .fill = gemm.fill,
                  .real_diagonal = gemm.real_diagonal};
        if (!(result.beta == c64{0, 0})) result.c = start_of(gemm.c.data, entry);
        if (!(result.alpha == c64{0, 0})) {
            product.a = operand_of(gemm.a, entry);
            product.b = operand_of(gemm.b.transposed(), entry);
            product.depth = gemm.k();
        }
        return product;
    }

    void run(const Product& product) const {
        const Update& result = product.result;
        if (product.depth > 0 || result.c != result.d || !(result.beta == c64{1, 0})) blocked_.run(product);
    }

    // The grid of rectangles whose largest is cheapest, counting the packing of its sides.
    i64 pieces_down(const Gemm& gemm, i64 pieces) const {
        constexpr f64 row_cost = 48, col_cost = 32;  // in multiply-adds for each step of k
        // A cut through a column of D makes two cores take its lines from each other, however short k is.
        const f64 cut_cost = 1280.0 / max<i64>(gemm.k(), 1);
        i64 best = 1;
        f64 least = INFINITY;
        for (i64 down = 1; down <= pieces; ++down) {
            if (pieces % down != 0) continue;
            const f64 rows = round_up(ceil_div(gemm.m(), down), blocked_.vector_rows());
            const f64 cols = min(gemm.n(), round_up(ceil_div(gemm.n(), pieces / down), blocked_.tile_cols()));
            const f64 cost = rows * cols + rows * row_cost + cols * (col_cost + (down > 1 ? cut_cost : 0));
            if (cost < least) {
                least = cost;
                best = down;
            }
        }
        return best;
    }

    void run_piece(const Product& whole, i64 piece, i64 down, i64 across) const {
        const Update& result = whole.result;
        const i64 grain = blocked_.tile_cols();
        const Range rows = share_of(result.rows, piece % down, down, blocked_.vector_rows());
        const Range cols = result.fill == Fill::full
                               ? share_of(result.cols, piece / down, across, grain)
                               : Range{triangle_cut(result.fill, result.cols, piece, across, grain),
                                       triangle_cut(result.fill, result.cols, piece + 1, across, grain)};
        if (rows.size() > 0 && cols.size() > 0) {
            run(blocked_.part(whole, rows.first, cols.first, rows.size(), cols.size()));
        }
    }

    void run_split(const GemmArgs& args, int threads) const {
        const Gemm& gemm = args.gemm;
        const i64 split = args.schedule.split, pitch = gemm.m() * size_of(compute_), bytes = pitch * gemm.n();
        char* partials = static_cast<char*>(args.schedule.partials);
        run_shares(threads, [&](int share) {
            const Range items = share_of(gemm.batch * split, share, threads);
            for (i64 item = items.first; item < items.end; ++item) {
                const Product whole = product_of(gemm, item / split);
                const Range steps = share_of(whole.depth, item % split, split, 16);
                if (steps.size() == 0 || gemm.fill != Fill::full) std::memset(partials + item * bytes, 0, bytes);
                if (steps.size() == 0) continue;
                blocked_.sum_into(partials + item * bytes, {whole.a.from(0, steps.first), whole.b.from(0, steps.first),
                                                            steps.size(), whole.result});
            }
        });
        for (i64 entry = 0; entry < gemm.batch; ++entry) {
            const Product whole = product_of(gemm, entry);
            if (whole.depth == 0) {
                run(whole);
                continue;
            }
            char* sums = partials + entry * split * bytes;
            (real_type(compute_) == Type::f32 ? add_to_first<f32> : add_to_first<f64>)(sums, bytes, split);
            blocked_.update(whole.result, sums, pitch);
        }
    }

    BlockedGemm blocked_;
    Type compute_;
};

}  // namespace

Kernel make_gemm(const KernelSpec& spec, Isa isa) {
    const std::optional<GemmParts> parts = gemm_parts(isa, spec.types);
    if (!parts) return nullptr;
    const Blocking blocking{spec.parameter("block_k"), i64{spec.parameter("a_block_kib")} << 10,
                            i64{spec.parameter("b_block_kib")} << 10};
    return kernel_taking<GemmArgs>(ThreadedGemm(*parts, spec.types, blocking));
}

}  // namespace anyblas::host
