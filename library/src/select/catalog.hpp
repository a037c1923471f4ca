// A catalog: one ISA's logic and the code of its solutions, as a msgpack file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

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

std::string serialize(const Catalog& catalog);
// Throws Failure::bad_file. Leaves out solutions whose kernel template this build lacks.
Catalog parse_catalog(std::string_view bytes);

// zstd frames, which carry a checksum; decompress throws Failure::bad_file if it does not match.
std::string compress(std::string_view bytes);
std::string decompress(std::string_view frame);

// Throws Failure::bad_file.
std::string read_file(const std::string& path);

}  // namespace anyblas
