// A CUDA graph, captured through the driver that the library has already opened.
#pragma once

#include <dlfcn.h>

#include "gtest/support.hpp"

namespace anyblas::clients {

class CudaGraph {
public:
    // Captures in the global mode, where any unsafe call in the process ends the capture with an error.
    CudaGraph(Stream stream, const std::function<void()>& work) {
        void *context = nullptr, *graph = nullptr;
        call("cuStreamGetCtx", stream, &context);
        call("cuCtxSetCurrent", context);
        call("cuStreamBeginCapture_v2", stream, 0);
        try {
            work();
        } catch (const std::exception& error) {
            ADD_FAILURE() << "during a capture: " << error.what();
        }
        call("cuStreamEndCapture", stream, &graph);
        call("cuGraphInstantiateWithFlags", &executable_, graph, 0ULL);
        call("cuGraphDestroy", graph);
    }
    CudaGraph(const CudaGraph&) = delete;
    CudaGraph& operator=(const CudaGraph&) = delete;
    ~CudaGraph() { try_call("cuGraphExecDestroy", executable_); }

    void launch(Stream stream) const { call("cuGraphLaunch", executable_, stream); }

private:
    template <class... Arguments>
    static int try_call(const char* name, Arguments... arguments) {
        static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
        void* function = driver ? dlsym(driver, name) : nullptr;
        return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
    }
    template <class... Arguments>
    static void call(const char* name, Arguments... arguments) {
        if (const int result = try_call(name, arguments...))
            throw std::runtime_error(fmt::format("{} returned {}", name, result));
    }

    void* executable_ = nullptr;
};

}  // namespace anyblas::clients
