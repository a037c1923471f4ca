// Files of bench lines: a bench log, or a workload with classes.
#pragma once

#include "common/bench_flags.hpp"

namespace anyblas::clients {

struct WorkloadCall {
    Case test;
    RunOptions run;
    std::string class_name;  // from the last "# class NAME" comment
    std::string origin;      // "file:line"
    std::vector<std::string> notes;
};

struct WorkloadFilter {
    std::string classes;   // names with commas between them; empty for all
    std::string function;  // part of -f
};

// "-" is standard input. A bench line starts with the program's name or with a flag that a bench line starts with;
// other lines are skipped. Throws, naming the file and line, for a bench line that is wrong.
std::vector<WorkloadCall> read_workload(const std::string& path, const WorkloadFilter& filter = {},
                                        const RunOptions& defaults = {});

// The call of one bench line.
Case parse_case(const std::string& line);

// Each call twice, with every size scaled by a random factor from 0.5 to 2. A size stays a multiple of 8, or not one,
// and padding is kept. Beyond gemm, options and precision are drawn too.
std::vector<WorkloadCall> draw_workload(const std::vector<WorkloadCall>& calls, std::string_view seed);

}  // namespace anyblas::clients
