#include "select/operations/gemm.hpp"
#include "select/operations/gemm_hopper.hpp"

namespace anyblas {

std::span<const Operation* const> all_operations() {
    static const Operation* const operations[] = {
        &gemm_operation(),
        &repack_operation(),
    };
    return operations;
}

}  // namespace anyblas
