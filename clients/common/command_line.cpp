#include "common/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>

#include <anyblas/version.h>

namespace anyblas::clients {
namespace {

// CLI11's own conversion takes 010 for 8, and the largest integer for one that is too large.
template <class Number>
void add_number(CLI::App& app, const std::string& names, Number& value, const std::string& help, const char* kind) {
    const auto read = [&value](const CLI::results_t& words) {
        const std::string& word = words.back();
        const char* end = word.data() + word.size();
        const std::from_chars_result result = std::from_chars(word.data() + word.starts_with('+'), end, value);
        return result.ec == std::errc{} && result.ptr == end;
    };
    app.add_option(names, read, help)->type_name(kind)->default_str(CLI::detail::to_string(value));
}

}  // namespace

CommandLine::CommandLine(const std::string& program, const std::string& description)
    : app_(std::make_unique<CLI::App>(description, program)) {
    app_->option_defaults()->take_last();
    app_->set_version_flag("--version", program + " " ANYBLAS_VERSION_STRING);
}

CommandLine::~CommandLine() = default;

void CommandLine::option(const std::string& names, std::string& value, const std::string& help) {
    app_->add_option(names, value, help)->default_str(value);
}

void CommandLine::option(const std::string& names, i64& value, const std::string& help) {
    add_number(*app_, names, value, help, "INT");
}

void CommandLine::option(const std::string& names, double& value, const std::string& help) {
    add_number(*app_, names, value, help, "REAL");
}

void CommandLine::flag(const std::string& names, bool& value, const std::string& help) {
    app_->add_flag_callback(names, [&value] { value = true; }, help);
}

void CommandLine::parse(int argc, char** argv) {
    constexpr int usage_error = 2;
    try {
        app_->parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        std::exit(app_->exit(error) == 0 ? 0 : usage_error);
    }
}

void CommandLine::parse(std::vector<std::string> words) {
    std::ranges::reverse(words);
    app_->parse(words);
}

bool CommandLine::is_given(const std::string& name) const { return app_->count(name) > 0; }

}  // namespace anyblas::clients
