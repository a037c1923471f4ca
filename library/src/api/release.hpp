// The rocBLAS release that this library file stands for. Nothing else differs between librocblas.so.4 and .so.5.
#pragma once

namespace anyblas {

struct RocblasRelease {
    int major, minor, patch;
    bool allows_atomics;  // in a new handle
};
extern const RocblasRelease rocblas_release;

}  // namespace anyblas
