#include "runtime/hip_runtime.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>

#include "runtime/error.hpp"
#include "runtime/hip_device.hpp"

namespace anyblas {
namespace {

using hip::Api;
using hip::Attribute;

// PyTorch's wheels have bundled it under this very name, with no version.
constexpr std::string_view library_name = "libamdhip64.so";

class HipRuntime final : public GpuRuntime {
public:
    bool is_used_by_program() override {
        const std::scoped_lock lock(mutex_);
        return !opened_by_us_ && SharedLibrary::find_loaded(library_name);
    }

    int device_count() override {
        const std::scoped_lock lock(mutex_);
        try {
            return has_no_gpu_ ? 0 : started().count;
        } catch (const Error&) {
            // Asking again would cost each host handle 0.3 ms. A copy that the program opens later is still found.
            has_no_gpu_ = opened_by_us_;
            return 0;
        }
    }

    // The ISA is the one whose code the runtime will accept, so it follows HSA_OVERRIDE_GFX_VERSION.
    DeviceInfo describe(int index) override {
        const Api& api = started().api;
        hip::Properties properties{};
        api.check(api.properties(&properties, index), "describe a device");
        const auto attribute = [&](Attribute which) {
            int value = 0;
            return api.succeeds(api.attribute(&value, which, index)) ? value : 0;
        };
        const std::string_view isa(properties.isa, strnlen(properties.isa, sizeof(properties.isa)));
        // Bandwidth is left to the logic: the runtime gives the memory's clock, but not its transfers a cycle.
        return {.id = fmt::format("hip:{}", index),
                .name = std::string(properties.name, strnlen(properties.name, sizeof(properties.name))),
                .isa = std::string(isa.substr(0, isa.find(':'))),  // our code suits any xnack and sramecc setting
                .compute_units = attribute(Attribute::multiprocessors),
                .wave_size = attribute(Attribute::wave_size),
                .clock_mhz = attribute(Attribute::clock_khz) / 1e3};
    }

    Device& device(int index) override {
        const std::scoped_lock lock(mutex_);
        std::unique_ptr<Device>& known = devices_[index];
        if (!known) known = hip::make_device(started().api, index, describe(index));
        return *known;
    }

    Device& current_device() override {
        const Api& api = started().api;
        int index = 0;
        api.check(api.current_device(&index), "find the current device");
        return device(index);
    }

private:
    struct Started {
        Api api;
        int count = 0;
    };

    // Throws Failure::bad_device, with the reason, unless the runtime works and has a GPU.
    const Started& started() {
        const std::scoped_lock lock(mutex_);
        if (started_) return *started_;
        Started fresh{Api(find_library())};
        fresh.api.check(fresh.api.device_count(&fresh.count), "find a GPU");
        if (fresh.count <= 0) throw Error(Failure::bad_device, "HIP finds no GPU");
        if (fresh.api.version < hip::version_number(5, 2)) {
            throw Error(Failure::bad_device, fmt::format("HIP {} is older than ROCm 5.2", fresh.api.version));
        }
        return started_.emplace(fresh);
    }

    SharedLibrary find_library() {
        SharedLibrary library = SharedLibrary::find_loaded(library_name);
        if (!library && !searched_) {
            searched_ = true;
            // Newest first. ROCm's own packages keep their libraries off the loader's path.
            const char* const root = secure_getenv("ROCM_PATH");
            const std::string rocm = std::string(root != nullptr && *root == '/' ? root : "/opt/rocm") + "/lib/";
            library = SharedLibrary::open({"libamdhip64.so.7", rocm + "libamdhip64.so.7", "libamdhip64.so.6",
                                           rocm + "libamdhip64.so.6", "libamdhip64.so.5", rocm + "libamdhip64.so.5"});
            opened_by_us_ = static_cast<bool>(library);
        }
        if (!library) throw Error(Failure::bad_device, "the HIP runtime (libamdhip64) is not installed");
        return library;
    }

    std::recursive_mutex mutex_;
    bool searched_ = false, opened_by_us_ = false, has_no_gpu_ = false;
    std::optional<Started> started_;
    std::map<int, std::unique_ptr<Device>> devices_;
};

}  // namespace

GpuRuntime& hip_runtime() {
    static HipRuntime& never_destroyed = *new HipRuntime;
    return never_destroyed;
}

}  // namespace anyblas
