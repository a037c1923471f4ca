// Captures a process's very first calls of the library in a CUDA graph, and replays them with new scalars.
#include <dlfcn.h>
#include <rocblas/rocblas.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { order = 64, depth = 32768, skipped = 77 };  // a sum this long is shared out, through scratch

static void* driver;

static void require(int holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "%s failed\n", what);
    exit(1);
}

// Each function that is called here takes at most three arguments, all in integer registers.
static void cuda(const char* name, uintptr_t first, uintptr_t second, uintptr_t third) {
    int (*function)(uintptr_t, uintptr_t, uintptr_t) = dlsym(driver, name);
    require(function != NULL && function(first, second, third) == 0, name);
}

static float* filled(float value, size_t count) {
    float* memory = NULL;
    const union {
        float value;
        uint32_t bits;
    } element = {value};
    cuda("cuMemAlloc_v2", (uintptr_t)&memory, count * sizeof value, 0);
    cuda("cuMemsetD32_v2", (uintptr_t)memory, element.bits, count);
    return memory;
}

int main(void) {
    driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*init)(unsigned) = driver != NULL ? dlsym(driver, "cuInit") : NULL;
    if (init == NULL || init(0) != 0) return skipped;
    void *context = NULL, *stream = NULL, *graph = NULL, *executable = NULL;
    cuda("cuDevicePrimaryCtxRetain", (uintptr_t)&context, 0, 0);
    cuda("cuCtxSetCurrent", (uintptr_t)context, 0, 0);
    // A blocking stream and the global mode: any use of the null stream, or any unsafe call, ruins the capture.
    cuda("cuStreamCreate", (uintptr_t)&stream, 0, 0);
    float *ones = filled(1, order * depth), *product = filled(1, order * order), *alpha = filled(0, 1),
          *beta = filled(0, 1), *sum = filled(0, 1);

    cuda("cuStreamBeginCapture_v2", (uintptr_t)stream, 0, 0);
    rocblas_handle handle = NULL;
    require(!rocblas_create_handle(&handle) && !rocblas_set_stream(handle, stream) &&
                !rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device),
            "making a handle");
    require(!rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, order, order, depth, alpha, ones,
                           order, ones, depth, beta, product, order),
            "sgemm");
    require(!rocblas_sasum(handle, order * order, product, 1, sum), "sasum");
    cuda("cuStreamEndCapture", (uintptr_t)stream, (uintptr_t)&graph, 0);
    cuda("cuGraphInstantiateWithFlags", (uintptr_t)&executable, (uintptr_t)graph, 0);

    for (int replay = 1; replay <= 3; ++replay) {
        const float scale = (float)replay;
        float result = 0;
        cuda("cuMemcpyHtoD_v2", (uintptr_t)alpha, (uintptr_t)&scale, sizeof scale);
        cuda("cuGraphLaunch", (uintptr_t)executable, 0, 0);
        cuda("cuMemcpyDtoH_v2", (uintptr_t)&result, (uintptr_t)sum, sizeof result);
        require(result == scale * order * order * depth, "a replay");
    }
    require(!rocblas_destroy_handle(handle), "destroying");
    return 0;
}
