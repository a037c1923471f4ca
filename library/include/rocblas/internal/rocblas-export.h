#ifndef ROCBLAS_EXPORT_H
#define ROCBLAS_EXPORT_H

#define ROCBLAS_EXPORT __attribute__((visibility("default")))

#endif
