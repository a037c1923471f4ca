// Writes the tuner's results as a measured logic file.
#pragma once

#include "tune/contest.hpp"

namespace anyblas::clients {

// Replaces the file in one step, so that it is whole whenever the tuner is stopped.
void write_logic(const std::string& path, const DeviceInfo& device, std::span<const Contest> contests);

}  // namespace anyblas::clients
