// Where a log's lines go.
#pragma once

#include <string>

namespace anyblas {

// It has no buffer and no lock, so it works in any thread, after a fork and during exit. It is never closed.
class LogFile {
public:
    // The file that this variable names, else ROCBLAS_LOG_PATH's, else stderr. A process opens each path once, and
    // empties it unless another process is logging to it.
    static LogFile named_by(const char* variable);

    // Adds the line's end. One write to a file in append mode is never split by another's.
    void write_line(std::string line) const;

    auto operator<=>(const LogFile&) const = default;

private:
    explicit LogFile(int descriptor) : descriptor_(descriptor) {}

    int descriptor_;
};

}  // namespace anyblas
