// Failures travel as one exception, which the API turns into a status and a line on stderr.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace anyblas {

enum class Failure {
    out_of_memory,
    bad_pointer,
    bad_device,    // no such device, or its runtime does not work
    bad_value,     // a stream, a solution index or a setting that cannot be used
    bad_file,      // logic or a catalog that cannot be read
    code_refused,  // the device has no way to run a kernel
    internal,
};

class Error : public std::runtime_error {
public:
    Error(Failure failure, const std::string& message) : std::runtime_error(message), failure_(failure) {}
    Failure failure() const { return failure_; }

private:
    Failure failure_;
};

// Writes "anyBLAS: <message>" to stderr as one whole line.
void warn(std::string_view message);

}  // namespace anyblas
