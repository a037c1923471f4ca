#include "toolchain.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "amd_metadata.hpp"
#include "runtime/compiling.hpp"
#include "runtime/device.hpp"
#include "select/catalog.hpp"

namespace anyblas {
namespace {

namespace fs = std::filesystem;

// The first number after each of the markers in turn; 0 if one is missing.
int number_after(const std::string& text, std::initializer_list<std::string> markers) {
    size_t at = 0;
    for (const std::string& marker : markers) {
        at = text.find(marker, at);
        if (at == std::string::npos) return 0;
        at += marker.size();
    }
    return static_cast<int>(std::strtol(text.c_str() + at, nullptr, 10));
}

Command amd_flags(const std::string& isa) {
    // ROCm before 6.2 refuses newer code objects, and gfx803 flushes subnormal numbers unless told not to.
    return {"-x",        "hip",       "--offload-arch=" + isa,   "--no-gpu-bundle-output",
            "-nogpulib", "-nogpuinc", "-mcode-object-version=4", "-fno-gpu-flush-denormals-to-zero"};
}

struct NvidiaTarget {
    std::string virtual_isa, ptx_version;
    std::string machine_isa;  // empty for PTX alone
};

NvidiaTarget nvidia_target(const std::string& isa, bool has_hopper_features) {
    if (isa == "sm_90" && has_hopper_features) return {"sm_90a", "83", "sm_90a"};
    const int number = number_after(isa, {"sm_"});
    if (number >= 90) return {"sm_90", "78", isa};
    // ptxas 13 starts at sm_75. Older GPUs, and the fallback, leave the PTX to their driver.
    return number >= 75 ? NvidiaTarget{"sm_75", "63", isa} : NvidiaTarget{"sm_52", "63", ""};
}

Command nvidia_flags(const NvidiaTarget& target) {
    return {"-x",
            "cuda",
            "--cuda-gpu-arch=" + target.virtual_isa,
            "--cuda-feature=+ptx" + target.ptx_version,
            "-nocudainc",
            "-nocudalib",
            "-Wno-unknown-cuda-version",
            "-fcuda-short-ptr",
            "-S"};
}

}  // namespace

CompiledModule Toolchain::compile(std::span<const KernelSpec* const> kernels) const {
    const bool nvidia = is_nvidia_isa(isa);
    const NvidiaTarget target = nvidia_target(isa, has_hopper_features);
    const bool assembles = nvidia && !ptxas.empty() && !target.machine_isa.empty();
    Command command = nvidia ? nvidia_flags(target) : amd_flags(isa);
    command.insert(command.begin(), {clang, "--cuda-device-only", "-std=c++20", "-O3", "-Wall", "-Wno-pass-failed"});

    const std::string source = kernel_source(kernels);
    std::set<std::string> headers;
    std::string inputs = with_includes(source, {&kernel_directory, 1}, headers) + (assembles ? ptxas : "");
    for (const std::string& word : command) inputs += word;
    const fs::path done =
        cache_directory / isa / fmt::format("{}-{:016x}", kernels.front()->symbol, std::hash<std::string>()(inputs));

    if (!fs::exists(done)) {
        const fs::path work = fmt::format("{}.{}", done.string(), getpid());
        fs::create_directories(work);
        std::ofstream(work / "source.cpp") << source;
        command.insert(command.end(), {"-I", kernel_directory, work / "source.cpp", "-o", work / "code"});
        run_command(command, work / "clang.log");
        fmt::print(stderr, "{}", read_file(work / "clang.log"));
        if (assembles) {
            run_command({ptxas, "-v", "-arch=" + target.machine_isa, work / "code", "-o", work / "cubin"},
                        work / "ptxas.log");
        }
        // Another build that shares the cache may have got there first, with the same files.
        std::error_code lost_race;
        fs::rename(work, done, lost_race);
        fs::remove_all(work);
    }

    CompiledModule module;
    const std::string code = read_file(done / "code");
    const std::string report = assembles ? read_file(done / "ptxas.log") : "";
    // ptxas can give up overlapping Hopper's matrix instructions, which halves a kernel's speed.
    if (const size_t at = report.find("Potential Performance Loss"); at != std::string::npos)
        fmt::print(stderr, "warning: {}\n", report.substr(at, report.find('\n', at) - at));
    if (assembles) module.images.push_back(read_file(done / "cubin"));
    module.images.push_back(nvidia ? code + '\0' : code);
    for (const KernelSpec* kernel : kernels) {
        if (!nvidia) {
            module.resources.push_back(read_amd_resources(code, kernel->symbol));
            continue;
        }
        const std::string properties = fmt::format("Function properties for {}\n", kernel->symbol);
        module.resources.push_back({.registers = number_after(report, {properties, "Used"}),
                                    .shared_bytes = number_after(code, {kernel->symbol + "_shared_bytes ="}),
                                    .stack_bytes = number_after(report, {properties})});
    }
    return module;
}

}  // namespace anyblas
