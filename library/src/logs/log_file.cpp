#include "logs/log_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "runtime/error.hpp"
#include "runtime/fork_guard.hpp"

namespace anyblas {
namespace {

constinit std::mutex opening;

std::string path_in(const char* variable) {
    const char* path = secure_getenv(variable);
    return path ? path : "";
}

// Such as /dev/stdout. Opened anew, it would have an offset of its own, and the program would write over the log.
int standard_stream_at(const std::string& path) {
    struct stat named{}, open{};
    if (stat(path.c_str(), &named) != 0) return -1;
    for (const int stream : {STDERR_FILENO, STDOUT_FILENO}) {
        if (fstat(stream, &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino) return stream;
    }
    return -1;
}

// Every writer holds a shared lock, so that the ranks of a job, or a program's children, do not empty each other's log.
void empty_unless_shared(int descriptor) {
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
        [[maybe_unused]] const int fails_on_a_pipe = ftruncate(descriptor, 0);
    }
    constexpr int tries = 200, pause_microseconds = 1000;
    for (int i = 0; i < tries && flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++i) {
        usleep(pause_microseconds);
    }
}

int open_log(const std::string& path) {
    if (const int stream = standard_stream_at(path); stream >= 0) return stream;
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        warn(fmt::format("logging to stderr, because {} cannot be opened: {}", path, std::strerror(errno)));
        return STDERR_FILENO;
    }
    empty_unless_shared(descriptor);
    return descriptor;
}

}  // namespace

LogFile LogFile::named_by(const char* variable) {
    std::string path = path_in(variable);
    if (path.empty()) path = path_in("ROCBLAS_LOG_PATH");
    if (path.empty()) return LogFile(STDERR_FILENO);
    const ForkGuard guard;
    const std::scoped_lock lock(opening);
    static auto& descriptors = *new std::map<std::string, int>;
    if (!descriptors.contains(path)) descriptors[path] = open_log(path);
    return LogFile(descriptors[path]);
}

void LogFile::write_line(std::string line) const {
    line += '\n';
    for (std::string_view left = line; !left.empty();) {
        const ssize_t written = write(descriptor_, left.data(), left.size());
        if (written > 0) {
            left.remove_prefix(written);
        } else if (written == 0 || errno != EINTR) {
            static std::atomic<bool> has_warned = false;
            if (!has_warned.exchange(true)) warn(fmt::format("log lines are being lost: {}", std::strerror(errno)));
            return;
        }
    }
}

}  // namespace anyblas
