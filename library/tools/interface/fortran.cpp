// The headers are the source, rather than the statements, because they also hold the handwritten functions.
#include "fortran.hpp"

#include <stdexcept>

#include "text.hpp"

namespace anyblas::interface {
namespace {

using Text = std::string_view;

Text trimmed(Text text) {
    const size_t first = text.find_first_not_of(" \n");
    return first == Text::npos ? Text() : text.substr(first, text.find_last_not_of(" \n") + 1 - first);
}

// What stands between each `open` and the next `close`.
std::vector<Text> all_between(Text text, Text open, Text close) {
    std::vector<Text> found;
    for (size_t at = text.find(open); at != Text::npos; at = text.find(open, at)) {
        at += open.size();
        found.push_back(text.substr(at, text.find(close, at) - at));
    }
    return found;
}

// The items of the list that follows `open`.
std::vector<Text> items_after(Text text, char open, char separator) {
    std::vector<Text> items;
    for (size_t at = text.find(open); at != Text::npos;) {
        const size_t first = at + 1;
        at = text.find(separator, first);
        if (const Text item = trimmed(text.substr(first, at - first)); !item.empty()) items.push_back(item);
    }
    return items;
}

std::string without_comments(Text text) {
    std::string code;
    for (size_t at = text.find("/*"); at != Text::npos; at = text.find("/*")) {
        code += text.substr(0, at);
        text.remove_prefix(text.find("*/", at) + 2);
    }
    return code += text;
}

// "const float* const A[]" or "char id[32]"
struct Declaration {
    Text type, name, extent;

    explicit Declaration(Text text) {
        const size_t bracket = std::min(text.find('['), text.size()), space = text.rfind(' ', bracket);
        type = trimmed(text.substr(0, space));
        name = text.substr(space + 1, bracket - space - 1);
        extent = text.substr(bracket);
    }
};

Text fortran_type(Text type) {
    static const std::map<Text, Text> types = {
        {"rocblas_handle", "type(c_ptr)"},
        {"hipStream_t", "type(c_ptr)"},
        {"hipEvent_t", "type(c_ptr)"},
        {"int64_t", "integer(c_int64_t)"},
        {"rocblas_stride", "integer(c_int64_t)"},
        {"size_t", "integer(c_size_t)"},
        {"bool", "logical(c_bool)"},
        {"int", "integer(c_int)"},
        {"int32_t", "integer(c_int)"},
        {"uint32_t", "integer(c_int)"},
    };
    if (type.find('*') != Text::npos) return "type(c_ptr)";
    if (const auto known = types.find(type); known != types.end()) return known->second;
    if (type.starts_with("rocblas_") || type.starts_with("anyblas_"))
        return "integer(c_int)";  // rocblas_int and the enums
    throw std::runtime_error(fmt::format("the C type '{}' has no Fortran form", type));
}

// Continues a statement that is too long for a line.
std::string statement(const std::string& line) {
    std::string text = wrapped(line, ", ", "        ");
    for (size_t at = text.find(",\n"); at != std::string::npos; at = text.find(",\n", at)) text.insert(at + 1, " &");
    return text;
}

std::string enumeration(Text definition) {
    std::string text = "  enum, bind(c)\n";
    for (const Text constant : items_after(definition, '{', ','))
        text += fmt::format("    enumerator :: {}\n", constant);
    return text + "  end enum\n";
}

std::string struct_of_text(Text definition) {
    const std::string name = fmt::format("anyblas_{}", definition.substr(0, definition.find(' ')));
    std::string text = fmt::format("  type, bind(c) :: {}\n", name);
    for (const Text member : items_after(definition, '{', ';')) {
        const Declaration field(member);
        if (field.type != "char") throw std::runtime_error(fmt::format("'{}' has no Fortran form", member));
        text += fmt::format("    character(kind=c_char) :: {}({})\n", field.name,
                            field.extent.substr(1, field.extent.size() - 2));
    }
    return text + "  end type\n";
}

std::string procedure(Text prototype) {
    if (prototype.ends_with("...")) return "";  // Fortran cannot call a variadic function
    const Declaration function(prototype.substr(0, prototype.find('(')));
    const bool has_result = function.type != "void";
    std::string names, declarations;
    if (has_result) declarations = fmt::format("      {} :: {}\n", fortran_type(function.type), function.name);
    for (const Text item : items_after(prototype, '(', ',')) {
        if (item == "void") continue;
        const Declaration parameter(item);
        names += fmt::format("{}{}", names.empty() ? "" : ", ", parameter.name);
        declarations += fmt::format("      {}, value :: {}\n", fortran_type(parameter.type), parameter.name);
    }
    const Text kind = has_result ? "function" : "subroutine";
    return statement(fmt::format("    {} {}({}) &", kind, function.name, names)) +
           fmt::format(
               "        bind(c, name='{}')\n      use, intrinsic :: iso_c_binding\n      implicit none\n{}    end {}\n",
               function.name, declarations, kind);
}

}  // namespace

std::string fortran_module(const std::string& name, const std::string& used, const std::string& header) {
    const std::string code = without_comments(header);
    std::string text = fmt::format("\nmodule {}\n  use, intrinsic :: iso_c_binding\n{}  implicit none\n", name,
                                   used.empty() ? "" : "  use " + used + "\n");
    for (const Text definition : all_between(code, "typedef enum ", "}")) text += enumeration(definition);
    for (const Text definition : all_between(code, "typedef struct anyblas_", "}")) text += struct_of_text(definition);
    std::string procedures;
    for (const Text prototype : all_between(code, "ROCBLAS_EXPORT ", ");")) procedures += procedure(prototype);
    if (!procedures.empty()) text += "  interface\n" + procedures + "  end interface\n";
    return text + "end module\n";
}

}  // namespace anyblas::interface
