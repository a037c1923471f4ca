/* A program that was built for rocBLAS. It imports every function, multiplies, and prints what it is running on. */
#include <stdio.h>

#define ROCBLAS_BETA_FEATURES_API
#include <rocblas/rocblas.h>

/* From check-rocblas.sh: the address of each function. */
extern void (*const imports[])(void);

int main(void) {
    char version[64] = "";
    rocblas_handle handle = NULL;
    rocblas_atomics_mode atomics = rocblas_atomics_allowed;
    const float a[] = {1, 2, 3, 4}, one = 1, zero = 0;
    float c[4] = {0};
    rocblas_initialize();
    if (rocblas_get_version_string(version, sizeof version) || rocblas_create_handle(&handle) ||
        rocblas_get_atomics_mode(handle, &atomics) ||
        rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2) ||
        rocblas_destroy_handle(handle)) {
        return puts("a call failed"), 1;
    }
    int count = 0;
    while (imports[count]) ++count;
    printf("%d names, version %s, atomics %d, product %g %g %g %g\n", count, version, atomics, c[0], c[1], c[2], c[3]);
    return 0;
}
