// A handle on the selected device, with a stream of its own.
#pragma once

#include <rocblas/rocblas.h>

#include <functional>

#include "api/private.hpp"

namespace anyblas::clients {

// Throws unless the status is success.
void require(rocblas_status status, std::string_view what);

class Session {
public:
    Session();
    // On a stand-in for a device, which must outlive the session.
    explicit Session(Device& device);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    rocblas_handle handle() const { return handle_; }
    Device& device() const { return *anyblas_private_device(handle_); }
    const DeviceInfo& info() const { return device().info(); }
    Stream stream() const { return stream_; }
    bool is_cuda() const { return info().id.starts_with("cuda"); }
    bool is_gpu() const { return is_cuda() || info().id.starts_with("hip"); }
    bool is_host() const { return is_host_isa(info().isa); }
    bool is_simulated() const { return info().id.starts_with("sim"); }

    void synchronize() const { device().synchronize(stream_); }
    void set_pointer_mode(bool device_scalars) const;
    // The device's time for what `work` queues.
    double microseconds(const std::function<void()>& work);

private:
    void open_stream();

    rocblas_handle handle_ = nullptr;
    Stream stream_ = nullptr;
    Event start_ = nullptr, stop_ = nullptr;
};

}  // namespace anyblas::clients
