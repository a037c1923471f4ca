#include "simulator/compiler.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "runtime/error.hpp"
#include "simulator/memory.hpp"

namespace anyblas::simulator {
namespace {

namespace fs = std::filesystem;

fs::path plug_in_directory() {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(plug_in_directory), &info);
    return fs::absolute(info.dli_fname).parent_path();
}

fs::path cache_directory() {
    if (const char* path = std::getenv("ANYBLAS_CACHE_DIR")) return path;
    if (const char* path = std::getenv("XDG_CACHE_HOME")) return fs::path(path) / "anyblas";
    if (const char* path = std::getenv("HOME")) return fs::path(path) / ".cache/anyblas";
    throw Error(Failure::code_refused, "the simulator needs a directory for its kernels: set ANYBLAS_CACHE_DIR");
}

std::string read_text(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

// The program's messages go to our stderr.
bool succeeds(std::vector<std::string> command) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
        throw Error(Failure::code_refused, fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
    }
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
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
}

void Compiler::append_headers(const std::string& source, std::set<std::string>& seen, std::string& text) const {
    constexpr std::string_view directive = "#include \"";
    for (size_t at = source.find(directive); at != std::string::npos; at = source.find(directive, at)) {
        at += directive.size();
        const std::string name = source.substr(at, source.find('"', at) - at);
        // The hardware's back ends are named in primitives/gpu.hpp, but not compiled here.
        if (name == "primitives/nvidia.hpp" || name == "primitives/amd.hpp" || !seen.insert(name).second) continue;
        for (const fs::path& directory : include_directories_) {
            const std::string header = read_text(directory / name);
            text += header;
            append_headers(header, seen, text);
        }
    }
}

void Compiler::compile(const std::string& source, const fs::path& module) const {
    std::error_code ignored;
    fs::create_directories(module.parent_path(), ignored);
    fs::permissions(module.parent_path(), fs::perms::owner_all, ignored);
    // Other processes share the cache: they see the module only once it is whole.
    const std::string stem = fmt::format("{}.{}", module.string(), gettid());
    const std::string input = stem + ".cpp", output = stem + ".part";
    if (!(std::ofstream(input) << source << std::flush)) {
        throw Error(Failure::code_refused, fmt::format("the simulator cannot write in {}: set ANYBLAS_CACHE_DIR",
                                                       module.parent_path().string()));
    }
    std::vector<std::string> command = command_;
    for (const fs::path& directory : include_directories_) command.push_back("-I" + directory.string());
    command.insert(command.end(), {input, "-o", output, "-lgcc"});
    if (!succeeds(command)) throw Error(Failure::code_refused, "the simulator cannot compile " + input);
    fs::remove(input, ignored);
    fs::rename(output, module, ignored);
}

const Entry& Compiler::build(const KernelSpec& spec) {
    const KernelSpec* const specs[] = {&spec};
    const std::string source = kernel_source(specs);

    std::string key = ANYBLAS_CLANG_VERSION + source;
    for (const std::string& word : command_) key += word;
    std::set<std::string> seen;
    append_headers(source + "#include \"simulator/back_end.hpp\"", seen, key);
    const fs::path module = fs::absolute(cache_directory()) / "simulator" /
                            fmt::format("{}-{:016x}.so", spec.template_name, std::hash<std::string>{}(key));

    void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        compile(source, module);
        library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    }
    const void* entry = library != nullptr ? dlsym(library, spec.symbol.c_str()) : nullptr;
    if (entry == nullptr) throw Error(Failure::code_refused, fmt::format("cannot load {}: {}", spec.symbol, dlerror()));
    return *static_cast<const Entry*>(entry);
}

}  // namespace anyblas::simulator
