// A catalog: one ISA's logic and the code of its solutions, as a msgpack file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/files.hpp"
#include "runtime/packing.hpp"
#include "select/logic.hpp"

namespace anyblas {

inline constexpr int catalog_format = 1;

// The ISAs of the catalogs inside the library.
inline constexpr std::string_view amd_fallback_isa = "gfx-generic", nvidia_fallback_isa = "sm_generic",
                                  host_fallback_isa = "cpu-generic";

// Compressed images of the same kernels, to be tried in order: machine code, then PTX.
using Module = std::vector<std::string>;

struct Catalog {
    std::string isa;
    std::string kernel_abi;  // the code is usable only if this equals kernel_abi()
    Logic logic;
    std::vector<Module> modules;
};

// A hash of the kernels' argument structs in this build.
std::string_view kernel_abi();

// A file past one of these is refused. docs/reliability.md lists them.
inline constexpr size_t largest_catalog = 256 * mebibyte, largest_module = 64 * mebibyte;

// Beside a tuning file, the code of the solutions that the catalog lacks.
inline std::string side_catalog_path(const std::string& tuning) { return tuning + ".catalog"; }
inline constexpr size_t most_side_solutions = 4096;

std::string serialize(const Catalog& catalog);
// Throws Failure::bad_file. Leaves out solutions that this build cannot make.
Catalog parse_catalog(std::string_view bytes);

}  // namespace anyblas
