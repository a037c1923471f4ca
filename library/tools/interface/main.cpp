// Writes everything that follows from the statements of the routines:
//     anyblas-interface OUTPUT_DIRECTORY INCLUDE_DIRECTORY FILE.yaml...
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "fortran.hpp"
#include "netlib.hpp"
#include "text.hpp"

namespace anyblas::interface {
namespace {

std::string prototype(const Function& function) {
    return fmt::format("rocblas_status {}(rocblas_handle handle{})", function.name,
                       for_parameters(function, [](const Parameter& parameter) {
                           return fmt::format(", {} {}{}", parameter.c_type, parameter.name, parameter.suffix);
                       }));
}

std::string header(const Functions& functions, const std::string& group, const std::string& guard) {
    std::string declarations;
    for (const Function& function : functions) {
        if (function.header != group) continue;
        declarations += "\n" + wrapped(fmt::format("/** {} */", function.doc), " ", "    ");
        declarations += wrapped(fmt::format("ROCBLAS_EXPORT {};", prototype(function)), ", ", "    ");
    }
    return fmt::format(
        R"(/* Matrices are column-major. Arrays are in device memory; scalars and results are where the pointer mode says. */
#ifndef {0}
#define {0}

#include <rocblas/internal/rocblas-export.h>
#include <rocblas/internal/rocblas-types.h>

#ifdef __cplusplus
extern "C" {{
#endif
{1}
#ifdef __cplusplus
}}
#endif

#endif
)",
        guard, declarations);
}

std::string routines_header(const Functions& functions) {
    std::set<std::string> lines;
    for (const Function& function : functions) {
        if (function.implemented == "false") continue;
        lines.insert(fmt::format("rocblas_status {}(Handle& handle, const Call& call);\n", function.routine));
        if (function.implemented != "true")
            lines.insert(fmt::format("bool {}(const Call& call);\n", function.implemented));
    }
    std::string text =
        "#pragma once\n\n#include \"api/call.hpp\"\n#include \"api/handle.hpp\"\n\nnamespace anyblas::api {\n";
    for (const std::string& line : lines) text += line;
    return text + "}\n";
}

std::string function_table(const Functions& functions) {
    Pool arguments("arguments"), completions("complete");
    std::string rows;
    for (const Function& f : functions) {
        const std::string list = for_parameters(f, [](const Parameter& p) {
            return fmt::format("    {{\"{}\", Field::{}, {}, Access::{}, Place::{}}},\n", p.name, p.field,
                               p.array.empty() ? "nullptr" : "&Call::" + p.array, p.access, p.place);
        });
        std::string types;
        for (const std::string& line : f.completions) types += "    " + line + "\n";
        rows += fmt::format("    {{\"{}\", \"{}\", \"{}\", \"{}\", \"{}\", Form::{}, {}, {}, {}, {}, {}}},\n", f.name,
                            f.statement, f.routine, f.bench, f.types, f.form, f.is_64, f.is_ex, f.checks_in_query,
                            arguments.name_of(fmt::format("constexpr Argument @[] = {{\n{}}};\n", list)),
                            completions.name_of(fmt::format("void @([[maybe_unused]] Call& call) {{\n{}}}\n", types)));
    }
    return fmt::format(R"(#include "api/functions.hpp"

namespace anyblas {{
namespace {{
{}{}}}

extern constinit const Function function_table[] = {{
{}}};

std::span<const Function> all_functions() {{ return function_table; }}
}}
)",
                       arguments.text(), completions.text(), rows);
}

// The functions of one statement and form share the code that fills the Call, so an entry point only passes on.
std::string filler(const Function& function) {
    std::string body = call_assignments(function);
    if (function.implemented != "true") {
        body += fmt::format("    if (!api::{}(call)) return rocblas_status_not_implemented;\n", function.implemented);
    }
    return fmt::format(
        "[[gnu::noinline]] rocblas_status @(rocblas_handle handle{}, int index) {{\n    Call call;\n{}"
        "    return dispatch(handle, function_table[index], api::{}, call);\n}}\n",
        untyped_parameters(function), body, function.routine);
}

std::string entry_points(const Functions& functions) {
    Pool fillers("enter");
    std::string entries;
    for (size_t index = 0; const Function& function : functions) {
        const std::string names = for_parameters(function, [](const Parameter& p) { return ", " + p.name; });
        entries += fmt::format("{} {{\n    return {};\n}}\n", prototype(function),
                               function.implemented == "false"
                                   ? "rocblas_status_not_implemented"
                                   : fmt::format("{}(handle{}, {})", fillers.name_of(filler(function)), names, index));
        ++index;
    }
    return fmt::format(R"(#include <rocblas/internal/rocblas-beta.h>
#include <rocblas/internal/rocblas-functions.h>

#include "api/dispatch.hpp"
#include "api/routines.hpp"

#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace anyblas {{
extern const Function function_table[];
namespace {{
{}}}
}}

using namespace anyblas;

{})",
                       fillers.text(), entries);
}

std::string thunks(const Functions& functions) {
    std::string definitions, rows;
    for (const Function& function : functions) {
        const std::string arguments = for_parameters(function, [](const Parameter& p) {
            return fmt::format(", static_cast<{}{}>(call.{})", p.c_type, p.suffix.empty() ? "" : "*", p.member());
        });
        definitions += fmt::format(
            "rocblas_status call_{0}(rocblas_handle handle, const Call& call) {{\n    return {0}(handle{1});\n}}\n",
            function.name, arguments);
        rows += fmt::format("    call_{},\n", function.name);
    }
    return fmt::format(R"(#define ROCBLAS_BETA_FEATURES_API
#include <rocblas/rocblas.h>

#include "api/functions.hpp"

namespace anyblas {{
namespace {{
{}constexpr Thunk thunks[] = {{
{}}};
}}

Thunk thunk_of(const Function& function) {{ return thunks[&function - all_functions().data()]; }}
}}
)",
                       definitions, rows);
}

std::string read(const std::filesystem::path& path) {
    std::ostringstream text;
    if (!(text << std::ifstream(path).rdbuf())) throw std::runtime_error("cannot read " + path.string());
    return text.str();
}

// An unchanged file keeps its time, so that what includes it is not rebuilt.
void write(const std::filesystem::path& path, const std::string& body) {
    const std::string origin = "Generated from the statements in anyBLAS's library/interface.";
    const std::string text = (path.extension() == ".f90" ? "! " + origin + "\n" : "/* " + origin + " */\n") + body;
    if (std::filesystem::exists(path) && read(path) == text) return;
    std::filesystem::create_directories(path.parent_path());
    if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

void write_all(const std::filesystem::path& directory, const std::filesystem::path& headers,
               const Functions& functions) {
    write(directory / "include/rocblas/internal/rocblas-functions.h",
          header(functions, "functions", "ROCBLAS_FUNCTIONS_H"));
    write(directory / "include/rocblas/internal/rocblas-beta.h", header(functions, "beta", "ROCBLAS_BETA_H"));
    write(directory / "api/routines.hpp", routines_header(functions));
    write(directory / "functions.cpp", function_table(functions));
    write(directory / "entry_points.cpp", entry_points(functions));
    write(directory / "thunks.cpp", thunks(functions));
    write(directory / "netlib_entry_points.cpp", netlib_entry_points(functions));

    const std::filesystem::path written = headers / "rocblas/internal", made = directory / "include/rocblas/internal";
    write(directory / "include/rocblas/rocblas_module.f90",
          fortran_module("rocblas_enums", "", read(written / "rocblas-types.h")) +
              fortran_module("rocblas", "rocblas_enums",
                             read(written / "rocblas-auxiliary.h") + read(made / "rocblas-functions.h") +
                                 read(made / "rocblas-beta.h")));
    write(directory / "include/anyblas/anyblas_module.f90",
          fortran_module("anyblas", "rocblas", read(headers / "anyblas/anyblas.h")));
}

}  // namespace
}  // namespace anyblas::interface

int main(int argc, char** argv) try {
    using namespace anyblas::interface;
    if (argc < 4) throw std::runtime_error("usage: anyblas-interface OUTPUT_DIRECTORY INCLUDE_DIRECTORY FILE.yaml...");
    Functions functions;
    for (int i = 3; i < argc; ++i) std::ranges::move(read_functions(argv[i]), std::back_inserter(functions));
    write_all(argv[1], argv[2], functions);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 1;
}
