#include "common/yaml_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "select/bounded_yaml.hpp"
#include "text/lines.hpp"
#include "text/spelling.hpp"

namespace anyblas::clients {
namespace {

// yaml-cpp needs over a hundred times the size of its input.
constexpr size_t largest_document = size_t{256} << 10, longest_log_entry = 4096, longest_value = 64;
constexpr size_t most_combinations = 4096, most_steps = 500'000;
constexpr YamlLimits limits{.values = 100'000, .depth = 12};

// Values by the bench's flag. The keys that are no flag are `rocblas_function`, `atomics_mode` and `call_count`.
using Settings = std::map<std::string_view, std::string>;
using Alternatives = std::vector<Settings>;

// Keys are compared in lower case.
constexpr std::string_view same_as_flag[] = {"m",
                                             "n",
                                             "k",
                                             "kl",
                                             "ku",
                                             "lda",
                                             "ldb",
                                             "ldc",
                                             "ldd",
                                             "incx",
                                             "incy",
                                             "stride_a",
                                             "stride_b",
                                             "stride_c",
                                             "stride_d",
                                             "stride_x",
                                             "stride_y",
                                             "batch_count",
                                             "uplo",
                                             "side",
                                             "diag",
                                             "alpha",
                                             "alphai",
                                             "beta",
                                             "betai",
                                             "a_type",
                                             "b_type",
                                             "c_type",
                                             "d_type",
                                             "compute_type",
                                             "precision",
                                             "algo",
                                             "solution_index",
                                             "flags",
                                             "geam_ex_op",
                                             "iters",
                                             "cold_iters",
                                             "initialization",
                                             "api",
                                             "math_mode",
                                             "workspace",
                                             "flush_batch_count",
                                             "flush_memory_size",
                                             "pointer_mode",
                                             "misalign",
                                             "inplace",
                                             "outofplace",
                                             "atomics_mode",
                                             "call_count",
                                             "rocblas_function"};
constexpr std::pair<std::string_view, std::string_view> other_spellings[] = {
    {"function", "rocblas_function"}, {"transa", "transposeA"},    {"trans", "transposeA"},
    {"transposea", "transposeA"},     {"transb", "transposeB"},    {"transposeb", "transposeB"},
    {"batch", "batch_count"},         {"ex_type", "compute_type"}, {"execution_type", "compute_type"},
    {"norm_check", "verify"},         {"unit_check", "test"},      {"user_allocated_workspace", "workspace"}};
// They say nothing of the call.
constexpr std::string_view ignored_keys[] = {"name",        "category",  "timing",       "ldinva",
                                             "stride_inva", "inva_size", "stride_param", "stride_s",
                                             "os_flags",    "gpu_arch",  "fortran"};

[[noreturn]] void reject(const YAML::Node& node, const std::string& cause) {
    throw YAML::Exception(node.Mark(), cause);
}

// Empty for a key that is ignored.
std::string_view flag_of(const YAML::Node& key) {
    const std::string name = lower_case(key.Scalar());
    if (const auto* same = std::ranges::find(same_as_flag, name); same != std::end(same_as_flag)) return *same;
    for (const auto& [spelling, flag] : other_spellings) {
        if (spelling == name) return flag;
    }
    if (std::ranges::count(ignored_keys, name) == 0)
        reject(key, fmt::format("unknown key '{}'", excerpt(key.Scalar())));
    return {};
}

// Turns an entry into every combination of its lists.
class Expander {
public:
    Alternatives of_mapping(const YAML::Node& node) {
        if (!node.IsMap()) reject(node, "a call must be a mapping of keys to values");
        Alternatives all(1), merged(1);
        for (const auto& item : node) {
            if (!item.first.IsScalar()) reject(node, "a key must be a single word");
            if (item.first.Scalar() != "<<") {
                all = product(all, of_value(item.first, item.second), item.first, true);
            } else if (!item.second.IsSequence()) {
                merged = product(merged, of_value(item.first, item.second), item.first, false);
            } else {
                for (const YAML::Node& base : item.second) {
                    merged = product(merged, of_value(item.first, base), item.first, false);
                }
            }
        }
        return product(all, merged, node, false);
    }

private:
    // A mapping's keys count as the entry's own, whatever key it stands under: `size: [{M: 1, N: 2}, {M: 3, N: 4}]`.
    Alternatives of_value(const YAML::Node& key, const YAML::Node& value) {
        spend(1, key);
        if (value.IsMap()) return of_mapping(value);
        if (value.IsSequence() && value.size() > 0) {
            Alternatives all;
            for (const YAML::Node& element : value) {
                std::ranges::move(of_value(key, element), std::back_inserter(all));
                limit_combinations(all.size(), key);
            }
            return all;
        }
        const std::string_view flag = flag_of(key);
        if (flag.empty()) return Alternatives(1);
        const std::string& text = value.Scalar();
        if (text.empty()) reject(key, fmt::format("'{}' has no value", key.Scalar()));
        if (text.size() > longest_value || split_words(text) != std::vector{text}) {
            reject(key, fmt::format("'{}' must be one number or word, not '{}'", key.Scalar(), excerpt(text)));
        }
        return {{{flag, text}}};
    }

    // Where both have a key, the first wins, unless that is a mistake.
    Alternatives product(const Alternatives& firsts, const Alternatives& seconds, const YAML::Node& place,
                         bool must_differ) {
        limit_combinations(firsts.size() * seconds.size(), place);
        Alternatives all;
        for (const Settings& first : firsts) {
            for (const Settings& second : seconds) {
                spend(1 + first.size() / 8, place);
                Settings& both = all.emplace_back(first);
                for (const auto& setting : second) {
                    if (!both.insert(setting).second && must_differ)
                        reject(place, fmt::format("'{}' is given twice", setting.first));
                }
            }
        }
        return all;
    }

    static void limit_combinations(size_t count, const YAML::Node& place) {
        if (count > most_combinations)
            reject(place, fmt::format("this makes more than {} combinations", most_combinations));
    }
    void spend(size_t steps, const YAML::Node& place) {
        steps_ += steps;
        if (steps_ > most_steps) reject(place, "the file's lists and aliases expand to too much");
    }

    size_t steps_ = 0;
};

// A C name implies its types; a bare family, with or without the prefix, takes them from other keys.
std::string flags_of_function(std::string name) {
    constexpr std::string_view prefix = "rocblas_";
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
    const Function* function = find_function(std::string(prefix) + name);
    return function && *function->bench != '\0' ? to_string(function_flags(*function)) : " -f " + name;
}

CallLine line_of(const Settings& settings, const YAML::Node& entry) {
    const auto function = settings.find("rocblas_function");
    if (function == settings.end()) reject(entry, "the entry has neither rocblas_function nor function");
    CallLine line{flags_of_function(function->second)};
    for (const auto& [flag, value] : settings) {
        const auto expect = [&, flag = flag, value = value](bool is_right, std::string_view what) {
            if (!is_right) reject(entry, fmt::format("{} is '{}', but must be {}", flag, value, what));
        };
        if (flag == "call_count") {
            const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), line.count);
            expect(error == std::errc{} && *end == '\0' && line.count >= 0 && line.count <= i64{1} << 60, "a count");
        } else if (flag == "atomics_mode") {
            expect(value == "atomics_allowed" || value == "atomics_not_allowed",
                   "atomics_allowed or atomics_not_allowed");
            line.flags += " --" + value;
        } else if (flag == "inplace" || flag == "outofplace") {
            bool is_on = value == "1";
            expect(is_on || value == "0" || YAML::convert<bool>::decode(YAML::Node(value), is_on), "true or false");
            if (is_on) line.flags += ' ' + dashed(flag);
        } else if (flag != "rocblas_function" && (flag != "flags" || value != "none")) {
            line.flags += fmt::format(" {} {}", dashed(flag), value);
        }
    }
    return line;
}

// `first_line` is where the text starts in the file.
void read_text(CallLines& calls, const std::string& text, size_t first_line) {
    try {
        Expander expander;
        for (const YAML::Node& root : load_yaml(text, limits)) {
            // Beside Tests, a mapping holds what aliases name.
            const YAML::Node list = root.IsMap() && root["Tests"] ? root["Tests"] : root;
            if (!list.IsSequence()) reject(list, "expected a list of calls, each starting with '- '");
            if (root.IsMap() && root["Defaults"])
                reject(root["Defaults"], "Defaults is not read; use '<<: *name' in each call");
            for (const YAML::Node& entry : list) {
                for (const Settings& settings : expander.of_mapping(entry)) {
                    CallLine line = line_of(settings, entry);
                    line.number = first_line + entry.Mark().line;
                    calls.add(std::move(line));
                }
            }
        }
    } catch (const YAML::Exception& error) {
        reject_line(calls.path(), first_line + std::max(error.mark.line, 0), error.msg);
    }
}

bool is_yaml(const std::string& text) {
    try {
        return !load_yaml(text, limits).empty();
    } catch (const YAML::Exception&) {
        return false;
    }
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// An entry that is whole on this line, perhaps behind a prefix such as an MPI rank; empty if there is none.
std::string_view one_line_entry(std::string_view line) {
    const size_t key = line.rfind("function:"), start = line.rfind("- {", key), end = line.rfind('}');
    if (key == line.npos || start == line.npos || end == line.npos || end < key) return {};
    const std::string_view entry = line.substr(start, end + 1 - start);
    return entry.size() > longest_log_entry || has(entry, "&") || has(entry, "*") ? "" : entry;
}

// Whether a line that is no whole entry still belongs to one. Skipping it would lose a call without a word.
bool is_part_of_a_call(std::string_view line) {
    const bool is_item = line.starts_with("- ");
    const std::string_view rest = trimmed(line.substr(is_item ? 2 : 0));
    return has(line, "rocblas_function") || (is_item && (rest.starts_with("function:") || rest.starts_with("<<:"))) ||
           (is_item && rest.starts_with('{')) || (line.starts_with("function:") && split_words(line).size() == 2);
}

}  // namespace

// A profile log goes to stderr among other output and may be long, so its entries are read one by one. Any other file
// is a YAML document, and all of it must make sense.
void read_yaml_calls(CallLines& calls) {
    std::string document;
    std::vector<std::pair<std::string, size_t>> entries;
    size_t entry_bytes = 0, too_long_at = 0, part_at = 0;
    bool has_counts = false;
    for_each_line(calls.path(), [&](std::string_view line, size_t number) {
        const std::string_view text = trimmed(line);
        const std::string_view entry = text.starts_with('#') ? "" : one_line_entry(text);
        if (!entry.empty()) {
            constexpr size_t most_entry_bytes = size_t{32} << 20;
            entry_bytes += entry.size();
            if (entries.size() == 2 * CallLines::most_calls || entry_bytes > most_entry_bytes) {
                reject_line(calls.path(), number,
                            "there are more than 100000 entries, or 32 MiB of them; split the file");
            }
            entries.emplace_back(entry, number);
            has_counts |= has(entry, "call_count:");
        } else if (part_at == 0 && !text.starts_with('#') && is_part_of_a_call(text)) {
            part_at = number;
        }
        if (too_long_at == 0 && document.size() + line.size() >= largest_document) too_long_at = number;
        if (too_long_at == 0) (document += text.starts_with("```") ? "" : line) += '\n';
    });
    if (has_counts && part_at == 0) {
        for (const auto& [entry, number] : entries) read_text(calls, entry, number);
    } else if (too_long_at == 0 && (!has_counts || is_yaml(document))) {
        read_text(calls, document, 1);
    } else if (has_counts) {
        reject_line(calls.path(), part_at, "this is not a whole entry of a profile log");
    } else {
        reject_line(calls.path(), too_long_at, "a YAML file that is not a profile log may have 256 KiB at most");
    }
}

}  // namespace anyblas::clients
