#include "api/release.hpp"

#include <rocblas/internal/rocblas-version.h>

constinit const anyblas::RocblasRelease anyblas::rocblas_release{ROCBLAS_VERSION_MAJOR, ROCBLAS_VERSION_MINOR,
                                                                 ROCBLAS_VERSION_PATCH, ROCBLAS_VERSION_MAJOR < 5};
