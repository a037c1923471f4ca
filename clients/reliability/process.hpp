// Each scenario runs in a child. This program itself never calls the library, so a child's calls are its first.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rocblas/rocblas.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>

namespace anyblas::reliability {

namespace fs = std::filesystem;

struct Outcome {
    int status = -1;                    // as wait gives it: 0 if the body ran to its end and every expectation held
    std::string said;                   // on stderr
    double seconds = 0, mebibytes = 0;  // of CPU time, and of memory at the peak
};

using Environment = std::map<std::string, std::string>;

// The device is the host unless the environment says otherwise. A child that hangs is ended after two minutes.
class Child {
public:
    explicit Child(const std::function<void()>& body, const Environment& environment = {});

    void kill() const;
    Outcome wait() const;

private:
    int errors_;
    pid_t id_;
};

// Expects the body to succeed, and returns what it wrote to stderr.
std::string in_child(const std::function<void()>& body, const Environment& environment = {});

class TemporaryDirectory {
public:
    TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    fs::path operator/(const fs::path& name) const { return path_ / name; }
    const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

std::vector<fs::path> files_in(const fs::path& directory);
std::vector<std::string> lines_of(const std::string& text);

// Calls of each level on matrices of ones, whose results are known.
class Work {
public:
    explicit Work(int order) : order_(order), ones_(order * order, 1), output_(ones_.size()) {}

    // The first status that is not success; check_numerics_fail if a result is wrong. They allocate nothing themselves.
    rocblas_status multiply(rocblas_handle handle);
    rocblas_status run(rocblas_handle handle);
    // On a handle of its own.
    rocblas_status run();

private:
    int order_;
    std::vector<float> ones_, output_;
};

// Enough for the host to use its threads.
inline constexpr int threaded_order = 200;

}  // namespace anyblas::reliability
