// The readers of bench logs, of profile logs and other YAML, and of rocblas-gemm-tune's CSV. Each gets every input.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

#include "common/workload.hpp"
#include "common/yaml_calls.hpp"
#include "fuzz/properties.hpp"

using namespace anyblas;
using namespace anyblas::clients;

namespace {

constexpr size_t most_calls = 3;  // of one input, as parsing their flags is slow

void check_reader(const std::string& path, void (*read_lines)(CallLines&), WorkloadFormat format, bool is_thorough) {
    CallLines lines(path);
    try {
        read_lines(lines);
        // This declares the flags anew, which takes as long as a hundred inputs.
        if (is_thorough && lines.lines().size() <= most_calls) read_workload(path, {}, {}, format);
    } catch (const std::runtime_error& error) {
        fuzz::require(std::string_view(error.what()).find(path) != std::string_view::npos, "a refusal names the file");
    }
    for (size_t i = 0; i < std::min(lines.lines().size(), most_calls); ++i) {
        std::string line;
        try {
            line = parse_case(lines.lines()[i].flags).bench_line();
        } catch (const std::runtime_error&) {
            continue;
        }
        fuzz::require(parse_case(line).bench_line() == line, "a call's bench line is that call");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const int file = memfd_create("log", 0);
    static const std::string path = "/proc/self/fd/" + std::to_string(file);
    fuzz::require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
                  "it is written");
    const bool is_thorough = size % 64 == 0;
    check_reader(path, read_bench_lines, WorkloadFormat::bench_lines, is_thorough);
    check_reader(path, read_yaml_calls, WorkloadFormat::yaml, is_thorough);
    check_reader(path, read_csv_calls, WorkloadFormat::csv, is_thorough);
    return 0;
}
