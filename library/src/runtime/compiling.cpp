#include "runtime/compiling.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>

#include "runtime/error.hpp"

namespace anyblas {
namespace {

std::string text_or_nothing(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return std::move(text).str();
}

}  // namespace

void run_command(const Command& command, const std::filesystem::path& log) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int failed = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failed != 0) throw Error(Failure::internal, fmt::format("cannot run {}", command[0]));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (status != 0) throw Error(Failure::internal, fmt::format("{} failed:\n{}", command[0], text_or_nothing(log)));
}

std::string with_includes(const std::string& text, std::span<const std::filesystem::path> directories,
                          std::set<std::string>& seen) {
    constexpr std::string_view directive = "#include \"";
    std::string all = text;
    for (size_t at = text.find(directive); at != std::string::npos; at = text.find(directive, at)) {
        at += directive.size();
        const std::string name = text.substr(at, text.find('"', at) - at);
        if (!seen.insert(name).second) continue;
        for (const auto& directory : directories)
            all += with_includes(text_or_nothing(directory / name), directories, seen);
    }
    return all;
}

}  // namespace anyblas
