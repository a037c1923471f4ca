#include "blas/head_start.hpp"

namespace anyblas {
namespace {

// A kernel reads nearly all of it.
struct Run {
    const char* start = nullptr;
    double bytes = 0;
};

// What `count` runs hold; only the first if the gaps are wide. Never more than they span.
double joined(double length, double pitch, double count) {
    return pitch > 0 && pitch - length <= length / 4 ? (count - 1) * min(pitch, length) + length : length;
}

Run run_of(const Batch& data, double entry_length, i64 batch) {
    if (data.indirect || data.base == nullptr) return {};
    const int size = size_of(data.type);
    return {static_cast<const char*>(data.base) + data.offset * size, joined(entry_length, data.stride, batch) * size};
}

Run run_of(const Matrix& matrix, i64 batch) {
    return run_of(matrix.data,
                  matrix.is_column_major() ? joined(matrix.rows, matrix.col_stride, matrix.cols)
                                           : joined(matrix.cols, matrix.row_stride, matrix.rows),
                  batch);
}

Run run_of(const Vector& vector, i64 batch) {
    return run_of(vector.data, vector.increment == 1 ? vector.size : 0, batch);
}

HeadStart head_start(const Run& first, const Run& second) {
    // The most is what an H100 fetches in the gap. More would only queue in front of the kernel's own loads.
    constexpr double least_bytes = 4 << 20, most_bytes = 5 << 20;
    const double bytes = first.bytes + second.bytes;
    if (bytes < least_bytes) return {};
    const double share = min(most_bytes / bytes, 0.3) / HeadStart::blocks;
    const auto operand = [&](const Run& run) -> HeadStart::Operand {
        return {run.start + -reinterpret_cast<u64>(run.start) % HeadStart::alignment,
                static_cast<u32>(share * run.bytes) & -HeadStart::alignment};
    };
    return {{operand(first), operand(second)}};
}

HeadStart head_start(const Scalar& alpha, const Run& first, const Run& second = {}) {
    return alpha.address != nullptr || alpha.is_known(0) ? HeadStart() : head_start(first, second);
}

}  // namespace

HeadStart head_start(const MapArgs& map) {
    const bool may_be_identity = map.kind == MapKind::rotate ? map.rotm.base != nullptr : map.alpha.address != nullptr;
    if (may_be_identity) return {};
    return head_start(run_of(map.x, map.batch), reads_y(map.kind) ? run_of(map.y, map.batch) : Run());
}

HeadStart head_start(const ReduceArgs& reduction) {
    const Run x = run_of(reduction.x, reduction.batch), y = run_of(reduction.y, reduction.batch);
    return head_start(x, y.start != x.start ? y : Run());
}

HeadStart head_start(const Gemm& product) {
    return head_start(product.alpha, run_of(product.a, product.batch), run_of(product.b, product.batch));
}

HeadStart head_start(const Matvec& product) {
    const StoredMatrix& a = product.a;
    // An upper triangle's first columns are mostly gaps, unless it is packed or a band.
    const i64 height = a.is_triangular() && a.is_upper() && a.above == a.cols - 1 ? 1 : min(a.diagonals(), a.rows);
    const double length = a.growth != 0 ? a.column_start(a.cols - 1) : joined(height, a.pitch, a.cols);
    return head_start(product.alpha, run_of(a.data, length, product.batch));
}

HeadStart head_start(const RepackArgs& repack) {
    const auto& [first, second] = repack.operands;
    return head_start(repack.alpha, run_of(first.from, first.batch), run_of(second.from, second.batch));
}

}  // namespace anyblas
