/* Handles, modes, transfers and workspace. */
#ifndef ROCBLAS_AUXILIARY_H
#define ROCBLAS_AUXILIARY_H

#include <rocblas/internal/rocblas-export.h>
#include <rocblas/internal/rocblas-types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Handles ---- */

/** Binds to the device that ANYBLAS_DEVICE names; else to the current GPU; else to the host. A handle serves one thread
 * at a time. */
ROCBLAS_EXPORT rocblas_status rocblas_create_handle(rocblas_handle* handle);

/** Frees the handle and its workspace. */
ROCBLAS_EXPORT rocblas_status rocblas_destroy_handle(rocblas_handle handle);

/** The stream on which the handle's work is queued. Changing it needs no wait. */
ROCBLAS_EXPORT rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t* stream);

/** Whether scalars and the results of reductions are in host memory (the default) or device memory. */
ROCBLAS_EXPORT rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode);
ROCBLAS_EXPORT rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode* pointer_mode);

/** Tells whether an address is in device memory. */
ROCBLAS_EXPORT rocblas_pointer_mode rocblas_pointer_to_mode(void* ptr);

/** In device pointer mode, the elements between the scalars of a batch's entries. The default, 0, shares one scalar. */
ROCBLAS_EXPORT rocblas_status rocblas_set_batch_alpha_stride(rocblas_handle handle, rocblas_stride alpha_stride);
ROCBLAS_EXPORT rocblas_status rocblas_get_batch_alpha_stride(rocblas_handle handle, rocblas_stride* alpha_stride);
ROCBLAS_EXPORT rocblas_status rocblas_set_batch_beta_stride(rocblas_handle handle, rocblas_stride beta_stride);
ROCBLAS_EXPORT rocblas_status rocblas_get_batch_beta_stride(rocblas_handle handle, rocblas_stride* beta_stride);

/** Stored and read back: results are repeatable in both modes. */
ROCBLAS_EXPORT rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode atomics_mode);
ROCBLAS_EXPORT rocblas_status rocblas_get_atomics_mode(rocblas_handle handle, rocblas_atomics_mode* atomics_mode);

/** A mode that the device does not offer is ignored, with success. */
ROCBLAS_EXPORT rocblas_status rocblas_set_math_mode(rocblas_handle handle, rocblas_math_mode math_mode);
ROCBLAS_EXPORT rocblas_status rocblas_get_math_mode(rocblas_handle handle, rocblas_math_mode* math_mode);

/** Stored and read back. */
ROCBLAS_EXPORT rocblas_status rocblas_set_performance_metric(rocblas_handle handle, rocblas_performance_metric metric);
ROCBLAS_EXPORT rocblas_status rocblas_get_performance_metric(rocblas_handle handle, rocblas_performance_metric* metric);

/** Events to record before and after the work of each later call. Nulls turn it off. */
ROCBLAS_EXPORT rocblas_status rocblas_set_start_stop_events(rocblas_handle handle, hipEvent_t startEvent,
                                                            hipEvent_t stopEvent);

/** While `fitness` is not null, gemm computes nothing and stores there minus its expected microseconds. */
ROCBLAS_EXPORT rocblas_status rocblas_set_solution_fitness_query(rocblas_handle handle, double* fitness);

/* ---- Transfers ---- */

/** Copies n elements from x on the host to y on the device, and waits. */
ROCBLAS_EXPORT rocblas_status rocblas_set_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx,
                                                 void* y, rocblas_int incy);
ROCBLAS_EXPORT rocblas_status rocblas_set_vector_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y,
                                                    int64_t incy);

/** Copies n elements from x on the device to y on the host, and waits. */
ROCBLAS_EXPORT rocblas_status rocblas_get_vector(rocblas_int n, rocblas_int elem_size, const void* x, rocblas_int incx,
                                                 void* y, rocblas_int incy);
ROCBLAS_EXPORT rocblas_status rocblas_get_vector_64(int64_t n, int64_t elem_size, const void* x, int64_t incx, void* y,
                                                    int64_t incy);

/** Copies a matrix from a on the host to b on the device, and waits. */
ROCBLAS_EXPORT rocblas_status rocblas_set_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size,
                                                 const void* a, rocblas_int lda, void* b, rocblas_int ldb);
ROCBLAS_EXPORT rocblas_status rocblas_set_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a,
                                                    int64_t lda, void* b, int64_t ldb);

/** Copies a matrix from a on the device to b on the host, and waits. */
ROCBLAS_EXPORT rocblas_status rocblas_get_matrix(rocblas_int rows, rocblas_int cols, rocblas_int elem_size,
                                                 const void* a, rocblas_int lda, void* b, rocblas_int ldb);
ROCBLAS_EXPORT rocblas_status rocblas_get_matrix_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a,
                                                    int64_t lda, void* b, int64_t ldb);

/** The same copies, queued on a stream. */
ROCBLAS_EXPORT rocblas_status rocblas_set_vector_async(rocblas_int n, rocblas_int elem_size, const void* x,
                                                       rocblas_int incx, void* y, rocblas_int incy, hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_set_vector_async_64(int64_t n, int64_t elem_size, const void* x, int64_t incx,
                                                          void* y, int64_t incy, hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_get_vector_async(rocblas_int n, rocblas_int elem_size, const void* x,
                                                       rocblas_int incx, void* y, rocblas_int incy, hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_get_vector_async_64(int64_t n, int64_t elem_size, const void* x, int64_t incx,
                                                          void* y, int64_t incy, hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_set_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size,
                                                       const void* a, rocblas_int lda, void* b, rocblas_int ldb,
                                                       hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_set_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a,
                                                          int64_t lda, void* b, int64_t ldb, hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_get_matrix_async(rocblas_int rows, rocblas_int cols, rocblas_int elem_size,
                                                       const void* a, rocblas_int lda, void* b, rocblas_int ldb,
                                                       hipStream_t stream);
ROCBLAS_EXPORT rocblas_status rocblas_get_matrix_async_64(int64_t rows, int64_t cols, int64_t elem_size, const void* a,
                                                          int64_t lda, void* b, int64_t ldb, hipStream_t stream);

/* ---- Workspace: managed by default. Too little costs speed; the call still succeeds ---- */

/** Fixes the workspace at `size` bytes. 0 returns to managed memory. */
ROCBLAS_EXPORT rocblas_status rocblas_set_device_memory_size(rocblas_handle handle, size_t size);

/** Makes the caller's buffer the workspace, for one stream at a time. Null or 0 returns to managed memory. */
ROCBLAS_EXPORT rocblas_status rocblas_set_workspace(rocblas_handle handle, void* addr, size_t size);

/** The most workspace that a call may use. */
ROCBLAS_EXPORT rocblas_status rocblas_get_device_memory_size(rocblas_handle handle, size_t* size);

/** Whether the workspace is managed. */
ROCBLAS_EXPORT bool rocblas_is_managing_device_memory(rocblas_handle handle);

/** Whether the workspace has a fixed size and belongs to the library. */
ROCBLAS_EXPORT bool rocblas_is_user_managing_device_memory(rocblas_handle handle);

/** Until the query stops, calls compute nothing, accept null pointers, and return size_increased or size_unchanged. */
ROCBLAS_EXPORT rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle);

/** Gives the most workspace that any call of the query would use. */
ROCBLAS_EXPORT rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t* size);

/** Whether a query is running. */
ROCBLAS_EXPORT bool rocblas_is_device_memory_size_query(rocblas_handle handle);

/** Offers the sum of `count` size_t values, each rounded up to 64, to the running query. */
ROCBLAS_EXPORT rocblas_status rocblas_set_optimal_device_memory_size_impl(rocblas_handle handle, size_t count, ...);

/** Borrows `count` pieces of the workspace; their sizes follow as size_t. A piece of size 0 is null. */
ROCBLAS_EXPORT rocblas_status rocblas_device_malloc_alloc(rocblas_handle handle,
                                                          struct rocblas_device_malloc_base** res, size_t count, ...);

/** Whether `ptr` holds its pieces. */
ROCBLAS_EXPORT bool rocblas_device_malloc_success(struct rocblas_device_malloc_base* ptr);

/** The address of one piece. */
ROCBLAS_EXPORT rocblas_status rocblas_device_malloc_get(struct rocblas_device_malloc_base* ptr, size_t index,
                                                        void** res);

/** The address of the only piece. */
ROCBLAS_EXPORT rocblas_status rocblas_device_malloc_ptr(struct rocblas_device_malloc_base* ptr, void** res);

/** Gives the pieces back. Null is allowed. */
ROCBLAS_EXPORT rocblas_status rocblas_device_malloc_free(struct rocblas_device_malloc_base* ptr);

/** Managed workspace to allocate at once for the next handle that this thread creates. */
ROCBLAS_EXPORT void rocblas_device_malloc_set_default_memory_size(size_t size);

/* ---- The library ---- */

/** Opens the default device and its catalog now instead of at the first call. Optional. */
ROCBLAS_EXPORT void rocblas_initialize(void);

/** Ends the process. No other function does. */
ROCBLAS_EXPORT void rocblas_abort(void);

/** The name of a status. */
ROCBLAS_EXPORT const char* rocblas_status_to_string(rocblas_status status);

/** "major.minor.patch.tweak" of the rocBLAS interface, and its size with the final NUL. */
ROCBLAS_EXPORT rocblas_status rocblas_get_version_string(char* buf, size_t len);
ROCBLAS_EXPORT rocblas_status rocblas_get_version_string_size(size_t* len);

/** Names this build as "anyblas-<version>"; the size counts the final NUL. */
ROCBLAS_EXPORT rocblas_status rocblas_get_commit_hash_string(char* buf, size_t len);
ROCBLAS_EXPORT rocblas_status rocblas_get_commit_hash_string_size(size_t* len);

#ifdef __cplusplus
}
#endif

#endif
