/* anyBLAS: the rocBLAS C interface. Valid C99 and C++; it needs no HIP or CUDA header. */
#ifndef ROCBLAS_H
#define ROCBLAS_H

#include <rocblas/internal/rocblas-auxiliary.h>
#include <rocblas/internal/rocblas-functions.h>
#include <rocblas/internal/rocblas-macros.h>
#include <rocblas/internal/rocblas-types.h>
#include <rocblas/internal/rocblas-version.h>

#ifdef ROCBLAS_BETA_FEATURES_API
#include <rocblas/internal/rocblas-beta.h>
#endif

#endif
