#include "runtime/hip_code.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <cstring>
#include <mutex>
#include <vector>

#include "runtime/disk_cache.hpp"
#include "runtime/embedded_headers.hpp"
#include "runtime/error.hpp"

namespace anyblas::hip {
namespace {

constexpr std::string_view cache_area = "hiprtc";

// Each function returns 0 on success.
class Hiprtc {
public:
    explicit Hiprtc(const SharedLibrary& library) {
        library.require(create_, "hiprtcCreateProgram");
        library.require(compile_, "hiprtcCompileProgram");
        library.require(destroy_, "hiprtcDestroyProgram");
        library.require(code_.size, "hiprtcGetCodeSize");
        library.require(code_.bytes, "hiprtcGetCode");
        library.require(log_.size, "hiprtcGetProgramLogSize");
        library.require(log_.bytes, "hiprtcGetProgramLog");
    }

    std::string compile(const std::string& source, const std::vector<std::string>& options) const {
        std::vector<const char*> texts, names, arguments;
        for (const EmbeddedHeader& header : embedded_headers()) {
            texts.push_back(header.text);
            names.push_back(header.name);
        }
        arguments.reserve(options.size());
        for (const std::string& option : options) arguments.push_back(option.c_str());

        Program program = nullptr;
        if (create_(&program, source.c_str(), "kernel.hip", std::ssize(texts), texts.data(), names.data()) != 0) {
            throw Error(Failure::code_refused, "it cannot start");
        }
        const bool compiled = compile_(program, std::ssize(arguments), arguments.data()) == 0;
        std::string result = (compiled ? code_ : log_).of(program);
        destroy_(&program);
        if (!compiled) throw Error(Failure::code_refused, first_error(result));
        if (!is_whole_code_object(result)) throw Error(Failure::code_refused, "it gave no code object");
        return result;
    }

private:
    using Program = void*;

    struct Output {
        int (*size)(Program, size_t*);
        int (*bytes)(Program, char*);

        std::string of(Program program) const {
            size_t count = 0;
            if (size(program, &count) != 0 || count == 0) return {};
            std::string text(count, '\0');
            return bytes(program, text.data()) == 0 ? text : "";
        }
    };

    static std::string first_error(const std::string& log) {
        const size_t start = log.find("error");
        if (start == std::string::npos) return "it gave no reason";
        return log.substr(start, log.find('\n', start) - start);
    }

    int (*create_)(Program*, const char* source, const char* name, int headers, const char** texts, const char** names);
    int (*compile_)(Program, int count, const char** options);
    int (*destroy_)(Program*);
    Output code_, log_;
};

// hipRTC is inside the runtime up to ROCm 6, and a library of its own from 7.0. Only the runtime's own release will do.
SharedLibrary find_hiprtc(const Api& api) {
    void (*inside)() = nullptr;
    api.library.find(inside, "hiprtcCompileProgram");
    if (inside != nullptr) return api.library;
    const std::string name = fmt::format("libhiprtc.so.{}", api.version / version_number(1, 0));
    const std::string beside = api.library.directory() + "/";
    const SharedLibrary library = SharedLibrary::open({beside + name, beside + "libhiprtc.so", name});
    if (!library) throw Error(Failure::code_refused, name + " is not installed");
    return library;
}

std::vector<std::string> options_for(const std::string& isa) {
    std::vector<std::string> options = {"--offload-arch=" + isa, "-std=c++20", "-O3",
                                        "-fno-gpu-flush-denormals-to-zero"};
    // Kernels take RDNA's waves to be 32 wide; a setting of the runtime can make hipRTC default to 64.
    if (isa.size() > std::string_view("gfx900").size()) options.emplace_back("-mno-wavefrontsize64");
    return options;
}

}  // namespace

bool is_whole_code_object(std::span<const char> image) {
    Elf64_Ehdr header{};
    if (image.size() < sizeof(header)) return false;
    std::memcpy(&header, image.data(), sizeof(header));
    // The linker puts the table of sections last.
    return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_AMDGPU && header.e_shnum > 0 &&
           header.e_shoff <= image.size() && header.e_shnum * sizeof(Elf64_Shdr) <= image.size() - header.e_shoff;
}

std::string compile(const Api& api, const KernelSpec& spec, const std::string& isa) {
    const KernelSpec* const kernels[] = {&spec};
    const std::string source = kernel_source(kernels);
    const std::vector<std::string> options = options_for(isa);

    std::string key = fmt::format("HIP {} in {}\nheaders {}\n{}", api.version, api.library.directory(),
                                  embedded_headers_digest(), source);
    for (const std::string& option : options) key += option + '\n';
    const std::optional<std::filesystem::path> cache = cache_directory(cache_area);
    if (std::optional<std::string> cached = cache ? read_cached(*cache, key) : std::nullopt) return *std::move(cached);

    try {
        static std::mutex one_at_a_time;  // the compiler parses its options into global state
        const std::scoped_lock lock(one_at_a_time);
        std::string image = Hiprtc(find_hiprtc(api)).compile(source, options);
        if (cache) write_cached(*cache, key, image);
        return image;
    } catch (const Error& error) {
        throw Error(Failure::code_refused,
                    fmt::format("hipRTC could not compile {} for {}: {}", spec.symbol, isa, error.what()));
    }
}

}  // namespace anyblas::hip
