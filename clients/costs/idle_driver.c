// A CUDA driver with one H100 that does nothing, so that what a call still costs is the library's own share.
// Parameters that a function ignores are left out, which the calling conventions allow.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

static long launches;
static char anything;

long idle_driver_launches(void) { return launches; }

static int succeed(void) { return 0; }

static int give_handle(void** handle) {
    *handle = &anything;
    return 0;
}

static int give_zero(int* value) {
    *value = 0;
    return 0;
}

static int count_launch(void) {
    ++launches;
    return 0;
}

int cuGetErrorString(int result, const char** text) {
    *text = result == 0 ? "no error" : "an error";
    return 0;
}

int cuDeviceGetCount(int* count) {
    *count = 1;
    return 0;
}

int cuDeviceGetName(char* name, int size) {
    snprintf(name, size, "an idle driver");
    return 0;
}

// What is left at 0 comes from the catalog's description of the hardware.
int cuDeviceGetAttribute(int* value, int attribute) {
    enum { capability_major = 75 };
    *value = attribute == capability_major ? 9 : 0;
    return 0;
}

int cuFuncGetAttribute(int* architecture) {
    *architecture = 90;
    return 0;
}

int cuMemAlloc_v2(uintptr_t* address, size_t bytes) {
    static uintptr_t next = (uintptr_t)1 << 40;
    *address = next;
    next += (bytes + 255) / 256 * 256;
    return 0;
}

#define SAME_AS(function) __attribute__((alias(#function)))

int cuLaunchKernel(void) SAME_AS(count_launch);
int cuLaunchKernelEx(void) SAME_AS(count_launch);
int cuCtxGetDevice(int*) SAME_AS(give_zero);
int cuPointerGetAttribute(int*) SAME_AS(give_zero);
int cuDevicePrimaryCtxRetain(void**) SAME_AS(give_handle);
int cuCtxGetCurrent(void**) SAME_AS(give_handle);
int cuStreamCreate(void**) SAME_AS(give_handle);
int cuEventCreate(void**) SAME_AS(give_handle);
int cuModuleLoadData(void**) SAME_AS(give_handle);
int cuModuleGetFunction(void**) SAME_AS(give_handle);
int cuInit(void) SAME_AS(succeed);
int cuCtxGetId(void) SAME_AS(succeed);
int cuCtxPushCurrent_v2(void) SAME_AS(succeed);
int cuCtxPopCurrent_v2(void) SAME_AS(succeed);
int cuThreadExchangeStreamCaptureMode(void) SAME_AS(succeed);
int cuMemFree_v2(void) SAME_AS(succeed);
int cuMemcpyAsync(void) SAME_AS(succeed);
int cuMemcpy2DAsync_v2(void) SAME_AS(succeed);
int cuMemsetD8Async(void) SAME_AS(succeed);
int cuStreamDestroy_v2(void) SAME_AS(succeed);
int cuStreamSynchronize(void) SAME_AS(succeed);
int cuStreamGetCaptureInfo_v2(void) SAME_AS(succeed);
int cuStreamGetId(void) SAME_AS(succeed);
int cuEventDestroy_v2(void) SAME_AS(succeed);
int cuEventRecord(void) SAME_AS(succeed);
int cuEventSynchronize(void) SAME_AS(succeed);
int cuEventElapsedTime(void) SAME_AS(succeed);
int cuFuncSetAttribute(void) SAME_AS(succeed);
int cuFuncLoad(void) SAME_AS(succeed);
int cuTensorMapEncodeTiled(void) SAME_AS(succeed);
