// Finds devices by name, and picks the default one.
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cstdlib>

#include "runtime/cuda_runtime.hpp"
#include "runtime/device.hpp"
#include "runtime/fork_guard.hpp"
#include "runtime/hip_runtime.hpp"
#include "runtime/host_device.hpp"
#include "runtime/shared_library.hpp"

namespace anyblas {
namespace {

// Functions rather than runtimes, so that asking for one vendor never opens the other's library.
constexpr std::array gpu_runtimes = {&hip_runtime, &cuda_runtime};

Device& simulator(std::string_view isa) {
    const std::string path = resource_directory() + "/libanyblas-simulator.so";
    const SharedLibrary plug_in = SharedLibrary::open({path});
    if (!plug_in) throw Error(Failure::bad_device, fmt::format("cannot open {}; it is built with the clients", path));
    Device* (*simulate)(const char*) = nullptr;
    plug_in.require(simulate, "anyblas_private_simulator");
    Device* device = simulate(std::string(isa).c_str());
    if (device == nullptr) throw Error(Failure::bad_device, fmt::format("the simulator has no target '{}'", isa));
    return *device;
}

Device& gpu(GpuRuntime& runtime, std::string_view vendor, std::string_view number) {
    const int count = runtime.device_count();
    if (number.empty() && count > 0) return runtime.current_device();
    int index = -1;
    const std::string digits(number);
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, index).ptr != end || index < 0 || index >= count) {
        throw Error(Failure::bad_device,
                    fmt::format("no device '{}:{}': found {} {} GPUs", vendor, number, count, vendor));
    }
    return runtime.device(index);
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
    const ForkGuard guard;
    std::vector<DeviceInfo> devices;
    for (const auto runtime : gpu_runtimes) {
        for (int index = 0; index < runtime().device_count(); ++index) devices.push_back(runtime().describe(index));
    }
    devices.push_back(host_device().info());
    return devices;
}

Device& find_device(std::string_view id) {
    const ForkGuard guard;
    const std::string_view kind = id.substr(0, id.find(':'));
    const std::string_view detail = id.substr(std::min(id.size(), kind.size() + 1));
    if (kind == "host") return detail.empty() ? host_device() : host_device(detail);
    if (kind == "hip") return gpu(hip_runtime(), kind, detail);
    if (kind == "cuda") return gpu(cuda_runtime(), kind, detail);
    if (kind == "sim") return simulator(detail);
    throw Error(Failure::bad_device, fmt::format("no device '{}': use host, hip:N, cuda:N or sim:gfxNNNN", id));
}

Device& default_device() {
    const ForkGuard guard;
    const char* named = std::getenv("ANYBLAS_DEVICE");
    if (named != nullptr && *named != '\0') return find_device(named);
    // Such a program passes GPU pointers, so its failure must not end on the host.
    for (const auto runtime : gpu_runtimes) {
        if (runtime().is_used_by_program()) return runtime().current_device();
    }
    for (const auto runtime : gpu_runtimes) {
        if (runtime().device_count() > 0) return runtime().current_device();
    }
    return host_device();
}

}  // namespace anyblas
