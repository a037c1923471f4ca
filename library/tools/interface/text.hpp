// What the writers of generated code share.
#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>

#include "statement.hpp"

namespace anyblas::interface {

using Functions = std::vector<Function>;

inline constexpr size_t line_width = 120;

// Definitions that many functions share, each written once under a numbered name.
class Pool {
public:
    explicit Pool(std::string prefix) : prefix_(std::move(prefix)) {}

    // `definition` has an @ where its name goes.
    const std::string& name_of(const std::string& definition) {
        const auto [entry, is_new] = names_.emplace(definition, fmt::format("{}_{}", prefix_, names_.size()));
        if (is_new) text_ += std::string(definition).replace(definition.find('@'), 1, entry->second);
        return entry->second;
    }
    const std::string& text() const { return text_; }

private:
    std::string prefix_, text_;
    std::map<std::string, std::string> names_;
};

template <class Describe>
std::string for_parameters(const Function& function, Describe describe) {
    std::string text;
    for (const Parameter& parameter : function.parameters) text += describe(parameter);
    return text;
}

// Breaks a line after `separator`, so that it fits the page.
inline std::string wrapped(std::string line, std::string_view separator, std::string_view indent) {
    std::string text;
    while (line.size() > line_width) {
        const size_t end = line.rfind(separator, line_width - separator.size()) + separator.size();
        text += line.substr(0, end - 1) + "\n";
        line = std::string(indent) + line.substr(end);
    }
    return text + line + "\n";
}

// ", i64 n, const void* x": the same for every type and integer width.
inline std::string untyped_parameters(const Function& function) {
    return for_parameters(function, [](const Parameter& p) {
        return fmt::format(", {} {}", p.field == "data" ? "const void*" : "i64", p.name);
    });
}

// Stores those parameters in `call`.
inline std::string call_assignments(const Function& function) {
    return for_parameters(function, [](const Parameter& p) {
        return fmt::format(
            fmt::runtime(p.field == "data" ? "    call.{} = const_cast<void*>({});\n" : "    call.{} = {};\n"),
            p.member(), p.name);
    });
}

}  // namespace anyblas::interface
