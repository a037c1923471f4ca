// Compiles GPU kernels for the CPU when they are first needed, and keeps the modules on disk.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "runtime/kernel_spec.hpp"
#include "simulator/module.hpp"
#include "simulator/targets.hpp"

namespace anyblas::simulator {

class Compiler {
public:
    explicit Compiler(const Target& target);

    // The module stays loaded for the rest of the process. Throws Failure::code_refused.
    const Entry& build(const KernelSpec& spec);

private:
    // Appends the text of each header that `source` includes, directly or not.
    void append_headers(const std::string& source, std::set<std::string>& seen, std::string& text) const;
    void compile(const std::string& source, const std::filesystem::path& module) const;

    std::vector<std::filesystem::path> include_directories_;
    std::vector<std::string> command_;
};

}  // namespace anyblas::simulator
