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

void check_reader(const std::string& path, void (*read_lines)(CallLines&), WorkloadFormat format) {
    std::vector<WorkloadCall> calls;
    try {
        // Turning lines into calls is slow, so it is left out for an input that has none or very many.
        CallLines lines(path);
        read_lines(lines);
        if (!lines.lines().empty() && lines.lines().size() <= 16) calls = read_workload(path, {}, {}, format);
    } catch (const std::runtime_error& error) {
        const std::string_view message = error.what();
        fuzz::require(message.find(path) != message.npos, "a refusal names the file");
    }
    for (const WorkloadCall& call : calls) {
        const std::string line = call.test.bench_line();
        fuzz::require(parse_case(line).bench_line() == line, "a call's bench line is that call");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const int file = memfd_create("log", 0);
    static const std::string path = "/proc/self/fd/" + std::to_string(file);
    fuzz::require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
                  "it is written");
    check_reader(path, read_bench_lines, WorkloadFormat::bench_lines);
    check_reader(path, read_yaml_calls, WorkloadFormat::yaml);
    check_reader(path, read_csv_calls, WorkloadFormat::csv);
    return 0;
}
