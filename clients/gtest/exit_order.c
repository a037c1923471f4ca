// Opens the library, computes, closes it, and computes again from an exit handler and a thread's destructor.
// Usage: exit-order LIBRARY
#include <anyblas/anyblas.h>
#include <dlfcn.h>
#include <pthread.h>
#include <rocblas/rocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { order = 200 };  // enough to start the host's threads

static __typeof__(rocblas_create_handle)* create_handle;
static __typeof__(rocblas_destroy_handle)* destroy_handle;
static __typeof__(rocblas_sgemm)* sgemm;
static __typeof__(rocblas_sasum)* sasum;
static __typeof__(anyblas_malloc)* allocate;
static __typeof__(anyblas_memcpy)* copy;
static __typeof__(anyblas_free)* release;
static rocblas_handle late_handle;
static pthread_key_t thread_key;

static void require(int holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "%s failed\n", what);
    _exit(1);
}

static void compute(rocblas_handle handle) {
    static float values[order * order];
    const float one = 1, zero = 0;
    void *a = NULL, *c = NULL;
    for (int i = 0; i < order * order; ++i) values[i] = 1;
    require(!allocate(handle, &a, sizeof values) && !allocate(handle, &c, sizeof values), "allocating");
    require(!copy(handle, a, values, sizeof values), "copying in");
    require(!sgemm(handle, rocblas_operation_none, rocblas_operation_none, order, order, order, &one, a, order, a,
                   order, &zero, c, order),
            "sgemm");
    require(!copy(handle, values, c, sizeof values) && values[order * order - 1] == order, "the result");
    // On a GPU this leaves the handle with scratch to free.
    float sum = 0;
    require(!sasum(handle, order * order, a, 1, &sum) && sum == order * order, "sasum");
    require(!release(handle, a) && !release(handle, c), "freeing");
}

static void compute_and_destroy(void* handle) {
    compute(handle);
    require(!destroy_handle(handle), "destroying");
}

static void at_exit(void) { compute_and_destroy(late_handle); }

static void* keep_handle_in_thread(void* unused) {
    rocblas_handle handle = NULL;
    require(!create_handle(&handle) && !pthread_setspecific(thread_key, handle), "a thread's handle");
    return unused;
}

// A GPU's driver may have shut down by now, so only destroying is asked of the library.
static void last_of_all(void) { require(!destroy_handle(late_handle), "destroying at exit"); }

int main(int argc, char** argv) {
    require(argc == 2, "naming the library");
    // Registered before the library is opened, so it runs after any destructor of the library's.
    const char* device = getenv("ANYBLAS_DEVICE");
    const int on_host = device != NULL && strcmp(device, "host") == 0;
    atexit(on_host ? at_exit : last_of_all);
    void* library = dlopen(argv[1], RTLD_NOW);
    require(library != NULL, "dlopen");
    create_handle = dlsym(library, "rocblas_create_handle");
    destroy_handle = dlsym(library, "rocblas_destroy_handle");
    sgemm = dlsym(library, "rocblas_sgemm");
    sasum = dlsym(library, "rocblas_sasum");
    allocate = dlsym(library, "anyblas_malloc");
    copy = dlsym(library, "anyblas_memcpy");
    release = dlsym(library, "anyblas_free");

    pthread_t thread;
    require(!pthread_key_create(&thread_key, compute_and_destroy), "a thread key");
    require(!pthread_create(&thread, NULL, keep_handle_in_thread, NULL) && !pthread_join(thread, NULL), "a thread");
    require(!create_handle(&late_handle), "a handle");
    compute(late_handle);
    require(!dlclose(library), "dlclose");
    return 0;
}
