// Division by a number that the host knows: GPUs have no instruction for it, and take hundreds of cycles.
#pragma once

#include "args/element.hpp"

namespace anyblas {

// Multiplies by the inverse, rounded up to 33 bits. Exact for numbers below 2^31.
class Divisor {
public:
    constexpr Divisor() = default;
    constexpr explicit Divisor(u32 divisor) : divisor_(divisor) {
        while ((u64{1} << shift_) < divisor) ++shift_;
        inverse_ = static_cast<u32>((((u64{1} << shift_) - divisor) << 32) / divisor + 1);
    }

    struct Result {
        u32 quotient, remainder;
    };
    constexpr Result divide(u32 dividend) const {
        const u32 quotient = (static_cast<u32>(u64{dividend} * inverse_ >> 32) + dividend) >> shift_;
        return {quotient, dividend - quotient * divisor_};
    }
    constexpr u32 value() const { return divisor_; }

private:
    u32 divisor_ = 1, inverse_ = 1, shift_ = 0;
};

}  // namespace anyblas
