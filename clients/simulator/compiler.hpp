// Compiles GPU kernels for the CPU when they are first needed, and keeps the modules on disk.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/compiling.hpp"
#include "runtime/kernel_spec.hpp"
#include "simulator/module.hpp"
#include "simulator/targets.hpp"

namespace anyblas::simulator {

class Compiler {
public:
    explicit Compiler(const Target& target);

    // The module stays loaded for the rest of the process.
    const Entry& build(const KernelSpec& spec);

private:
    std::string compile(const std::string& source) const;

    std::vector<std::filesystem::path> include_directories_;
    Command command_;
};

}  // namespace anyblas::simulator
