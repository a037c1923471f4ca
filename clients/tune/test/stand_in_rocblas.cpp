// As much of another librocblas as a race of saxpy needs. A call takes 6 ms on the stand-in card.
#include <cstdio>

#include "amd/stand_in.hpp"

namespace {

constexpr int invalid_handle = 1, invalid_pointer = 3, invalid_size = 4, own_mode = 77;
stand_in::Stream* stream = nullptr;

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int rocblas_create_handle(void** handle) {
    *handle = static_cast<void*>(&stream);
    return 0;
}
int rocblas_destroy_handle(void* /*handle*/) { return 0; }
int rocblas_set_stream(void* /*handle*/, stand_in::Stream* given) {
    stream = given;
    return 0;
}
int rocblas_set_pointer_mode(void* /*handle*/, int /*mode*/) { return 0; }
int rocblas_get_pointer_mode(void* /*handle*/, int* mode) {
    *mode = own_mode;
    return 0;
}
int rocblas_get_version_string(char* text, size_t size) {
    return std::snprintf(text, size, "4.9.stand-in") > 0 ? 0 : 1;
}

int rocblas_saxpy(void* handle, int n, const float* alpha, const float* x, int incx, float* y, int incy) {
    // As in the real library, this call goes through the dynamic linker, where anyBLAS has the same name.
    int (*volatile get_mode)(void*, int*) = rocblas_get_pointer_mode;
    int mode = 0;
    if (get_mode(handle, &mode) != 0 || mode != own_mode || !stand_in::machine().streams.contains(stream))
        return invalid_handle;
    if (n <= 0 || incx != 1 || incy != 1) return invalid_size;
    if (!alpha || !x || !y) return invalid_pointer;
    for (int i = 0; i < n; ++i) y[i] += *alpha * x[i];
    std::vector<std::string>& launched = stand_in::machine().gpus[0].launched;
    launched.insert(launched.end(), 6, "rocBLAS's axpy");
    return 0;
}
}
#pragma GCC visibility pop
