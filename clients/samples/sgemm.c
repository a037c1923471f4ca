/* Multiplies two matrices on the default device: a GPU if there is one, else the CPU.
 *
 *     gcc -std=c99 sgemm.c $(pkg-config --cflags --libs anyblas) -o sgemm && ./sgemm
 */
#include <anyblas/anyblas.h>
#include <stdio.h>
#include <stdlib.h>

enum { M = 96, N = 40, K = 24 };

static void check(rocblas_status status) {
    if (status == rocblas_status_success) return;
    fprintf(stderr, "%s\n", rocblas_status_to_string(status));
    exit(EXIT_FAILURE);
}

static float* copy_to_device(rocblas_handle handle, const float* values, size_t bytes) {
    void* memory = NULL;
    check(anyblas_malloc(handle, &memory, bytes));
    check(anyblas_memcpy(handle, memory, values, bytes));
    return memory;
}

int main(void) {
    /* Column-major. Small integers, so that the product is exact. */
    static float a[M * K], b[K * N], c[M * N];
    for (int i = 0; i < M * K; ++i) a[i] = (float)(i % 7 - 3);
    for (int i = 0; i < K * N; ++i) b[i] = (float)(i % 5 - 2);

    rocblas_handle handle = NULL;
    anyblas_device_info device;
    check(rocblas_create_handle(&handle));
    check(anyblas_get_handle_device(handle, &device));
    float* device_a = copy_to_device(handle, a, sizeof a);
    float* device_b = copy_to_device(handle, b, sizeof b);
    float* device_c = copy_to_device(handle, c, sizeof c);

    const float alpha = 1, beta = 0;
    check(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, M, N, K, &alpha, device_a, M, device_b,
                        K, &beta, device_c, M));
    check(anyblas_memcpy(handle, c, device_c, sizeof c));

    check(anyblas_free(handle, device_a));
    check(anyblas_free(handle, device_b));
    check(anyblas_free(handle, device_c));
    check(rocblas_destroy_handle(handle));

    int wrong = 0;
    for (int j = 0; j < N; ++j) {
        for (int i = 0; i < M; ++i) {
            float expected = 0;
            for (int l = 0; l < K; ++l) expected += a[i + l * M] * b[l + j * K];
            wrong += c[i + j * M] != expected;
        }
    }
    printf("sgemm on %s (%s): %d of %d elements wrong\n", device.id, device.name, wrong, M * N);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
