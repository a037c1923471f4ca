#include "netlib/host_handle.hpp"

#include <pthread.h>

#include <cstdlib>
#include <string_view>

#include "api/status.hpp"
#include "runtime/fork_guard.hpp"
#include "runtime/host_device.hpp"

namespace anyblas::netlib {
namespace {

thread_local Handle* own_handle = nullptr;

Device& chosen_host() {
    static Device* const chosen = [] {
        Device* device = &host_device();
        const char* named = std::getenv("ANYBLAS_DEVICE");
        if (named && std::string_view(named).starts_with("host")) {
            guarded("ignoring ANYBLAS_DEVICE", [&] { device = &find_device(named); });
        }
        return device;
    }();
    return *chosen;
}

// A key's destructor runs after those of the program's thread-local objects, which may still call us.
void destroy_at_thread_exit(Handle* handle) {
    static pthread_key_t key;
    static const bool has_key = pthread_key_create(&key, [](void* held) {
                                    own_handle = nullptr;
                                    delete static_cast<Handle*>(held);
                                }) == 0;
    if (has_key) pthread_setspecific(key, handle);
}

}  // namespace

std::unique_ptr<Handle> make_handle(Device& device) {
    auto handle = std::make_unique<Handle>(device);
    handle->check_numerics &= ~rocblas_check_numerics_mode_fail;
    return handle;
}

Handle& host_handle() {
    if (own_handle == nullptr) [[unlikely]] {
        const ForkGuard guard;
        own_handle = make_handle(chosen_host()).release();
        destroy_at_thread_exit(own_handle);
    }
    return *own_handle;
}

}  // namespace anyblas::netlib
