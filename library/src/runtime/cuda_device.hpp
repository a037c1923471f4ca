// One CUDA context as a Device.
#pragma once

#include "runtime/cuda_driver.hpp"

namespace anyblas::cuda {

std::unique_ptr<Device> make_device(const Driver& driver, ContextHandle context, DeviceInfo info);

// Makes a context current for a scope, unless it already is.
class CurrentContext {
public:
    CurrentContext(const Driver& driver, ContextHandle context) : driver_(driver) {
        ContextHandle current = nullptr;
        driver.current_context(&current);
        // If this fails, so does the call that follows, which reports it.
        pushed_ = current != context && driver.push_context(context) == 0;
    }
    CurrentContext(const CurrentContext&) = delete;
    CurrentContext& operator=(const CurrentContext&) = delete;
    ~CurrentContext() {
        ContextHandle popped = nullptr;
        if (pushed_) driver_.pop_context(&popped);
    }

private:
    const Driver& driver_;
    bool pushed_;
};

}  // namespace anyblas::cuda
