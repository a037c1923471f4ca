// hipRTC as a library of its own, beside the runtime. The real one is tested in real_runtime_test.cpp.
#include <elf.h>

#include <algorithm>
#include <cstring>

#include "amd/stand_in.hpp"

namespace stand_in {
namespace {

struct Program {
    std::string source, code, log;
};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int hiprtcCreateProgram(Program** program, const char* source, const char*, int, const char**, const char**) {
    *program = new Program{source};
    return 0;
}
int hiprtcDestroyProgram(Program** program) {
    delete *program;
    return 0;
}

int hiprtcCompileProgram(Program* program, int count, const char** options) {
    const std::string flag = "--offload-arch=";
    const auto found =
        std::find_if(options, options + count, [&](const std::string& one) { return one.starts_with(flag); });
    const std::string isa = found == options + count ? "" : *found + flag.size();
    if (std::ranges::none_of(machine().gpus, [&](const Gpu& gpu) { return gpu.bare_isa() == isa; })) {
        crash("an ISA that the runtime did not report");
    }
    ++machine().compilations;
    if (machine().compiler_fails) {
        program->log = "In file included from kernel.hip:1:\nkernel.hip:1:1: error: out of ink\n";
        return 6;
    }
    const std::string text = isa + '\0' + program->source;
    Elf64_Ehdr header{
        .e_machine = EM_AMDGPU, .e_entry = compiled_here, .e_shoff = sizeof(header) + text.size(), .e_shnum = 1};
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    program->code =
        std::string(reinterpret_cast<char*>(&header), sizeof(header)) + text + std::string(sizeof(Elf64_Shdr), '\0');
    return 0;
}

int hiprtcGetCodeSize(const Program* program, size_t* size) {
    *size = program->code.size();
    return 0;
}
int hiprtcGetCode(const Program* program, char* code) {
    std::ranges::copy(program->code, code);
    return 0;
}
int hiprtcGetProgramLogSize(const Program* program, size_t* size) {
    *size = program->log.size();
    return 0;
}
int hiprtcGetProgramLog(const Program* program, char* log) {
    std::ranges::copy(program->log, log);
    return 0;
}
}
#pragma GCC visibility pop

}  // namespace stand_in
