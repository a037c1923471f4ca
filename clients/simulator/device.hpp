// The plug-in's one export. The library calls it for a device named sim:<isa>.
#pragma once

#include "runtime/device.hpp"

// The device lives for the rest of the process. Throws Failure::bad_device for an unknown ISA.
extern "C" [[gnu::visibility("default")]] anyblas::Device* anyblas_private_simulator(const char* isa);
