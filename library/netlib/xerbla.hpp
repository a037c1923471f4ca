// Netlib's error handlers. A program replaces them by defining its own, so they are always called through the loader.
#pragma once

#include <rocblas/internal/rocblas-export.h>

#include <cstddef>

extern "C" {
ROCBLAS_EXPORT void xerbla_(const char* name, const int* position, size_t name_length);
ROCBLAS_EXPORT void cblas_xerbla(int position, const char* name, const char* format, ...);

// Netlib's CBLAS keeps the state of a call in these, and programs that replace cblas_xerbla refer to them.
ROCBLAS_EXPORT extern int RowMajorStrg;
ROCBLAS_EXPORT extern int CBLAS_CallFromC;
}
