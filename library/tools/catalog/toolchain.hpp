// Compiles GPU kernels with clang, and reads back what the compiler says of them.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "select/solution.hpp"

namespace anyblas {

struct CompiledModule {
    std::vector<std::string> images;   // in the order to try them
    std::vector<Resources> resources;  // of each kernel
};

struct Toolchain {
    std::string isa;
    std::string clang;
    std::string ptxas;  // optional
    bool has_hopper_features = true;
    std::filesystem::path kernel_directory;
    // Holds each module's source and products under a hash of all its inputs, so nothing is compiled twice.
    std::filesystem::path cache_directory;

    // Throws with the compiler's messages.
    CompiledModule compile(std::span<const KernelSpec* const> kernels) const;
};

}  // namespace anyblas
