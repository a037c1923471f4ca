#include "select/operations/gemm.hpp"

namespace anyblas {

std::span<const Operation* const> all_operations() {
    static const Operation* const operations[] = {
        &gemm_operation(),
    };
    return operations;
}

}  // namespace anyblas
