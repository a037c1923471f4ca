// Files of calls: a bench log, a workload with classes, a profile log or rocblas-gemm-tune's CSV.
#pragma once

#include "common/bench_flags.hpp"

namespace anyblas::clients {

struct WorkloadCall {
    Case test;
    RunOptions run;
    std::string class_name;  // from the last "# class NAME" comment
    std::string origin;      // "file:line"
    std::vector<std::string> notes;
    i64 count = 1;  // how often the file has it
};

enum class WorkloadFormat : u8 { bench_lines, yaml, csv };

struct WorkloadFilter {
    std::string classes;   // names with commas between them; empty for all
    std::string function;  // part of -f
};

// `list` has commas between its names; an empty one admits all.
bool is_listed(std::string_view name, const std::string& list);

// Each distinct call once. "-" is standard input. Throws, naming the file and line, for a call that is wrong.
std::vector<WorkloadCall> read_workload(const std::string& path, const WorkloadFilter& filter = {},
                                        const RunOptions& defaults = {},
                                        WorkloadFormat format = WorkloadFormat::bench_lines);

// The flags with which a program is told which calls of which file to take.
class WorkloadFlags {
public:
    // The command line must outlive this.
    explicit WorkloadFlags(CommandLine& line);
    WorkloadFlags(const WorkloadFlags&) = delete;
    WorkloadFlags& operator=(const WorkloadFlags&) = delete;

    // Empty if no file is named. Throws if several are.
    std::string path() const;
    std::vector<WorkloadCall> read(const RunOptions& defaults = {}) const;
    bool draws() const { return line_.is_given("--draw"); }
    // The same calls, unless --draw is given.
    std::vector<WorkloadCall> drawn(const std::vector<WorkloadCall>& calls) const;

private:
    const CommandLine& line_;
    std::string replay_, yaml_, csv_, seed_;
    WorkloadFilter filter_;
};

// The call of a bench line's flags. Not for several threads at once.
Case parse_case(const std::string& line);

// Each call twice, with every size scaled by a random factor from 0.5 to 2. A size stays a multiple of 8, or not one,
// and padding is kept. Beyond gemm, options and precision are drawn too.
std::vector<WorkloadCall> draw_workload(const std::vector<WorkloadCall>& calls, std::string_view seed);

}  // namespace anyblas::clients
