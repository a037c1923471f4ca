// Multiplies a batch of int8 matrices, with 32-bit sums. The entries lie anywhere, and are given as arrays of pointers.
//
//     g++ -std=c++17 int8_batched_gemm.cpp $(pkg-config --cflags --libs anyblas) -o int8_batched_gemm
#include <anyblas/anyblas.h>

#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <vector>

namespace {

void check(rocblas_status status) {
    if (status != rocblas_status_success) throw std::runtime_error(rocblas_status_to_string(status));
}

// A handle, and the device memory that goes with it.
class Device {
public:
    Device() { check(rocblas_create_handle(&handle)); }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() {
        for (void* memory : allocations_) anyblas_free(handle, memory);
        rocblas_destroy_handle(handle);
    }

    template <class T>
    void* copy_of(const std::vector<T>& values) {
        void*& memory = allocations_.emplace_back();
        check(anyblas_malloc(handle, &memory, values.size() * sizeof(T)));
        check(anyblas_memcpy(handle, memory, values.data(), values.size() * sizeof(T)));
        return memory;
    }

    rocblas_handle handle = nullptr;

private:
    std::vector<void*> allocations_;
};

std::vector<int8_t> some_numbers(int count, int seed) {
    std::vector<int8_t> numbers(count);
    for (int i = 0; i < count; ++i) numbers[i] = static_cast<int8_t>((i * 37 + seed * 11) % 256 - 128);
    return numbers;
}

}  // namespace

int main() try {
    // C = A^T B, as in quantised inference: both operands are contiguous along k, which matrix cores like best.
    constexpr int m = 48, n = 20, k = 64, batch = 5;
    Device device;
    std::vector<void*> a, b, c;
    std::vector<int32_t> result(m * n);
    for (int entry = 0; entry < batch; ++entry) {
        a.push_back(device.copy_of(some_numbers(k * m, entry)));
        b.push_back(device.copy_of(some_numbers(k * n, batch + entry)));
        c.push_back(device.copy_of(result));
    }

    // The arrays of pointers are in device memory too. The scalars have the compute type.
    const int32_t alpha = 1, beta = 0;
    void* const outputs = device.copy_of(c);
    check(rocblas_gemm_batched_ex(device.handle, rocblas_operation_transpose, rocblas_operation_none, m, n, k, &alpha,
                                  device.copy_of(a), rocblas_datatype_i8_r, k, device.copy_of(b), rocblas_datatype_i8_r,
                                  k, &beta, outputs, rocblas_datatype_i32_r, m, outputs, rocblas_datatype_i32_r, m,
                                  batch, rocblas_datatype_i32_r, rocblas_gemm_algo_standard, 0, 0));

    int wrong = 0;
    for (int entry = 0; entry < batch; ++entry) {
        check(anyblas_memcpy(device.handle, result.data(), c[entry], result.size() * sizeof(int32_t)));
        const std::vector<int8_t> left = some_numbers(k * m, entry), right = some_numbers(k * n, batch + entry);
        for (int at = 0; at < m * n; ++at) {
            int32_t expected = 0;
            for (int l = 0; l < k; ++l) expected += left[l + at % m * k] * right[l + at / m * k];
            wrong += result[at] != expected;
        }
    }
    std::cout << "int8 batched GEMM: " << wrong << " of " << batch * m * n << " elements wrong\n";
    return wrong != 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
