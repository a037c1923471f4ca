/* The top 16 bits of a float. */
#ifndef ROCBLAS_BFLOAT16_H
#define ROCBLAS_BFLOAT16_H

#include <rocblas/internal/rocblas-export.h>
#include <stdint.h>

#if !defined(__HIPCC__) || !defined(__cplusplus) || __cplusplus < 201103L

typedef struct {
    uint16_t data;
} rocblas_bfloat16;

#else /* HIP C++ gets a class, for use on the host and in kernels. It computes in float, and rounds each result. */

extern "C++" {
#include <cmath>
#include <ostream>

struct rocblas_bfloat16 {
    uint16_t data;

    enum rocblas_truncate_t { rocblas_truncate, rocblas_round_near_zero, rocblas_round_near_even };

    rocblas_bfloat16() = default;
    ROCBLAS_ANYWHERE_ explicit rocblas_bfloat16(float value, rocblas_truncate_t rounding = rocblas_round_near_even) {
        uint32_t bits;
        __builtin_memcpy(&bits, &value, sizeof bits);
        if ((bits & 0x7fffffff) > 0x7f800000) {
            bits |= 0x400000;  // a NaN whose payload is all in the lower half would become Inf
        } else if (rounding != rocblas_truncate) {
            bits += 0x7fff + (rounding == rocblas_round_near_even ? (bits >> 16) & 1 : 0);
        }
        data = static_cast<uint16_t>(bits >> 16);
    }

    ROCBLAS_ANYWHERE_ operator float() const {
        const uint32_t bits = static_cast<uint32_t>(data) << 16;
        float value;
        __builtin_memcpy(&value, &bits, sizeof value);
        return value;
    }
    ROCBLAS_ANYWHERE_ explicit operator bool() const { return (data & 0x7fff) != 0; }

private:
    using B = rocblas_bfloat16;

    // Comparisons, and arithmetic with a float on one side, are float's own.
    ROCBLAS_ANYWHERE_ friend B operator+(B a) { return a; }
    ROCBLAS_ANYWHERE_ friend B operator-(B a) { return a.data ^= 0x8000, a; }
    ROCBLAS_ANYWHERE_ friend B operator+(B a, B b) { return B(float(a) + float(b)); }
    ROCBLAS_ANYWHERE_ friend B operator-(B a, B b) { return B(float(a) - float(b)); }
    ROCBLAS_ANYWHERE_ friend B operator*(B a, B b) { return B(float(a) * float(b)); }
    ROCBLAS_ANYWHERE_ friend B operator/(B a, B b) { return B(float(a) / float(b)); }
    ROCBLAS_ANYWHERE_ friend B& operator+=(B& a, B b) { return a = a + b; }
    ROCBLAS_ANYWHERE_ friend B& operator-=(B& a, B b) { return a = a - b; }
    ROCBLAS_ANYWHERE_ friend B& operator*=(B& a, B b) { return a = a * b; }
    ROCBLAS_ANYWHERE_ friend B& operator/=(B& a, B b) { return a = a / b; }
    ROCBLAS_ANYWHERE_ friend B& operator++(B& a) { return a += B(1.0F); }
    ROCBLAS_ANYWHERE_ friend B& operator--(B& a) { return a -= B(1.0F); }
    ROCBLAS_ANYWHERE_ friend B operator++(B& a, int) {
        const B before = a;
        return ++a, before;
    }
    ROCBLAS_ANYWHERE_ friend B operator--(B& a, int) {
        const B before = a;
        return --a, before;
    }
    friend std::ostream& operator<<(std::ostream& stream, B a) { return stream << float(a); }
};

// Clients of rocBLAS call these by their qualified names.
namespace std {
ROCBLAS_ANYWHERE_ inline bool isnan(rocblas_bfloat16 a) { return (a.data & 0x7fff) > 0x7f80; }
ROCBLAS_ANYWHERE_ inline bool isinf(rocblas_bfloat16 a) { return (a.data & 0x7fff) == 0x7f80; }
ROCBLAS_ANYWHERE_ inline bool iszero(rocblas_bfloat16 a) { return (a.data & 0x7fff) == 0; }
ROCBLAS_ANYWHERE_ inline rocblas_bfloat16 real(rocblas_bfloat16 a) { return a; }
ROCBLAS_ANYWHERE_ inline rocblas_bfloat16 sin(rocblas_bfloat16 a) { return rocblas_bfloat16(::sinf(a)); }
ROCBLAS_ANYWHERE_ inline rocblas_bfloat16 cos(rocblas_bfloat16 a) { return rocblas_bfloat16(::cosf(a)); }
}  // namespace std
}

#endif

#endif
