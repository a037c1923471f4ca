#include "host/gemm_parts.hpp"

#define ANYBLAS_PER_ISA "host/gemm_parts_simd.hpp"
#include "host/per_isa.hpp"

namespace anyblas::host {

std::optional<GemmParts> gemm_parts(Isa isa, Types types) {
    GemmParts parts;
    if (!ANYBLAS_FOR_ISA(isa, find_gemm_parts)(types, parts)) return std::nullopt;
    return parts;
}

}  // namespace anyblas::host
