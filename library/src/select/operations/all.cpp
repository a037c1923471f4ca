#include "select/operations/gemm.hpp"
#include "select/operations/gemm_hopper.hpp"
#include "select/operations/level1.hpp"
#include "select/operations/level2.hpp"
#include "select/operations/level3.hpp"

namespace anyblas {

std::span<const Operation* const> all_operations() {
    static const Operation* const operations[] = {
        &gemm_operation(),       &repack_operation(),
        &map_operation(),        &dot_operation(),
        &asum_operation(),       &nrm2_operation(),
        &extreme_operation(),    &rotation_operation(),
        &matrix_map_operation(), &diagonal_product_operation(),
        &trsm_operation(),       &min_product_operation(),
        &matvec_operation(),     &rank_update_operation(),
        &solve_operation(),      &split_operation(),
    };
    return operations;
}

}  // namespace anyblas
