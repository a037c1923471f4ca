/* The rocBLAS release whose interface anyBLAS follows. anyBLAS's own version is in <anyblas/anyblas.h>. */
#ifndef ROCBLAS_VERSION_H
#define ROCBLAS_VERSION_H

#define ROCBLAS_VERSION_MAJOR 4
#define ROCBLAS_VERSION_MINOR 4
#define ROCBLAS_VERSION_PATCH 0
#define ROCBLAS_VERSION_TWEAK anyblas
#define ROCBLAS_TENSILE_COMMIT_ID "", ""

#endif
