#include "netlib.hpp"

#include <algorithm>
#include <cctype>

#include "text.hpp"

namespace anyblas::interface {
namespace {

enum class Language { fortran, c };

const Parameter* find(const Function& function, std::string_view name) {
    const auto found = std::ranges::find(function.parameters, name, &Parameter::name);
    return found == function.parameters.end() ? nullptr : &*found;
}

// As netlib/entry.hpp names them.
std::string_view shape_of(const Function& function) {
    if (!find(function, "A") && !find(function, "AP")) return "vectors";
    if (find(function, "x")) return find(function, "uplo") ? "square" : find(function, "transA") ? "general" : "outer";
    return find(function, "side") ? "beside" : find(function, "transB") ? "product" : "rank_k";
}

std::string_view element_of(const Parameter& pointer) {
    constexpr std::pair<std::string_view, std::string_view> types[] = {
        {"float_complex", "c32"}, {"double_complex", "c64"}, {"float", "f32"}, {"double", "f64"}};
    for (const auto& [c_type, type] : types) {
        if (pointer.c_type.find(c_type) != std::string::npos) return type;
    }
    return "i32";
}

// rocBLAS's trmm writes to C, where netlib's overwrites B.
bool is_separate_output(const Parameter& p) { return p.array == "c" && p.access == "out" && p.place == "array"; }

// CBLAS takes single real inputs by value.
bool is_value_in_c(const Parameter& p) {
    if (p.field != "data") return true;
    return p.access == "in" && p.place != "array" && p.name != "param" && element_of(p).starts_with('f');
}

// The entry points of one function. All of them reach `body_`, which takes values and typed pointers.
class Writer {
public:
    Writer(const Function& function, size_t index)
        : function_(function), name_(function.netlib_name), index_(index), result_(find(function, "result")) {}

    std::string body(Pool& fillers) const {
        std::string fortran_name = name_;
        for (char& letter : fortran_name) letter = static_cast<char>(std::toupper(letter));
        const std::string parameters = for_parameters(function_, [](const Parameter& p) {
            return fmt::format(", {} {}", p.field == "data" ? fmt::format("{}*", element_of(p)) : "int", p.name);
        });
        const std::string names = for_parameters(function_, [](const Parameter& p) { return ", " + p.name; });
        const std::string filler = fmt::format(
            "[[gnu::noinline]] void @(const Entry& entry, Caller caller{}) {{\n    Call call;\n{}"
            "    run(entry, caller, call);\n}}\n",
            untyped_parameters(function_), call_assignments(function_));
        return fmt::format(
            "inline void run_{0}(Caller caller{1}) {{\n{2}"
            "    static constexpr Entry entry{{\"{3:<6}\", \"cblas_{0}\", function_table[{4}], api::{5}, Shape::{6}, "
            "{7}}};\n"
            "    {8}(entry, caller{9});\n}}\n",
            name_, parameters, shortcut(names), fortran_name, index_, function_.routine, shape_of(function_),
            function_.routine.starts_with('h') || function_.routine == "gerc", fillers.name_of(filler), names);
    }

    std::string entry_points() const {
        if (!result_) return storing(Language::fortran, name_ + "_") + storing(Language::c, "cblas_" + name_);
        const std::string_view type = element_of(*result_);
        return returning(Language::fortran, name_ + "_", type, "result") + storing(Language::fortran, name_ + "sub_") +
               (type == "i32"           ? returning(Language::c, "cblas_" + name_, "u64", "max(result - 1, 0)")
                : type.starts_with('c') ? storing(Language::c, "cblas_" + name_ + "_sub")
                                        : returning(Language::c, "cblas_" + name_, type, "result"));
    }

private:
    bool has_layout() const { return shape_of(function_) != "vectors"; }

    // Calls on a few elements have loops of their own.
    std::string shortcut(const std::string& names) const {
        constexpr std::string_view on_small_matrices[] = {"gemv", "ger", "gerc", "gemm", "syrk", "trsm"};
        if (std::ranges::count(on_small_matrices, function_.routine) > 0) {
            return fmt::format("    if (small_matrix::{}(caller{})) return;\n", function_.routine, names);
        }
        if (has_layout() || !find(function_, "n") || find(function_, "param")) return "";
        return fmt::format("    if (short_vector::{}({})) return;\n", function_.routine, names.substr(2));
    }

    std::string storing(Language language, const std::string& symbol) const {
        return fmt::format("ROCBLAS_EXPORT void {}({}) {{\n    {};\n}}\n", symbol, parameters(language, true),
                           call(language, "result"));
    }

    std::string returning(Language language, const std::string& symbol, std::string_view type,
                          std::string_view value) const {
        return fmt::format("ROCBLAS_EXPORT {} {}({}) {{\n    {} result{{}};\n    {};\n    return {};\n}}\n", type,
                           symbol, parameters(language, false), element_of(*result_), call(language, "&result"), value);
    }

    // Fortran's hidden lengths of strings come last, and are not needed.
    std::string parameters(Language language, bool with_result) const {
        const std::string list = for_parameters(function_, [&](const Parameter& p) -> std::string {
            if (is_separate_output(p) || (&p == result_ && !with_result)) return "";
            const bool is_value = language == Language::c && is_value_in_c(p);
            const std::string_view type = p.field == "data"                               ? element_of(p)
                                          : language == Language::fortran && is_letter(p) ? "char"
                                                                                          : "int";
            return fmt::format(", {}{} {}", type, is_value ? "" : "*", p.name);
        });
        return language == Language::c && has_layout() ? "int layout" + list : list.substr(2);
    }

    std::string call(Language language, std::string_view result) const {
        const std::string arguments = for_parameters(function_, [&](const Parameter& p) -> std::string {
            if (&p == result_) return fmt::format(", {}", result);
            const std::string name = !is_separate_output(p) ? p.name : p.field == "data" ? "B" : "ldb";
            if (language == Language::c) return (p.field == "data" && is_value_in_c(p) ? ", &" : ", ") + name;
            if (is_letter(p)) return fmt::format(", {}_of_letter(*{})", p.c_type.substr(p.c_type.find('_') + 1), name);
            return (p.field == "data" ? ", " : ", *") + name;
        });
        return fmt::format("run_{}({}{})", name_,
                           language == Language::fortran ? "Caller::fortran"
                           : has_layout()                ? "caller_with(layout)"
                                                         : "Caller::column_major",
                           arguments);
    }

    static bool is_letter(const Parameter& p) { return p.field != "data" && p.c_type != "rocblas_int"; }

    const Function& function_;
    std::string name_;
    size_t index_;
    const Parameter* result_;
};

}  // namespace

std::string netlib_entry_points(const Functions& functions) {
    Pool fillers("enter");
    std::string bodies, entries;
    for (size_t index = 0; index < functions.size(); ++index) {
        if (functions[index].netlib_name.empty()) continue;
        const Writer writer(functions[index], index);
        bodies += writer.body(fillers);
        entries += writer.entry_points();
    }
    return fmt::format(R"(#include <rocblas/internal/rocblas-export.h>

#include "api/routines.hpp"
#include "netlib/entry.hpp"
#include "netlib/short_vector.hpp"
#include "netlib/small_matrix.hpp"

// Complex<R> is returned in the registers of Fortran's COMPLEX.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif

namespace anyblas {{
extern const Function function_table[{}];
namespace netlib {{
namespace {{
{}{}}}

extern "C" {{
{}}}
}}
}}
)",
                       functions.size(), fillers.text(), bodies, entries);
}

}  // namespace anyblas::interface
