// The diagonal blocks of trmm and symm on the CPU: A is written out in full, and GEMM's tiles skip most of its zeros.
#include "args/level3.hpp"
#include "host/gemm_blocks.hpp"
#include "host/structured.hpp"
#include "host/thread_pool.hpp"

namespace anyblas::host {
namespace {

template <class T>
class DiagonalProduct {
public:
    DiagonalProduct(const GemmParts& parts, Types types)
        : blocked_(parts, types, {max_block_depth, 288 << 10, 1 << 20}) {}

    void operator()(const DiagonalProductArgs& args, int threads) const {
        constexpr i64 cols_in_tiles = 24;
        for_columns(args.c.cols, args.batch, threads, args.c.is_column_major() ? cols_in_tiles : per_line,
                    [&](i64 entry, Range cols) { multiply(args, entry, cols); });
    }

private:
    static constexpr i64 bytes = sizeof(T), per_line = 64 / bytes;

    // An odd number of cache lines spreads the columns over the cache's sets.
    static i64 pitch_for(i64 length) { return round_up(length, per_line) | per_line; }

    // Tiles want a column-major result. For a row-major C they compute its transpose, in which A is the second factor.
    void multiply(const DiagonalProductArgs& args, i64 entry, Range cols) const {
        const bool is_turned = !args.c.is_column_major();
        const T alpha = args.alpha.get<T>(entry);
        const i64 order = args.a.order(), pitch = pitch_for(order);
        const auto product_at = [&](i64 col, i64 width) {
            char* c = reinterpret_cast<char*>(args.c.data.entry<T>(entry) + col * args.c.col_stride);
            const i64 c_pitch = args.c.leading_dimension() * bytes;
            return Product{.result = {is_turned ? width : order, is_turned ? order : width, convert<c64>(alpha),
                                      convert<c64>(args.beta.get<T>(entry)), c, c, c_pitch, c_pitch}};
        };
        if (alpha == T{}) return blocked_.run(product_at(cols.first, cols.size()));

        // Where C is B, a panel of B is copied first. It is wide enough to be worth packing A for.
        constexpr i64 panel_grain = 96;
        const bool is_in_place = args.b.data.entry<T>(entry) == args.c.data.entry<T>(entry);
        const i64 panel = is_in_place ? min(round_up(2 * order, panel_grain), cols.size()) : cols.size();
        const i64 copied = !is_in_place ? 0 : is_turned ? pitch_for(panel) * order : pitch * panel;
        T* full = reinterpret_cast<T*>(thread_buffer((pitch * order + copied) * bytes, Purpose::operands));
        const Structured a = is_turned ? args.a.transposed() : args.a;
        for (i64 col = 0; col < order; ++col)
            write_out(full + col * pitch, a, a.stored.data.entry<T>(entry), 0, col, order);

        for (i64 col = cols.first; col < cols.end; col += panel) {
            const Matrix b = args.b.block(0, col, order, min(panel, cols.end - col));
            const T* corner = b.data.entry<T>(entry);
            Product product = product_at(col, b.cols);
            product.depth = order;
            (is_turned ? product.a : product.b) = is_in_place ? copy_of(b, corner, is_turned, full + pitch * order)
                                                              : operand(corner, b.col_stride, b.row_stride);
            (is_turned ? product.b : product.a) = is_turned ? operand(full, pitch, 1) : operand(full, 1, pitch);
            if (a.mirror == Mirror::zeros) (is_turned ? product.b_fill : product.a_fill) = a.fill;
            blocked_.run(product);
        }
    }

    static Operand operand(const T* data, i64 pitch, i64 step) {
        return {reinterpret_cast<const char*>(data), pitch * bytes, step * bytes};
    }

    static Operand copy_of(const Matrix& b, const T* corner, bool is_turned, T* room) {
        const Matrix lines = is_turned ? b.transposed() : b;
        const i64 pitch = pitch_for(lines.rows);
        for (i64 line = 0; line < lines.cols; ++line)
            copy_run(room + line * pitch, corner + line * lines.col_stride, lines.row_stride, lines.rows, false);
        return is_turned ? operand(room, 1, pitch) : operand(room, pitch, 1);
    }

    BlockedGemm blocked_;
};

}  // namespace

Kernel make_diagonal_product(const KernelSpec& spec, Isa isa) {
    const std::optional<GemmParts> parts = gemm_parts(isa, spec.types);
    if (!parts) return nullptr;
    return for_classic_type(spec.types.compute, [&]<class T>(T) {
        return kernel_taking<DiagonalProductArgs>(DiagonalProduct<T>(*parts, spec.types));
    });
}

}  // namespace anyblas::host
