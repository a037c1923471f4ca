#include "host/columns.hpp"

#define ANYBLAS_PER_ISA "host/columns_simd.hpp"
#include "host/per_isa.hpp"

namespace anyblas::host {

template <class Input, class T>
Columns<Input, T>::Columns(Isa isa)
    : one_(ANYBLAS_FOR_ISA(isa, run_pass<Input, T, 1>)),
      four_(ANYBLAS_FOR_ISA(isa, run_pass<Input, T, ColumnPass<Input, T>::most_columns>)) {}

template <class Input, class T>
void Columns<Input, T>::multiply(const StoredMatrix& a, const Input* data, Interval rows, Interval cols,
                                 const BlockProduct<T>& product) const {
    constexpr int group = ColumnPass<Input, T>::most_columns;
    // So many rows of x and of the sums stay in the cache while the columns go by.
    constexpr i64 panel_rows = (64 << 10) / sizeof(T);
    // Where a band slants, a group saves less on fewer shared rows than its ragged ends cost.
    constexpr i64 least_shared_rows = 64;

    const auto pass = [&](Interval part, i64 col, int count) {
        if (part.size() == 0) return;
        ColumnPass<Input, T> pass{{},
                                  part.size(),
                                  product.x_of_cols.at(col),
                                  product.sums.at(part.first),
                                  product.x_of_rows.at(part.first),
                                  product.dots.at(col),
                                  product.conjugate};
        for (int j = 0; j < count; ++j) pass.columns[j] = data + (a.column_start(col + j) + part.first);
        (count == 1 ? one_ : four_)(pass);
    };

    rows = rows.within(a.rows_of(cols));
    for (i64 top = rows.first; top < rows.end; top += panel_rows) {
        const Interval panel = rows.within({top, top + panel_rows}), met = cols.within(a.cols_of(panel));
        const auto rows_in = [&](i64 col) { return panel.within({col - a.above, col + a.below + 1}); };
        for (i64 col = met.first; col < met.end; col += group) {
            const i64 end = min(col + group, met.end);
            const Interval shared = rows_in(col).within(rows_in(end - 1));
            const bool is_grouped = end - col == group && shared.size() >= min(least_shared_rows, panel.size());
            if (is_grouped) pass(shared, col, group);
            if (is_grouped && shared.size() == panel.size()) continue;
            for (i64 j = col; j < end; ++j) {
                const Interval own = rows_in(j);
                pass({own.first, is_grouped ? shared.first : own.end}, j, 1);
                if (is_grouped) pass({shared.end, own.end}, j, 1);
            }
        }
    }
}

template class Columns<f16, f32>;
template class Columns<bf16, f32>;
template class Columns<f32, f32>;
template class Columns<f64, f64>;
template class Columns<c32, c32>;
template class Columns<c64, c64>;

}  // namespace anyblas::host
