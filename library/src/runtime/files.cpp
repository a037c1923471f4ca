#include "runtime/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>

#include "runtime/error.hpp"

namespace anyblas {
namespace {

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        const int cause = errno;
        if (number_ >= 0) close(number_);
        errno = cause;
    }

    operator int() const { return number_; }

private:
    int number_;
};

bool fill(int file, std::string_view bytes) {
    while (file >= 0 && !bytes.empty()) {
        const ssize_t written = write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return file >= 0 && (fdatasync(file) == 0 || errno == EINVAL);
}

// The file gets its name only when it is whole, so a killed writer leaves nothing. Not every file system can do this.
bool write_then_name(const std::filesystem::path& name, std::string_view bytes, unsigned mode) {
    const std::filesystem::path directory = name.has_parent_path() ? name.parent_path() : ".";
    const Descriptor file(open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    const std::string unnamed = fmt::format("/proc/self/fd/{}", int{file});
    return fill(file, bytes) && linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool name_then_write(const std::string& name, std::string_view bytes, unsigned mode) {
    return fill(Descriptor(open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode)), bytes);
}

bool publish(const std::string& draft, const std::string& path, bool replaces) {
    if (!replaces) {
        if (link(draft.c_str(), path.c_str()) == 0) return true;
        if (errno != EPERM && errno != EOPNOTSUPP) return false;  // these two mean a file system without links
    }
    return renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, path.c_str(), replaces ? 0 : RENAME_NOREPLACE) == 0;
}

}  // namespace

std::string read_file(const std::string& path, size_t most_bytes) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
    struct stat status{};
    if (file < 0 || fstat(file, &status) != 0) throw Error(Failure::bad_file, std::strerror(errno));

    // A pipe or a device does not know its size. The byte to spare finds the end of a file that does.
    constexpr size_t least_room = 4096;
    std::string bytes;
    size_t size = 0;
    while (std::max<size_t>(size, status.st_size) <= most_bytes) {
        if (size == bytes.size())
            bytes.resize(std::min(std::max<size_t>({2 * size, least_room, size_t(status.st_size)}), most_bytes) + 1);
        const ssize_t count = read(file, &bytes[size], bytes.size() - size);
        if (count < 0 && errno != EINTR) throw Error(Failure::bad_file, std::strerror(errno));
        if (count == 0) {
            bytes.resize(size);
            return bytes;
        }
        size += std::max<ssize_t>(count, 0);
    }
    throw Error(Failure::bad_file, fmt::format("it is larger than the limit of {} MiB", most_bytes / mebibyte));
}

void write_whole_file(const std::string& path, std::string_view bytes, WriteOptions options) {
    if (write_then_name(path, bytes, options.mode)) return;
    // Threads in two containers may have the same id.
    const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    const std::string draft = fmt::format("{}.{:x}-{:x}.draft", path, gettid(), now);
    const bool is_written =
        (write_then_name(draft, bytes, options.mode) || name_then_write(draft, bytes, options.mode)) &&
        publish(draft, path, options.replaces);
    const int cause = errno;
    unlink(draft.c_str());
    if (!is_written) throw Error(Failure::bad_file, fmt::format("cannot write {}: {}", path, std::strerror(cause)));
}

}  // namespace anyblas
