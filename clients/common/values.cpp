#include "common/values.hpp"

#include <fmt/core.h>

#include <cstring>

namespace anyblas::clients {
namespace {

struct TypeFacts {
    Type type;
    rocblas_datatype datatype;
    int precision;
    double smallest;
    u64 poison;
};

// In the order of Type.
constexpr TypeFacts types[] = {
    {Type::f16, rocblas_datatype_f16_r, 11, 0x1p-24, 0x7d55},
    {Type::bf16, rocblas_datatype_bf16_r, 8, 0x1p-133, 0x7f95},
    {Type::f32, rocblas_datatype_f32_r, 24, 0x1p-149, 0x7fa55555},
    {Type::f64, rocblas_datatype_f64_r, 53, 0x1p-1074, 0x7ff5555555555555},
    {Type::c32, rocblas_datatype_f32_c, 24, 0x1p-149, 0},
    {Type::c64, rocblas_datatype_f64_c, 53, 0x1p-1074, 0},
    {Type::i8, rocblas_datatype_i8_r, 7, 0, 0x55},
    {Type::i32, rocblas_datatype_i32_r, 31, 0, 0x55555555},
    {Type::i64, rocblas_datatype_invalid, 53, 0, 0x5555555555555555},
    {Type::none, rocblas_datatype_invalid, 0, 0, 0},
};

const TypeFacts& facts(Type type) { return types[static_cast<int>(type)]; }

template <class T>
Value load_as(const void* element) {
    T stored;
    std::memcpy(&stored, element, sizeof stored);
    const c64 wide = convert<c64>(stored);
    return {wide.re, wide.im};
}

template <class T>
void store_as(Value value, void* element) {
    const T stored = convert<T>(c64{value.real(), value.imag()});
    std::memcpy(element, &stored, sizeof stored);
}

}  // namespace

Value load(Type type, const void* element) {
    switch (type) {
        case Type::f16: return load_as<f16>(element);
        case Type::bf16: return load_as<bf16>(element);
        case Type::f32: return load_as<f32>(element);
        case Type::f64: return load_as<f64>(element);
        case Type::c32: return load_as<c32>(element);
        case Type::c64: return load_as<c64>(element);
        case Type::i8: return load_as<i8>(element);
        case Type::i32: return load_as<i32>(element);
        default: return load_as<i64>(element);
    }
}

void store(Type type, Value value, void* element) {
    switch (type) {
        case Type::f16: return store_as<f16>(value, element);
        case Type::bf16: return store_as<bf16>(value, element);
        case Type::f32: return store_as<f32>(value, element);
        case Type::f64: return store_as<f64>(value, element);
        case Type::c32: return store_as<c32>(value, element);
        case Type::c64: return store_as<c64>(value, element);
        case Type::i8: return store_as<i8>(value, element);
        case Type::i32: return store_as<i32>(value, element);
        default: return store_as<i64>(value, element);
    }
}

Value rounded(Type type, Value value) {
    char element[sizeof(c64)];
    store(type, value, element);
    return load(type, element);
}

void store_poison(Type real, void* part) { std::memcpy(part, &facts(real).poison, size_of(real)); }

int precision(Type type) { return facts(type).precision; }
double unit_roundoff(Type type) { return is_integer(type) ? 0 : std::ldexp(1.0, -precision(type)); }
double smallest_subnormal(Type type) { return facts(type).smallest; }
rocblas_datatype datatype(Type type) { return facts(type).datatype; }

std::string to_string(Value value) {
    return value.imag() == 0 ? fmt::format("{}", value.real()) : fmt::format("({}: {})", value.real(), value.imag());
}

}  // namespace anyblas::clients
