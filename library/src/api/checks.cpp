#include "api/checks.hpp"

#include <algorithm>
#include <cmath>

namespace anyblas::api {
namespace {

// Counted in floating point, which cannot overflow. Half of what 64 bits hold leaves room to round sizes up to tiles.
constexpr double most_countable = 0x1p62;

}  // namespace

bool has_countable_bytes(const Call& call, const Array& array, double length, double lines) {
    if (length <= 0 || lines <= 0 || call.batch <= 0) return true;
    const double entries = call.batch, step = array.ld, stride = array.stride;
    const double span = length + (lines - 1) * std::abs(step) + (entries - 1) * std::abs(stride);
    return std::max(span, length * lines * entries) * size_of(element_type(array.type)) < most_countable;
}

bool has_countable_work(const Call& call, i64 m, i64 n, i64 k) { return 1.0 * m * n * k * call.batch < most_countable; }

bool are_types_among(int first, int second, int third, std::string_view allowed) {
    const std::string letters = to_string(Types{element_type(first), element_type(second), element_type(third)});
    for (size_t at = 0; at < allowed.size(); at += 4) {
        if (allowed[at] == letters[0] && allowed[at + 1] == letters[1] && allowed[at + 2] == letters[2]) return true;
    }
    return false;
}

bool has_classic_compute_type(const Call& call) {
    const Type real = real_type(element_type(call.compute_type));
    return real == Type::f32 || real == Type::f64;
}

Scalar fetched(Context& context, const Scalar& scalar) {
    Device& device = context.device();
    if (!scalar.address || scalar.stride != 0 || scalar.type == Type::none || context.is_dry() ||
        device.capture_id(context.stream) != 0) {
        return scalar;
    }
    c64 bytes{};
    const size_t size = size_of(scalar.type);
    device.copy({&bytes, size, scalar.address, size, size}, context.stream);
    device.synchronize(context.stream);
    return {.value = read_value(&bytes, scalar.type), .type = scalar.type};
}

Scalars check_pointers(Handle& handle, const Call& call, const Update& update) {
    if ((update.has_terms && !call.alpha.data) || (!update.fixed_beta && !call.beta.data)) {
        return {rocblas_status_invalid_pointer};
    }
    Scalars scalars{std::nullopt, update.has_terms ? scalar_of(handle, call, call.alpha) : Scalar::of(0),
                    update.fixed_beta ? Scalar::of(*update.fixed_beta) : scalar_of(handle, call, call.beta)};
    auto& [early, alpha, beta] = scalars;

    const bool lacks_input = std::ranges::any_of(update.inputs, [](const Array* input) { return !input->data; });
    const bool lacks_addend = update.addend && !update.addend->data;
    const bool lacks_output = !update.output.data;
    if (lacks_input || lacks_output) alpha = fetched(handle.context, alpha);
    if (lacks_addend || lacks_output) beta = fetched(handle.context, beta);

    if (!update.addend && alpha.is_known(0) && beta.is_known(1)) {
        early = rocblas_status_success;
    } else if (lacks_output || (lacks_input && !alpha.is_known(0)) || (lacks_addend && !beta.is_known(0))) {
        early = rocblas_status_invalid_pointer;
    }
    return scalars;
}

}  // namespace anyblas::api
