/* The rocBLAS release whose interface anyBLAS follows. anyBLAS's own version is in <anyblas/anyblas.h>. */
#ifndef ROCBLAS_VERSION_H
#define ROCBLAS_VERSION_H

/* find_package(rocblas 5) defines this, and links librocblas.so.5. */
#ifdef ANYBLAS_AS_ROCBLAS_5
#define ROCBLAS_VERSION_MAJOR 5
#define ROCBLAS_VERSION_MINOR 2
#else
#define ROCBLAS_VERSION_MAJOR 4
#define ROCBLAS_VERSION_MINOR 4
#endif
#define ROCBLAS_VERSION_PATCH 0
#define ROCBLAS_VERSION_TWEAK anyblas
#define ROCBLAS_TENSILE_COMMIT_ID "", ""

#endif
