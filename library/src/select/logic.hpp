// Tuning logic: the solutions that an ISA has, and which of them won at which size. docs/tuning.md has the format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "select/solution.hpp"

namespace anyblas {

inline constexpr int logic_format = 1;
// Of solutions, and of sizes, in one logic file or catalog.
inline constexpr size_t most_logic_entries = 32768;

// Whether it can be a figure of the hardware, or a rate.
inline bool is_amount(double value) { return value > 0 && value < 1e15; }

// A measured winner. It names its solution by value, so that it outlives changes to the catalog.
struct SizeEntry {
    Problem problem;
    std::string kernel;
    std::vector<Parameter> parameters;
    int split = 1;
    double gflops = 0;
    std::string file;
};

// Members of Machine by name; rates are "rates.<name>".
using Hardware = std::map<std::string, double>;

struct Logic {
    Hardware hardware;
    std::vector<Solution> solutions;
    std::vector<SizeEntry> sizes;
    std::map<std::string, std::string> origins;  // of each file: "modelled", or "measured on <device>, <date>"
};

struct LogicFile {
    std::vector<std::string> targets;
    Logic logic;
    std::string outdated;  // with Outdated::keep: where and what the first such thing is

    // The length of the longest of `targets` that matches, which ranks files from general to specific.
    std::optional<size_t> specificity(std::string_view isa) const;
};

// What to do about a kernel, parameter, type, layout or trait that this build lacks. A file of an earlier release may
// well name one, and its sizes still say which of today's solutions is the nearest.
enum class Outdated { refuse, keep };

// `name` is how the file is called in catalogs and explanations. Throws Failure::bad_file with path, line and cause.
LogicFile read_logic(const std::string& path, const std::string& name, Outdated outdated = Outdated::refuse);
LogicFile parse_logic(const std::string& text, const std::string& path, const std::string& name, Outdated outdated);

// The hardware figures of `more` win, and a solution that both have is kept once.
void add_logic(Logic& logic, const Logic& more);
// The union of the files that match the ISA. The more specific file's hardware figures win.
Logic merge_logic(const std::vector<LogicFile>& files, std::string_view isa);

// The names that logic and catalogs use.
struct KernelOfOperation {
    const Operation* operation = nullptr;
    const KernelTemplate* kernel = nullptr;
};
KernelOfOperation find_kernel_template(std::string_view name);
std::optional<Types> find_types(const KernelTemplate& kernel, std::string_view letters);
std::optional<int> find_layout(const Operation& operation, std::string_view name);
std::string_view layout_name(const Operation& operation, int layout);
std::optional<u32> find_trait(std::string_view name);
std::vector<std::string_view> trait_names(u32 traits);
// Such as "gemm sss NN m=64 n=64 k=64 reads_c".
std::string to_string(const Problem& problem);
// Null if Machine has no such member.
double Machine::* find_machine_member(std::string_view name);

// The template's rules, with those that every GPU kernel has.
std::vector<ParameterRule> parameter_rules(const KernelTemplate& kernel);
Solution make_solution(KernelOfOperation of, Types types, int layout, std::vector<Parameter> parameters,
                       std::string file);

}  // namespace anyblas
