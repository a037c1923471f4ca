// What the host device knows of a kernel. runtime/host_device.cpp lists them by name.
#pragma once

#include <functional>

#include "runtime/kernel_spec.hpp"

namespace anyblas::host {

// In rising order: a CPU that has one has those before it.
enum class Isa { generic, avx2, avx512 };

// Runs to its end on at most `threads` threads (host/thread_pool.hpp). It may throw std::bad_alloc.
using Kernel = std::function<void(const void* args, int threads)>;

// Returns an empty kernel for types that it does not serve.
using KernelMaker = Kernel (*)(const KernelSpec& spec, Isa isa);

// From anything that can be called with (const Args&, int threads).
template <class Args, class Body>
Kernel kernel_taking(Body body) {
    return [body](const void* args, int threads) { body(*static_cast<const Args*>(args), threads); };
}

Kernel make_gemm(const KernelSpec& spec, Isa isa);

}  // namespace anyblas::host
