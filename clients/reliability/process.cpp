#include "reliability/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "runtime/files.hpp"

namespace anyblas::reliability {
namespace {

int generation = 0;

int failures_so_far() { return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count(); }

[[noreturn]] void run_as_child(const std::function<void()>& body, const Environment& environment) noexcept {
    constexpr unsigned most_seconds = 120;
    alarm(most_seconds);
    ++generation;
    setenv("ANYBLAS_DEVICE", "host", 1);
    for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
    const int inherited = failures_so_far();
    try {
        body();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    const int code = failures_so_far() > inherited ? 1 : 0;
    // What a child's other threads held is lost to its own child, where a leak check at exit would blame it.
    generation > 1 ? _exit(code) : std::exit(code);
}

}  // namespace

Child::Child(const std::function<void()>& body, const Environment& environment) : errors_(memfd_create("stderr", 0)) {
    // Threads that write to one file must not share its position.
    fcntl(errors_, F_SETFL, O_APPEND);
    std::fflush(nullptr);
    id_ = fork();
    if (id_ < 0) throw std::runtime_error("cannot fork");
    if (id_ > 0) return;
    dup2(errors_, STDERR_FILENO);
    run_as_child(body, environment);
}

void Child::kill() const { ::kill(id_, SIGKILL); }

Outcome Child::wait() const {
    Outcome outcome;
    rusage usage{};
    wait4(id_, &outcome.status, 0, &usage);
    outcome.said = read_file(fmt::format("/proc/self/fd/{}", errors_));
    close(errors_);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) outcome.seconds += time.tv_sec + time.tv_usec / 1e6;
    outcome.mebibytes = usage.ru_maxrss / 1024.0;
    return outcome;
}

std::string in_child(const std::function<void()>& body, const Environment& environment) {
    const Outcome outcome = Child(body, environment).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.said;
    return outcome.said;
}

TemporaryDirectory::TemporaryDirectory() {
    std::string name = fs::temp_directory_path() / "anyblas-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::vector<fs::path> files_in(const fs::path& directory) { return {fs::directory_iterator(directory), {}}; }

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

rocblas_status Work::multiply(rocblas_handle handle) {
    const float one = 1, zero = 0;
    const int n = order_;
    std::ranges::fill(output_, -1);
    const rocblas_status status = rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, n, n, n, &one,
                                                ones_.data(), n, ones_.data(), n, &zero, output_.data(), n);
    if (status != rocblas_status_success) return status;
    return std::ranges::count(output_, n) == std::ssize(output_) ? status : rocblas_status_check_numerics_fail;
}

rocblas_status Work::run(rocblas_handle handle) {
    const float one = 1;
    const int n = order_;
    float sum = 0;
    rocblas_status status = multiply(handle);
    // The solve leaves n in the first row and zeros below it. The product then adds n to the first column.
    if (status == rocblas_status_success) {
        status = rocblas_strsm(handle, rocblas_side_left, rocblas_fill_lower, rocblas_operation_none,
                               rocblas_diagonal_non_unit, n, n, &one, ones_.data(), n, output_.data(), n);
    }
    if (status == rocblas_status_success) {
        status = rocblas_sgemv(handle, rocblas_operation_none, n, n, &one, ones_.data(), n, ones_.data(), 1, &one,
                               output_.data(), 1);
    }
    if (status == rocblas_status_success) status = rocblas_sasum(handle, n * n, output_.data(), 1, &sum);
    return status != rocblas_status_success || sum == 2.0F * n * n ? status : rocblas_status_check_numerics_fail;
}

rocblas_status Work::run() {
    rocblas_handle handle = nullptr;
    if (const rocblas_status status = rocblas_create_handle(&handle)) return status;
    const rocblas_status status = run(handle), destroyed = rocblas_destroy_handle(handle);
    return status != rocblas_status_success ? status : destroyed;
}

}  // namespace anyblas::reliability
