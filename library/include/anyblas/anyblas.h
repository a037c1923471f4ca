/* What anyBLAS adds to the rocBLAS interface, so that one plain C program runs on any GPU and on the CPU. */
#ifndef ANYBLAS_H
#define ANYBLAS_H

#include <anyblas/version.h>
#include <rocblas/rocblas.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct anyblas_device_info {
    char id[32];    /**< "cuda:0", "hip:1" or "host": for anyblas_create_handle and ANYBLAS_DEVICE */
    char isa[32];   /**< "sm_90", "gfx1010", "cpu-avx2" */
    char name[128]; /**< for people */
} anyblas_device_info;

/** How gemm and gemm_ex multiply single-precision matrices, real or complex. */
typedef enum anyblas_fp32_mode {
    anyblas_fp32_native = 0,
    /** On 16-bit matrix units where that is faster, by cutting each value into pieces. As accurate as FP32. */
    anyblas_fp32_split = 1
} anyblas_fp32_mode;

/** The number of devices in this machine. The host is always one of them. */
ROCBLAS_EXPORT rocblas_status anyblas_get_device_count(int* count);

/** Describes a device. GPUs come first. An index out of range gives rocblas_status_invalid_value. */
ROCBLAS_EXPORT rocblas_status anyblas_get_device_info(int index, anyblas_device_info* info);

/** As rocblas_create_handle, on the device with this id. A null id means the default device. */
ROCBLAS_EXPORT rocblas_status anyblas_create_handle(rocblas_handle* handle, const char* device_id);

/** Describes the handle's device. */
ROCBLAS_EXPORT rocblas_status anyblas_get_handle_device(rocblas_handle handle, anyblas_device_info* info);

/** A handle starts in the mode that ANYBLAS_FP32_MODE names. A device without kernels for a mode stays native. */
ROCBLAS_EXPORT rocblas_status anyblas_set_fp32_mode(rocblas_handle handle, anyblas_fp32_mode mode);
ROCBLAS_EXPORT rocblas_status anyblas_get_fp32_mode(rocblas_handle handle, anyblas_fp32_mode* mode);

/** Allocates memory on the handle's device, aligned to 256 bytes. 0 bytes give a null pointer. */
ROCBLAS_EXPORT rocblas_status anyblas_malloc(rocblas_handle handle, void** memory, size_t bytes);

/** Waits for the handle's stream, then frees memory from anyblas_malloc. Null is allowed. */
ROCBLAS_EXPORT rocblas_status anyblas_free(rocblas_handle handle, void* memory);

/** Copies between any two of host and device memory, after the work on the handle's stream, and waits. */
ROCBLAS_EXPORT rocblas_status anyblas_memcpy(rocblas_handle handle, void* to, const void* from, size_t bytes);

/** Waits for the work on the handle's stream. */
ROCBLAS_EXPORT rocblas_status anyblas_synchronize(rocblas_handle handle);

#ifdef __cplusplus
}
#endif

#endif
