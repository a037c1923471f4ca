// rocblas-bench's flags for one call.
#pragma once

#include <map>

#include "common/case.hpp"
#include "common/command_line.hpp"

namespace anyblas::clients {

// How to run a call, as opposed to what the call is.
struct RunOptions {
    i64 iters = 10, cold_iters = 2;
    i64 verify = 0, test = 0;
    i64 math_mode = 0, workspace = 0;
    i64 flush_batch_count = 1, flush_memory_size = 0;
    bool atomics_not_allowed = false, log_function_name = false, log_datatype = false;
};

// Sets the modes and the workspace.
void configure_handle(rocblas_handle handle, const RunOptions& run);

class BenchFlags {
public:
    // Adds the flags to a command line, which must outlive this.
    explicit BenchFlags(CommandLine& line);
    BenchFlags(const BenchFlags&) = delete;
    BenchFlags& operator=(const BenchFlags&) = delete;

    // Back to the defaults, for another line. YAML's have whole numbers as data, and operands without padding.
    void reset(const RunOptions& defaults, bool is_yaml);

    // The rest is for after the parsing.
    bool has_function() const { return !function_.empty(); }
    const std::string& function() const { return function_; }
    // Throws if the flags name no call. Notes on arguments that had to be raised go to `notes`.
    Case to_case(std::vector<std::string>* notes = nullptr) const;
    RunOptions run_options() const;

private:
    const Function& find_function() const;
    int type_of(const std::string& flag) const;
    i64 argument_value(const Function& function, const Argument& argument, const std::string& flag) const;
    void fit_operands(Case& test, std::vector<std::string>* notes) const;

    const CommandLine& line_;
    RunOptions run_;
    std::string function_, precision_, initialization_, pointer_mode_, misalign_, log_both_, ignored_;
    std::map<std::string, std::string> words_;
    std::map<std::string, i64> integers_;
    double alpha_ = 1, alphai_ = 0, beta_ = 0, betai_ = 0;
    i64 api_ = 0;
    bool in_place_ = false, out_of_place_ = false, atomics_allowed_ = false, ignored_switch_ = false;
};

}  // namespace anyblas::clients
