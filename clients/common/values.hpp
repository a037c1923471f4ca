// The clients hold every element as a double complex, so that none of their code depends on the element type.
#pragma once

#include <complex>
#include <optional>
#include <string>
#include <string_view>

#include "text/spelling.hpp"

namespace anyblas::clients {

using Value = std::complex<double>;

Value load(Type type, const void* element);
// Rounds to the type; a real type drops the imaginary part.
void store(Type type, Value value, void* element);
Value rounded(Type type, Value value);
// A signalling NaN in one real part: arithmetic changes its bits, so even writing back a scaled copy shows.
void store_poison(Type real, void* part);

inline bool is_integer(Type type) { return type == Type::i8 || type == Type::i32 || type == Type::i64; }
// Bits of significand.
int precision(Type type);
// 0 for integers.
double unit_roundoff(Type type);
double smallest_subnormal(Type type);
inline double magnitude(Value value) { return std::abs(value.real()) + std::abs(value.imag()); }

rocblas_datatype datatype(Type type);
std::string to_string(Value value);

// SplitMix64: the same sequence everywhere, which the standard distributions do not promise.
class Random {
public:
    explicit Random(u64 seed) : state_(seed) {}
    explicit Random(std::string_view seed) {
        for (const char letter : seed) state_ = next() ^ static_cast<u8>(letter);
    }

    u64 next() {
        u64 bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }
    // Both ends included.
    i64 between(i64 low, i64 high) { return low + static_cast<i64>(next() % static_cast<u64>(high - low + 1)); }
    // In [0, 1).
    double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
    bool coin() { return (next() & 1) != 0; }
    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[next() % choices.size()];
    }

private:
    u64 state_ = 0;
};

}  // namespace anyblas::clients
