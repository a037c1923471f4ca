// Names one instance of a kernel template, and writes the source text that instantiates it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "args/element.hpp"

namespace anyblas {

// Written as three letters, such as "hhs": h f16, b bf16, s f32, d f64, c and z their complex forms, q i8, i i32, l
// i64.
struct Types {
    Type input = Type::none, output = Type::none, compute = Type::none;

    static constexpr Types all(Type type) { return {type, type, type}; }
    bool operator==(const Types&) const = default;
};
std::string to_string(Types types);
std::optional<Types> parse_types(std::string_view letters);

inline constexpr int any_layout = -1;

struct Parameter {
    std::string name;
    int value = 0;

    bool operator==(const Parameter&) const = default;
};

struct KernelSpec {
    std::string symbol;         // the entry point; spells out everything below, so it is unique
    std::string header;         // under library/kernels; empty for a host kernel
    std::string template_name;  // the class template in anyblas::gpu, or the name in the host's kernel table
    Types types;
    int layout = any_layout;  // an index into the operation's layouts
    std::vector<Parameter> parameters;

    // Throws if the template has no such parameter.
    int parameter(std::string_view name) const;
};

// One translation unit with an entry point for each kernel. Each gets a Config holding Input, Output, Compute,
// `layout` and its parameters as constants. The same text serves clang, hipRTC and the simulator.
std::string kernel_source(std::span<const KernelSpec* const> kernels);

}  // namespace anyblas
