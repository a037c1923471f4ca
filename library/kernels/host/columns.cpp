#include "host/columns.hpp"

#define ANYBLAS_PER_ISA "host/columns_simd.hpp"
#include "host/per_isa.hpp"

namespace anyblas::host {

template <class Input, class T>
Columns<Input, T>::Columns(Isa isa)
    : multiply(ANYBLAS_FOR_ISA(isa, multiply_block<Input, T>)), finish(ANYBLAS_FOR_ISA(isa, finish_sums<T>)) {
    if constexpr (is_same<Input, T>) update = ANYBLAS_FOR_ISA(isa, update_block<T>);
}

template struct Columns<f16, f32>;
template struct Columns<bf16, f32>;
template struct Columns<f32, f32>;
template struct Columns<f64, f64>;
template struct Columns<c32, c32>;
template struct Columns<c64, c64>;

}  // namespace anyblas::host
