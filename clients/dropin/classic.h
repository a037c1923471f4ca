/* The few functions of the classic BLAS that our own programs call, as netlib declares them. */
#ifndef ANYBLAS_CLASSIC_H
#define ANYBLAS_CLASSIC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CblasRowMajor = 101, CblasColMajor = 102 };
enum { CblasNoTrans = 111, CblasTrans = 112, CblasConjTrans = 113 };
enum { CblasUpper = 121, CblasLower = 122, CblasNonUnit = 131, CblasUnit = 132, CblasLeft = 141, CblasRight = 142 };

void cblas_daxpy(int n, double alpha, const double* x, int incx, double* y, int incy);
void cblas_dscal(int n, double alpha, double* x, int incx);
double cblas_ddot(int n, const double* x, int incx, const double* y, int incy);
double cblas_dnrm2(int n, const double* x, int incx);
float cblas_sdsdot(int n, float addend, const float* x, int incx, const float* y, int incy);
size_t cblas_idamax(int n, const double* x, int incx);
void cblas_dgemv(int layout, int trans, int m, int n, double alpha, const double* a, int lda, const double* x, int incx,
                 double beta, double* y, int incy);
void cblas_sgemm(int layout, int trans_a, int trans_b, int m, int n, int k, float alpha, const float* a, int lda,
                 const float* b, int ldb, float beta, float* c, int ldc);
void cblas_dgemm(int layout, int trans_a, int trans_b, int m, int n, int k, double alpha, const double* a, int lda,
                 const double* b, int ldb, double beta, double* c, int ldc);
void cblas_dgemmtr(int layout, int uplo, int trans_a, int trans_b, int n, int k, double alpha, const double* a, int lda,
                   const double* b, int ldb, double beta, double* c, int ldc);
void cblas_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double* a, int lda, double beta,
                 double* c, int ldc);
void cblas_dtrmm(int layout, int side, int uplo, int trans, int diag, int m, int n, double alpha, const double* a,
                 int lda, double* b, int ldb);
void cblas_dtrsm(int layout, int side, int uplo, int trans, int diag, int m, int n, double alpha, const double* a,
                 int lda, double* b, int ldb);
void dgemv_(const char* trans, const int* m, const int* n, const double* alpha, const double* a, const int* lda,
            const double* x, const int* incx, const double* beta, double* y, const int* incy);

#ifdef __cplusplus
}
#endif

#endif
