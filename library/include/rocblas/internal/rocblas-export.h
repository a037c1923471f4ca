#ifndef ROCBLAS_EXPORT_H
#define ROCBLAS_EXPORT_H

#define ROCBLAS_EXPORT __attribute__((visibility("default")))

/* __host__ __device__, for HIP C++ that has not included HIP's header. */
#define ROCBLAS_ANYWHERE_ __attribute__((host)) __attribute__((device))

#endif
