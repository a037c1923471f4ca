// Flags, behind an interface that keeps CLI11's header in one translation unit.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "args/element.hpp"

namespace CLI {
class App;
}

namespace anyblas::clients {

class CommandLine {
public:
    CommandLine(const std::string& program, const std::string& description);
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;
    ~CommandLine();

    // Names are as "-i,--iters". The value, which must outlive the parsing, holds the default.
    void option(const std::string& names, std::string& value, const std::string& help);
    void option(const std::string& names, i64& value, const std::string& help);
    void option(const std::string& names, double& value, const std::string& help);
    void flag(const std::string& names, bool& value, const std::string& help);

    // For main: prints the help, the version or the error, and exits, where the flags call for that.
    void parse(int argc, char** argv);
    // Throws a runtime_error for words that it does not accept.
    void parse(std::vector<std::string> words);
    bool is_given(const std::string& name) const;

private:
    std::unique_ptr<CLI::App> app_;
};

}  // namespace anyblas::clients
