#include "simulator/compiler.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <memory>

#include "runtime/disk_cache.hpp"
#include "runtime/error.hpp"
#include "runtime/files.hpp"
#include "simulator/memory.hpp"

namespace anyblas::simulator {
namespace {

namespace fs = std::filesystem;

fs::path plug_in_directory() {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(plug_in_directory), &info);
    return fs::absolute(info.dli_fname).parent_path();
}

fs::path module_directory() {
    if (const auto directory = cache_directory("simulator")) return fs::absolute(*directory);
    throw Error(Failure::code_refused,
                "the simulator needs a private directory for its kernels: set ANYBLAS_CACHE_DIR");
}

}  // namespace

Compiler::Compiler(const Target& target)
    : include_directories_{plug_in_directory() / "kernels", plug_in_directory()},
      command_{ANYBLAS_CLANG,
               "-std=c++20",
               "-O1",
               "-ffp-contract=fast",
               "-fPIC",
               "-fvisibility=hidden",
               "-fno-exceptions",
               "-fno-rtti",
               "-Wno-pass-failed",
               "-shared",
               "-nostdlib",
               "-fuse-ld=lld",
               "-DANYBLAS_SIMULATOR",
               "-DANYBLAS_BACK_END=\"simulator/back_end.hpp\"",
               fmt::format("-DANYBLAS_SIM_WAVE_SIZE={}", target.wave_size),
               fmt::format("-DANYBLAS_SIM_PACKED_F16={:d}", target.packed_f16),
               fmt::format("-DANYBLAS_SIM_DOT={:d}", target.dot),
               fmt::format("-DANYBLAS_SIM_MFMA={}", target.mfma),
               fmt::format("-DANYBLAS_SIM_WMMA={}", target.wmma)} {
#ifdef __x86_64__
    // Fused multiply-adds round as a GPU's do.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) command_.emplace_back("-march=x86-64-v3");
#endif
    if (has_address_sanitizer()) {
        // The sanitizer's own frames for locals do not survive a switch of fibers.
        command_.insert(command_.end(), {"-fsanitize=address", "-fsanitize-address-use-after-return=never",
                                         "-fsanitize-address-outline-instrumentation", "-gline-tables-only"});
    }
#ifdef __has_feature
#if __has_feature(undefined_behavior_sanitizer)
    command_.insert(command_.end(), {"-fsanitize=undefined", "-fno-sanitize=function", "-fno-sanitize-recover=all"});
#endif
#endif
}

std::string Compiler::compile(const std::string& source) const {
    // Outside the cache, which must hold only whole files.
    std::string name = fs::temp_directory_path() / "anyblas-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Error(Failure::code_refused, fmt::format("the simulator cannot make {}: set TMPDIR", name));
    const fs::path work = name;
    const auto remove = [](const fs::path* directory) {
        std::error_code ignored;
        fs::remove_all(*directory, ignored);
    };
    const std::unique_ptr<const fs::path, decltype(remove)> removes(&work);

    std::ofstream(work / "kernel.cpp") << source;
    Command command = command_;
    for (const fs::path& directory : include_directories_) command.push_back("-I" + directory.string());
    command.insert(command.end(), {work / "kernel.cpp", "-o", work / "kernel.so", "-lgcc"});
    run_command(command, work / "log");
    return read_file(work / "kernel.so");
}

const Entry& Compiler::build(const KernelSpec& spec) {
    const KernelSpec* const specs[] = {&spec};
    const std::string source = kernel_source(specs);

    std::string key = ANYBLAS_CLANG_VERSION;
    for (const std::string& word : command_) key += word;
    // The hardware's back ends are named in primitives/gpu.hpp, but not compiled here.
    std::set<std::string> seen{"primitives/nvidia.hpp", "primitives/amd.hpp"};
    key += with_includes(source + "#include \"simulator/back_end.hpp\"", include_directories_, seen);

    const fs::path cache = module_directory();
    if (!read_cached(cache, key) && !write_cached(cache, key, compile(source))) {
        throw Error(Failure::code_refused,
                    fmt::format("the simulator cannot write in {}: set ANYBLAS_CACHE_DIR", cache.string()));
    }
    void* library = dlopen(cache_file(cache, key).c_str(), RTLD_NOW | RTLD_LOCAL);
    const void* entry = library != nullptr ? dlsym(library, spec.symbol.c_str()) : nullptr;
    if (entry == nullptr) throw Error(Failure::code_refused, fmt::format("cannot load {}: {}", spec.symbol, dlerror()));
    return *static_cast<const Entry*>(entry);
}

}  // namespace anyblas::simulator
