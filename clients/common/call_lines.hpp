// The distinct calls of a file, as the bench's flags. Every kind of file comes down to this.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "args/element.hpp"

namespace anyblas::clients {

struct CallLine {
    std::string flags, class_name;
    size_t number = 0;  // of the first line that has it
    i64 count = 1;      // how often the program made it
};

class CallLines {
public:
    static constexpr size_t most_calls = 50'000, longest_call = 1024;

    explicit CallLines(std::string path) : path_(std::move(path)) {}

    const std::string& path() const { return path_; }
    const std::vector<CallLine>& lines() const { return lines_; }
    // A repeated call only adds to the count. Throws past the limits.
    void add(CallLine line);

private:
    std::string path_;
    std::vector<CallLine> lines_;
    std::map<std::string, size_t> positions_;
};

// Reads a bench log or a workload.
void read_bench_lines(CallLines& calls);
// Reads rocblas-gemm-tune's CSV.
void read_csv_calls(CallLines& calls);

std::vector<std::string> split_words(std::string_view line);

}  // namespace anyblas::clients
