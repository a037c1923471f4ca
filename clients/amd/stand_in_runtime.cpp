// Declares HIP's functions and numbers anew, so that a mistake in the library's own declarations shows.
#include <elf.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "amd/stand_in.hpp"

namespace stand_in {

Machine& machine() {
    static Machine& never_destroyed = *new Machine;
    return never_destroyed;
}

void crash(const char* reason) {
    std::fprintf(stderr, "the real runtime would crash: %s\n", reason);
    std::abort();
}

namespace {

constexpr int invalid_value = 1, out_of_memory = 2, no_device = 100, invalid_device = 101, no_binary = 209,
              not_found = 500, unknown_stream = 709, capture_unsupported = 900, relaxed_mode = 2;

struct Module {
    int device;
    std::string_view image;  // not copied, as in the real runtime
};
struct Function {
    const Module* module;
    std::string symbol;
};

thread_local int current = 0, last_error = 0, capture_mode = 0;
bool is_torn_down = false;
std::mutex mutex;  // over what threads with a handle each can reach
auto& functions = *new std::deque<Function>;
auto& allocations = *new std::map<const char*, size_t>;

bool is_before(int major, int minor) { return machine().version < major * 10'000'000 + minor * 100'000; }
Gpu& gpu() { return machine().gpus.at(current); }

int finish(int status) {
    if (is_torn_down) crash("a call after the runtime's exit handlers");
    if (status != 0 || is_before(7, 0)) last_error = status;
    return status;
}

bool is_faulty() {
    if (machine().calls_to_fault == 0) return false;
    return --machine().calls_to_fault == 0;
}

// Null for the default and the per-thread stream.
Stream* resolve(Stream* stream) {
    const auto number = reinterpret_cast<size_t>(stream);
    if (number == 0 || number == 2 || (number == 1 && !is_before(6, 2))) return nullptr;
    if (!machine().streams.contains(stream)) crash("an unknown stream");
    return stream;
}

bool ruins_captures() {
    bool ruins = false;
    for (Stream* stream : machine().streams) {
        if (stream->is_capturing && capture_mode != relaxed_mode) ruins = stream->is_ruined = true;
    }
    return ruins;
}

std::string isa_of(const Elf64_Ehdr& header) {
    if (header.e_entry == compiled_here) return reinterpret_cast<const char*>(&header + 1);
    const std::map<unsigned, std::string> names = {{0x2c, "gfx900"}, {0x2f, "gfx906"}, {0x36, "gfx1030"}};
    return names.at(header.e_flags & 0xff);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int hipGetLastError() { return std::exchange(last_error, 0); }
const char* hipGetErrorName(int status) { return status == out_of_memory ? "hipErrorOutOfMemory" : "hipErrorOther"; }
int hipRuntimeGetVersion(int* version) {
    [[maybe_unused]] static const int registered = std::atexit([] { is_torn_down = true; });
    *version = machine().version;
    return finish(0);
}

int hipGetDeviceCount(int* count) {
    *count = static_cast<int>(machine().gpus.size());
    return finish(*count > 0 ? 0 : no_device);
}
int hipGetDevice(int* device) {
    *device = current;
    return finish(0);
}
int hipSetDevice(int device) {
    if (device < 0 || device >= std::ssize(machine().gpus)) return finish(invalid_device);
    current = device;
    return finish(0);
}
int hipGetDeviceProperties(char* properties, int device) {
    const Gpu& described = machine().gpus.at(device);
    std::memset(properties, 0x7f, 792);
    std::memcpy(properties, described.name.c_str(), described.name.size() + 1);
    std::memcpy(properties + 396, described.isa.c_str(), described.isa.size() + 1);
    return finish(0);
}
int hipDeviceGetAttribute(int* value, int attribute, int device) {
    const bool is_rdna = machine().gpus.at(device).isa.starts_with("gfx1");
    const std::map<int, int> attributes = {{5, 1'500'000}, {63, 12}, {87, is_rdna ? 32 : 64}};
    if (!attributes.contains(attribute)) return finish(invalid_value);
    *value = attributes.at(attribute);
    return finish(0);
}
int hipThreadExchangeStreamCaptureMode(int* mode) {
    std::swap(*mode, capture_mode);
    return finish(0);
}

int hipMalloc(void** memory, size_t bytes) {
    if (is_faulty()) return finish(machine().fault);
    const std::scoped_lock lock(mutex);
    if (ruins_captures()) return finish(capture_unsupported);
    if (gpu().is_full || posix_memalign(memory, 256, bytes) != 0) return finish(out_of_memory);
    std::memset(*memory, 0xff, bytes);
    allocations[static_cast<char*>(*memory)] = bytes;
    return finish(0);
}
int hipFree(char* memory) {
    const std::scoped_lock lock(mutex);
    if (ruins_captures()) return finish(capture_unsupported);
    if (allocations.erase(memory) == 0) return finish(memory == nullptr ? 0 : invalid_value);
    std::free(memory);
    return finish(0);
}
int hipPointerGetAttributes(const char** attributes, const char* address) {
    std::memset(static_cast<void*>(attributes), 0, 32);
    const auto block = std::make_reverse_iterator(allocations.upper_bound(address));
    if (block == allocations.rend() || address >= block->first + block->second) {
        return finish(is_before(6, 0) ? invalid_value : 0);
    }
    attributes[1] = address;
    return finish(0);
}
int hipMemcpy2DAsync(char* to, size_t to_pitch, const char* from, size_t from_pitch, size_t width, size_t height,
                     int /*direction*/, Stream* stream) {
    resolve(stream);
    if (width > to_pitch || width > from_pitch) return finish(invalid_value);
    for (size_t row = 0; row < height; ++row) std::memcpy(to + row * to_pitch, from + row * from_pitch, width);
    return finish(0);
}
int hipMemcpyAsync(char* to, const char* from, size_t bytes, int direction, Stream* stream) {
    return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, direction, stream);
}
int hipMemsetAsync(void* memory, int value, size_t bytes, Stream* stream) {
    if (is_faulty()) return finish(machine().fault);
    resolve(stream);
    std::memset(memory, value, bytes);
    return finish(0);
}

int hipModuleLoadData(Module** module, const char* image) {
    if (is_faulty()) return finish(machine().fault);
    if (std::memcmp(image, ELFMAG, SELFMAG) != 0) crash("a bundle that lacks the device's ISA");
    const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(image);
    const std::string_view whole(image, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
    [[maybe_unused]] const volatile char last = whole.back();  // faults if the image is cut short
    const int version = header.e_ident[EI_ABIVERSION] + 2;
    if (isa_of(header) != gpu().bare_isa() || (version > 5 && is_before(6, 2)) ||
        (gpu().refuses_catalogs && header.e_entry != compiled_here)) {
        return finish(no_binary);
    }
    ++gpu().modules;
    *module = new Module{current, whole};
    return finish(0);
}
int hipModuleGetFunction(Function** function, const Module* module, const char* symbol) {
    if (is_faulty()) return finish(machine().fault);
    const std::scoped_lock lock(mutex);
    if (module->device != current) crash("a module of another device");
    if (module->image.find(symbol) == std::string_view::npos) return finish(not_found);
    *function = &functions.emplace_back(Function{module, symbol});
    return finish(0);
}
int hipModuleLaunchKernel(const Function* function, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned,
                          unsigned, unsigned, Stream* handle, void** parameters, void** extra) {
    if (is_faulty()) return finish(machine().fault);
    Stream* const stream = resolve(handle);
    if (function->module->device != current) crash("a kernel of another device");
    if (!function->module->image.starts_with(ELFMAG)) crash("an image that was freed");
    if (blocks == 0 || size_t{blocks} * threads >> 32 != 0 || extra != nullptr ||
        (stream && stream->device != current)) {
        return finish(invalid_value);
    }
    if (stream != nullptr && stream->is_capturing && !is_before(5, 3)) {
        stream->captured.push_back(function->symbol);
    } else {
        const std::scoped_lock lock(mutex);
        gpu().launched.push_back(function->symbol);
        machine().run(gpu(), function->symbol, blocks, threads, parameters[0]);
    }
    return finish(0);
}

int hipStreamCreateWithFlags(Stream** stream, unsigned /*flags*/) {
    machine().streams.insert(*stream = new Stream{current});
    return finish(0);
}
int hipStreamDestroy(Stream* stream) {
    machine().streams.erase(resolve(stream));
    delete stream;
    return finish(0);
}
int hipStreamGetFlags(Stream* stream, unsigned* flags) {
    *flags = 0;
    return finish(machine().streams.contains(stream) ? 0 : unknown_stream);
}
int hipStreamGetCaptureInfo(Stream* handle, int* status, unsigned long long* id) {
    if (handle == nullptr && is_before(5, 3)) return finish(invalid_value);
    const Stream* const stream = resolve(handle);
    *status = stream != nullptr && stream->is_capturing;
    *id = 0;
    return finish(0);
}
int hipStreamSynchronize(Stream* handle) {
    Stream* const stream = resolve(handle);
    if (stream == nullptr || !stream->is_capturing) return finish(0);
    stream->is_ruined = true;
    return finish(capture_unsupported);
}

// An event counts the launches before it, and each launch takes a millisecond.
int hipEventCreate(size_t** event) {
    *event = new size_t{};
    return finish(0);
}
int hipEventDestroy(const size_t* event) {
    delete event;
    return finish(0);
}
int hipEventRecord(size_t* event, Stream* stream) {
    resolve(stream);
    *event = gpu().launched.size();
    return finish(0);
}
int hipEventSynchronize(size_t* /*event*/) { return finish(0); }
int hipEventElapsedTime(float* milliseconds, const size_t* start, const size_t* stop) {
    *milliseconds = static_cast<float>(*stop - *start);
    return finish(0);
}
}
#pragma GCC visibility pop

}  // namespace stand_in
