#include "runtime/kernel_spec.hpp"

#include <fmt/core.h>

#include <array>

#include "runtime/error.hpp"

namespace anyblas {
namespace {

// Both in the order of Type.
constexpr std::string_view type_letters = "hbsdczqil";
constexpr std::array<std::string_view, type_letters.size()> type_names = {"f16", "bf16", "f32", "f64", "c32",
                                                                          "c64", "i8",   "i32", "i64"};

char letter_of(Type type) { return type == Type::none ? '-' : type_letters[static_cast<size_t>(type)]; }
std::string_view name_of(Type type) { return type_names.at(static_cast<size_t>(type)); }

constexpr std::string_view device_code_begin = R"(#if defined(__HIP__) || defined(__CUDA__)
#pragma clang force_cuda_host_device begin
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#endif
)";
constexpr std::string_view device_code_end = R"(#if defined(__HIP__) || defined(__CUDA__)
#pragma clang attribute pop
#pragma clang force_cuda_host_device end
#endif
)";

}  // namespace

std::string to_string(Types types) {
    return {letter_of(types.input), letter_of(types.output), letter_of(types.compute)};
}

std::optional<Types> parse_types(std::string_view letters) {
    if (letters.size() != 3 || letters.find_first_not_of(type_letters) != std::string_view::npos) return std::nullopt;
    const auto type_at = [&](size_t i) { return static_cast<Type>(type_letters.find(letters[i])); };
    return Types{type_at(0), type_at(1), type_at(2)};
}

int KernelSpec::parameter(std::string_view name) const {
    for (const Parameter& given : parameters) {
        if (given.name == name) return given.value;
    }
    throw Error(Failure::internal, fmt::format("{} has no parameter {}", symbol, name));
}

std::string kernel_source(std::span<const KernelSpec* const> kernels) {
    std::string text(device_code_begin);
    for (const KernelSpec* kernel : kernels) text += fmt::format("#include \"{}\"\n", kernel->header);
    text += device_code_end;
    for (const KernelSpec* kernel : kernels) {
        text += fmt::format(
            "struct {}_config {{\n"
            "    using Input = anyblas::{};\n    using Output = anyblas::{};\n    using Compute = anyblas::{};\n"
            "    static constexpr int layout = {};\n",
            kernel->symbol, name_of(kernel->types.input), name_of(kernel->types.output), name_of(kernel->types.compute),
            kernel->layout);
        for (const auto& [name, value] : kernel->parameters) {
            text += fmt::format("    static constexpr int {} = {};\n", name, value);
        }
        text += fmt::format("}};\nANYBLAS_KERNEL({0}, anyblas::gpu::{1}, {0}_config)\n", kernel->symbol,
                            kernel->template_name);
    }
    return text;
}

}  // namespace anyblas
