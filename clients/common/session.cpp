#include "common/session.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace anyblas::clients {

void require(rocblas_status status, std::string_view what) {
    if (status == rocblas_status_success) return;
    throw std::runtime_error(fmt::format("{} returned {}", what, rocblas_status_to_string(status)));
}

Session::Session() {
    require(rocblas_create_handle(&handle_), "rocblas_create_handle");
    open_stream();
}

Session::Session(Device& device) {
    require(anyblas_private_create_handle(&handle_, &device), "creating a handle");
    open_stream();
}

void Session::open_stream() {
    stream_ = device().create_stream();
    require(rocblas_set_stream(handle_, static_cast<hipStream_t>(stream_)), "rocblas_set_stream");
}

Session::~Session() {
    Device& owner = device();
    rocblas_destroy_handle(handle_);
    if (start_) owner.destroy_event(start_);
    if (stop_) owner.destroy_event(stop_);
    if (stream_) owner.destroy_stream(stream_);
}

void Session::set_pointer_mode(bool device_scalars) const {
    require(rocblas_set_pointer_mode(handle_, device_scalars ? rocblas_pointer_mode_device : rocblas_pointer_mode_host),
            "rocblas_set_pointer_mode");
}

double Session::microseconds(const std::function<void()>& work) {
    if (!start_) start_ = device().create_event();
    if (!stop_) stop_ = device().create_event();
    device().record(start_, stream_);
    work();
    device().record(stop_, stream_);
    return device().elapsed_microseconds(start_, stop_);
}

}  // namespace anyblas::clients
