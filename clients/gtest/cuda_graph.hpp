// Calls of the CUDA driver that the library has already opened, and graphs captured through it.
#pragma once

#include <dlfcn.h>

#include "gtest/support.hpp"

namespace anyblas::clients {

template <class... Arguments>
int try_cuda(const char* name, Arguments... arguments) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* function = driver ? dlsym(driver, name) : nullptr;
    return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

template <class... Arguments>
void call_cuda(const char* name, Arguments... arguments) {
    if (const int result = try_cuda(name, arguments...))
        throw std::runtime_error(fmt::format("{} returned {}", name, result));
}

inline void enter_context_of(Stream stream) {
    void* context = nullptr;
    call_cuda("cuStreamGetCtx", stream, &context);
    call_cuda("cuCtxSetCurrent", context);
}

class CudaGraph {
public:
    // Captures in the global mode, where any unsafe call in the process ends the capture with an error.
    CudaGraph(Stream stream, const std::function<void()>& work) {
        void* graph = nullptr;
        enter_context_of(stream);
        call_cuda("cuStreamBeginCapture_v2", stream, 0);
        try {
            work();
        } catch (const std::exception& error) {
            ADD_FAILURE() << "during a capture: " << error.what();
        }
        call_cuda("cuStreamEndCapture", stream, &graph);
        call_cuda("cuGraphInstantiateWithFlags", &executable_, graph, 0ULL);
        call_cuda("cuGraphDestroy", graph);
    }
    CudaGraph(const CudaGraph&) = delete;
    CudaGraph& operator=(const CudaGraph&) = delete;
    ~CudaGraph() { try_cuda("cuGraphExecDestroy", executable_); }

    void launch(Stream stream) const { call_cuda("cuGraphLaunch", executable_, stream); }

private:
    void* executable_ = nullptr;
};

}  // namespace anyblas::clients
