// A stand-in for the HIP runtime and hipRTC, for what needs a card. It aborts, with the reason, wherever a real
// release aborts or crashes.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace stand_in {

struct Gpu {
    std::string isa;  // as the runtime reports it, with any suffixes
    std::string name = "AMD Radeon Graphics";
    bool refuses_catalogs = false;
    bool is_full = false;  // every allocation fails
    int modules = 0;
    std::vector<std::string> launched;

    std::string bare_isa() const { return isa.substr(0, isa.find(':')); }
};

struct Stream {
    int device = 0;
    bool is_capturing = false, is_ruined = false;
    std::vector<std::string> captured;
};

struct Machine {
    int version = 0;
    std::vector<Gpu> gpus;
    std::set<Stream*> streams;
    int compilations = 0;
    bool compiler_fails = false;
    // Of the calls that allocate, clear, load or launch, the one that counts this down to 0 fails with `fault`.
    int calls_to_fault = 0, fault = 0;
    // Does a kernel's work.
    std::function<void(const Gpu&, const std::string& symbol, unsigned blocks, unsigned threads, const void* args)> run;
};

[[gnu::visibility("default")]] Machine& machine();
[[gnu::visibility("default"), noreturn]] void crash(const char* reason);

// The stand-in compiler's code is an ELF header with this as its entry point, then the ISA and the source as text.
inline constexpr unsigned compiled_here = 0x57a9d;

}  // namespace stand_in
