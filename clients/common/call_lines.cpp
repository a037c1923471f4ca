#include "common/call_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "text/gemm_csv.hpp"
#include "text/lines.hpp"
#include "text/spelling.hpp"

namespace anyblas::clients {
namespace {

// A comment starts at a word.
std::string_view without_comment(std::string_view line) {
    for (size_t at = line.find('#'); at != line.npos; at = line.find('#', at + 1)) {
        if (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t') return line.substr(0, at);
    }
    return line;
}

// What follows the program's name, which may follow a prefix such as an MPI rank or an unfinished line of output.
std::optional<std::string_view> flags_after_program(std::string_view line) {
    for (const std::string_view name : {"rocblas-bench", "anyblas-bench"}) {
        for (size_t at = line.find(name); at != line.npos; at = line.find(name, at + 1)) {
            const std::string_view rest = line.substr(at + name.size()), flags = trimmed(rest);
            if (!rest.starts_with('-') && flags.starts_with('-') && flags.size() > 1 && flags[1] != ' ') return flags;
        }
    }
    return std::nullopt;
}

bool starts_like_a_call(std::string_view line) {
    return std::ranges::any_of(std::array{"-f", "--function", "--api"}, [&](std::string_view flag) {
        return line.starts_with(flag) && line.find_first_of(" \t=") == flag.size();
    });
}

bool names_a_function(std::string_view line) {
    const std::vector<std::string> words = split_words(line.substr(0, CallLines::longest_call));
    return words.size() > 1 && (words[0] == "--api" || std::ranges::any_of(all_functions(), [&](const Function& known) {
                                    return words[1] == known.bench;
                                }));
}

class BenchLogReader {
public:
    explicit BenchLogReader(CallLines& calls) : calls_(calls) {}

    void read() {
        for_each_line(calls_.path(), [&](std::string_view line, size_t number) { read_line(trimmed(line), number); });
        if (!unfinished_.flags.empty()) calls_.add(unfinished_);
        // Among a log's lines, one that only starts with -f is the program's own output.
        if (!is_log_ && !doubtful_.flags.empty()) calls_.add(doubtful_);
    }

private:
    void read_line(std::string_view line, size_t number) {
        if (!unfinished_.flags.empty()) return extend(line);
        if (line.starts_with('#')) return read_comment(line.substr(0, CallLines::longest_call));
        // Output before the program's name may hold a #.
        const std::optional<std::string_view> flags =
            flags_after_program(starts_like_a_call(line) ? without_comment(line) : line);
        if (!flags && !starts_like_a_call(line)) return;
        is_log_ |= flags.has_value();
        if (flags || names_a_function(line)) {
            unfinished_ = {"", class_name_, number};
            extend(flags.value_or(line));
        } else if (doubtful_.flags.empty()) {
            doubtful_ = {std::string(without_comment(line)), class_name_, number};
        }
    }

    void read_comment(std::string_view line) {
        const std::vector<std::string> words = split_words(line);
        if (words.size() > 2 && words[0] == "#" && words[1] == "class") {
            class_name_ = excerpt(words[2].substr(0, words[2].find(':')));
        }
    }

    // As in a shell, a backslash carries the call on to the next line.
    void extend(std::string_view text) {
        text = trimmed(without_comment(text));
        unfinished_.flags += text;
        if (text.ends_with('\\') && unfinished_.flags.size() <= CallLines::longest_call) {
            unfinished_.flags.back() = ' ';
        } else {
            calls_.add(std::exchange(unfinished_, {}));
        }
    }

    CallLines& calls_;
    std::string class_name_;
    CallLine unfinished_, doubtful_;
    bool is_log_ = false;
};

}  // namespace

void CallLines::add(CallLine line) {
    if (line.flags.size() > longest_call) {
        reject_line(path_, line.number, fmt::format("the call is longer than {} characters", longest_call));
    }
    const auto [known, is_new] = positions_.emplace(line.class_name + '\n' + line.flags, lines_.size());
    if (!is_new) {
        i64& count = lines_[known->second].count;
        count = std::min(count + line.count, i64{1} << 60);
    } else if (lines_.size() < most_calls) {
        lines_.push_back(std::move(line));
    } else {
        reject_line(path_, line.number,
                    fmt::format("there are more than {} distinct calls; split the file", most_calls));
    }
}

void read_bench_lines(CallLines& calls) { BenchLogReader(calls).read(); }

void read_csv_calls(CallLines& calls) {
    // In the order of Form.
    const Function* const functions[] = {find_function("rocblas_gemm_ex"), find_function("rocblas_gemm_batched_ex"),
                                         find_function("rocblas_gemm_strided_batched_ex")};
    for (GemmRow& row : read_gemm_csv(calls.path())) {
        const Function& function = *functions[static_cast<int>(row.call.form)];
        row.call.solution_index = 0;
        const Flags arguments = argument_flags(function, row.call, {c64{row.alpha, 0}, c64{row.beta, 0}, true});
        calls.add({to_string(function_flags(function)) + to_string(arguments), "", row.line});
    }
}

std::vector<std::string> split_words(std::string_view line) {
    std::vector<std::string> words;
    while (!(line = trimmed(line)).empty()) {
        std::string_view word = line.substr(0, line.find_first_of(" \t"));
        line.remove_prefix(word.size());
        const bool is_quoted = word.size() > 2 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0];
        words.emplace_back(is_quoted ? word.substr(1, word.size() - 2) : word);
    }
    return words;
}

}  // namespace anyblas::clients
