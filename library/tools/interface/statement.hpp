// A routine's statement, and the C functions that it stands for. library/interface/README.md has the format.
#pragma once

#include <string>
#include <vector>

namespace anyblas::interface {

// One C parameter after the handle.
struct Parameter {
    std::string name;
    std::string c_type;
    std::string suffix;  // "[]" after an array of pointers
    std::string array;   // the Array of Call that it belongs to, if any
    std::string field;   // the member of Call, or of that Array
    std::string access = "in";
    std::string place = "array";

    std::string member() const { return array.empty() ? field : array + "." + field; }
};

struct Function {
    std::string name, statement, routine, bench, doc, types, form, header;
    std::string netlib_name;  // "dgemm"; empty if libblas.so.3 does not have it
    std::string implemented;  // "true", "false" or a predicate
    bool is_64 = false, is_ex = false, checks_in_query = false;
    std::vector<Parameter> parameters;
    // Assignments to the members of `call` that no parameter gives.
    std::vector<std::string> completions;
};

// Throws std::runtime_error with the file, line and cause.
std::vector<Function> read_functions(const std::string& path);

}  // namespace anyblas::interface
