#include "api/views.hpp"

#include <cstring>

namespace anyblas::api {
namespace {

template <class T>
c64 read_as(const void* address) {
    T value;
    std::memcpy(&value, address, sizeof(T));
    return convert<c64>(value);
}

}  // namespace

c64 read_value(const void* address, Type type) {
    switch (type) {
        case Type::f16: return read_as<f16>(address);
        case Type::bf16: return read_as<bf16>(address);
        case Type::f32: return read_as<f32>(address);
        case Type::f64: return read_as<f64>(address);
        case Type::c32: return read_as<c32>(address);
        case Type::c64: return read_as<c64>(address);
        case Type::i8: return read_as<i8>(address);
        case Type::i32: return read_as<i32>(address);
        default: return read_as<i64>(address);
    }
}

Scalar scalar_of(const Handle& handle, const Call& call, const Array& array) {
    const Type type = element_type(array.type);
    if (handle.has_host_scalars() && type != Type::none) return {.value = read_value(array.data, type), .type = type};
    const i64 stride = &array == &call.alpha ? handle.alpha_stride : &array == &call.beta ? handle.beta_stride : 0;
    return {.address = array.data, .stride = call.batch > 1 ? stride : 0, .type = type};
}

}  // namespace anyblas::api
