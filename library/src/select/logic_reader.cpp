// Reads a logic file, and refuses anything in it that it does not understand.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "runtime/error.hpp"
#include "runtime/files.hpp"
#include "select/bounded_yaml.hpp"
#include "select/logic.hpp"

namespace anyblas {
namespace {

constexpr size_t largest_logic = 4 * mebibyte;

using Names = std::vector<std::string_view>;

std::string join(const Names& names) {
    std::string text;
    for (const std::string_view name : names) text += fmt::format("{}{}", text.empty() ? "" : ", ", name);
    return text;
}

[[noreturn]] void reject(const YAML::Node& node, const std::string& cause) {
    throw YAML::Exception(node.Mark(), cause);
}

std::string text_of(const YAML::Node& node, std::string_view what) {
    if (!node.IsScalar()) reject(node, fmt::format("{} must be a single value", what));
    return node.Scalar();
}

// An empty `allowed` admits any key.
void check_mapping(const YAML::Node& node, std::string_view what, const Names& allowed = {}) {
    if (!node.IsMap()) reject(node, fmt::format("{} must be a mapping of keys to values", what));
    std::set<std::string> seen;
    for (const auto& item : node) {
        const std::string key = text_of(item.first, "a key");
        if (!seen.insert(key).second) reject(item.first, fmt::format("'{}' appears twice in {}", key, what));
        if (item.second.IsNull() && key != "sizes") reject(item.first, fmt::format("'{}' has no value", key));
        if (!allowed.empty() && std::find(allowed.begin(), allowed.end(), key) == allowed.end()) {
            reject(item.first, fmt::format("unknown key '{}' in {}; expected {}", key, what, join(allowed)));
        }
    }
}

YAML::Node required(const YAML::Node& mapping, std::string_view key) {
    YAML::Node value = mapping[std::string(key)];
    if (!value) reject(mapping, fmt::format("'{}' is missing", key));
    return value;
}

// A single value stands for a list of one.
std::vector<YAML::Node> list_of(const YAML::Node& node, std::string_view what) {
    if (node.IsScalar()) return {node};
    if (!node.IsSequence()) reject(node, fmt::format("{} must be a list", what));
    return {node.begin(), node.end()};
}

i64 integer_of(const YAML::Node& node, std::string_view what, i64 low, i64 high) {
    const std::string text = text_of(node, what);
    // yaml-cpp would read 0128 or 064 as octal.
    const bool padded = text.size() > 1 && text[0] == '0';
    i64 value = 0;
    if (padded || !YAML::convert<i64>::decode(node, value) || value < low || value > high) {
        reject(node, fmt::format("{} must be a whole number from {} to {}, not '{}'", what, low, high, text));
    }
    return value;
}

double amount_of(const YAML::Node& node, std::string_view what) {
    double value = 0;
    if (!YAML::convert<double>::decode(node, value) || !is_amount(value)) {
        reject(node, fmt::format("{} must be a positive number, not '{}'", what, text_of(node, what)));
    }
    return value;
}

class Reader {
public:
    Reader(std::string path, std::string name, Outdated outdated)
        : path_(std::move(path)), name_(std::move(name)), outdated_(outdated) {}

    LogicFile read(const YAML::Node& root) {
        // The version comes first: a newer file should not be refused for its new keys.
        check_mapping(root, "a logic file");
        const YAML::Node format = required(root, "format");
        if (integer_of(format, "format", 1, std::numeric_limits<int>::max()) > logic_format) {
            reject(format, fmt::format("format {} is newer than this anyBLAS, which reads up to {}", format.Scalar(),
                                       logic_format));
        }
        check_mapping(root, "a logic file", {"format", "targets", "origin", "hardware", "solutions", "sizes"});
        for (const YAML::Node& target : list_of(required(root, "targets"), "targets")) {
            file_.targets.push_back(text_of(target, "a target"));
        }
        const bool measured = read_origin(required(root, "origin"));
        if (const YAML::Node hardware = root["hardware"]) read_hardware(hardware);
        if (const YAML::Node solutions = root["solutions"]) {
            check_mapping(solutions, "solutions");
            for (const auto& item : solutions) read_solution(item.first.Scalar(), item.second);
        }
        if (const YAML::Node sizes = root["sizes"]; sizes && !sizes.IsNull()) {
            if (!measured) reject(sizes, "only a measured file may have sizes");
            for (const YAML::Node& size : list_of(sizes, "sizes")) read_size(size);
        }
        return std::move(file_);
    }

private:
    // What a label stands for. Its kernel is null if this build lacks it.
    struct Labelled {
        KernelOfOperation of;
        std::vector<Parameter> parameters;
    };

    void lacks(const YAML::Node& node, const std::string& cause) {
        if (outdated_ == Outdated::refuse) reject(node, cause);
        if (file_.outdated.empty()) file_.outdated = describe(path_, YAML::Exception(node.Mark(), cause));
    }

    std::optional<Types> types_of(const YAML::Node& node, const KernelTemplate& kernel) {
        const std::string letters = text_of(node, "types");
        const std::optional<Types> types = find_types(kernel, letters);
        if (!types) lacks(node, fmt::format("{} has no types '{}'; it has {}", kernel.name, letters, kernel.types));
        return types;
    }

    std::optional<int> layout_of(const YAML::Node& node, const Operation& operation) {
        const std::string name = text_of(node, "a layout");
        const std::optional<int> layout = find_layout(operation, name);
        if (!layout) {
            Names known = operation.layouts;
            known.emplace_back("any");
            lacks(node, fmt::format("{} has no layout '{}'; it has {}", operation.name, name, join(known)));
        }
        return layout;
    }

    bool read_origin(const YAML::Node& origin) {
        check_mapping(origin, "origin", {"kind", "device", "date"});
        const YAML::Node kind = required(origin, "kind");
        std::string text = text_of(kind, "kind");
        const bool measured = text == "measured";
        if (measured) {
            text += fmt::format(" on {}, {}", text_of(required(origin, "device"), "device"),
                                text_of(required(origin, "date"), "date"));
        } else if (text != "modelled") {
            reject(kind, fmt::format("kind must be measured or modelled, not '{}'", text));
        }
        file_.logic.origins[name_] = text;
        return measured;
    }

    void read_hardware(const YAML::Node& hardware) {
        check_mapping(hardware, "hardware");
        for (const auto& item : hardware) {
            const std::string& key = item.first.Scalar();
            if (key == "rates") {
                check_mapping(item.second, "rates");
                for (const auto& rate : item.second) {
                    file_.logic.hardware["rates." + rate.first.Scalar()] = amount_of(rate.second, rate.first.Scalar());
                }
            } else if (find_machine_member(key) != nullptr) {
                file_.logic.hardware[key] = amount_of(item.second, key);
            } else {
                lacks(item.first, fmt::format("unknown key '{}' in hardware", key));
            }
        }
    }

    // One that is missing or out of range is left out.
    std::vector<Parameter> parameters_of(const YAML::Node& node, const std::string& what,
                                         const KernelTemplate& kernel) {
        const std::vector<ParameterRule> rules = parameter_rules(kernel);
        Names keys = {"kernel", "types", "layouts"};
        for (const ParameterRule& rule : rules) keys.push_back(rule.name);
        const auto tolerate = [&](const auto& read) {
            try {
                read();
            } catch (const YAML::Exception& error) {
                if (outdated_ == Outdated::refuse) throw;
                lacks(node, error.msg);
            }
        };
        tolerate([&] { check_mapping(node, what, keys); });
        std::vector<Parameter> parameters;
        for (const ParameterRule& rule : rules) {
            const std::string name(rule.name);
            const bool preset = rule.preset >= 0 && !node[name];
            tolerate([&] {
                const i64 value = preset ? rule.preset : integer_of(required(node, name), name, rule.low, rule.high);
                parameters.push_back({name, static_cast<int>(value)});
            });
        }
        return parameters;
    }

    void read_solution(const std::string& label, const YAML::Node& node) {
        const std::string what = fmt::format("solution '{}'", label);
        check_mapping(node, what);
        const YAML::Node kernel_name = required(node, "kernel");
        auto& [of, parameters] = labels_[label];
        of = find_kernel_template(text_of(kernel_name, "kernel"));
        if (of.kernel == nullptr)
            return lacks(kernel_name, fmt::format("there is no kernel '{}'", kernel_name.Scalar()));
        parameters = parameters_of(node, what, *of.kernel);
        const bool is_whole = parameters.size() == parameter_rules(*of.kernel).size();

        std::vector<std::optional<int>> layouts = {any_layout};
        if (const YAML::Node listed = node["layouts"]) {
            layouts.clear();
            for (const YAML::Node& layout : list_of(listed, "layouts"))
                layouts.push_back(layout_of(layout, *of.operation));
        }
        const std::vector<YAML::Node> all_types = list_of(required(node, "types"), "types");
        if (all_types.empty() || layouts.empty()) reject(node, fmt::format("{} lists no types or no layouts", what));
        listed_solutions_ += all_types.size() * layouts.size();
        if (listed_solutions_ > most_logic_entries)
            reject(node, fmt::format("it passes the limit of {} solutions", most_logic_entries));
        for (const YAML::Node& letters : all_types) {
            const std::optional<Types> types = types_of(letters, *of.kernel);
            for (const std::optional<int> layout : layouts) {
                if (!is_whole || !types || !layout) continue;
                file_.logic.solutions.push_back(make_solution(of, *types, *layout, parameters, name_));
                file_.logic.solutions.back().line = node.Mark().line + 1;
            }
        }
    }

    std::optional<u32> traits_of(const YAML::Node& node) {
        u32 traits = 0;
        for (const YAML::Node& name : node ? list_of(node, "traits") : std::vector<YAML::Node>()) {
            const std::optional<u32> trait = find_trait(text_of(name, "a trait"));
            if (!trait) {
                lacks(name, fmt::format("unknown trait '{}'; expected {}", name.Scalar(), join(trait_names(~0U))));
                return std::nullopt;
            }
            traits |= *trait;
        }
        return traits;
    }

    void read_size(const YAML::Node& node) {
        check_mapping(node, "a size",
                      {"solution", "split", "types", "layout", "traits", "m", "n", "k", "batch", "gflops"});
        if (file_.logic.sizes.size() == most_logic_entries)
            reject(node, fmt::format("it passes the limit of {} sizes", most_logic_entries));
        const YAML::Node label = required(node, "solution");
        const auto found = labels_.find(text_of(label, "solution"));
        if (found == labels_.end()) reject(label, fmt::format("this file has no solution '{}'", label.Scalar()));
        const auto& [of, parameters] = found->second;
        if (of.kernel == nullptr) return;

        const std::optional<Types> types = types_of(required(node, "types"), *of.kernel);
        const std::optional<int> layout =
            of.operation->layouts.empty() ? 0 : layout_of(required(node, "layout"), *of.operation);
        if (layout == any_layout) reject(node["layout"], "a size was measured in one layout, not 'any'");
        const std::optional<u32> traits = traits_of(node["traits"]);
        if (!types || !layout || !traits) return;

        const auto size = [&](const char* key, i64 high = std::numeric_limits<i64>::max()) {
            return node[key] ? integer_of(node[key], key, 1, high) : 1;
        };
        const Problem problem{of.operation, *types, *layout, *traits, size("m"), size("n"), size("k"), size("batch")};
        file_.logic.sizes.push_back({problem, std::string(of.kernel->name), parameters,
                                     static_cast<int>(size("split", max_split)),
                                     node["gflops"] ? amount_of(node["gflops"], "gflops") : 0, name_});
    }

    std::string path_, name_;
    Outdated outdated_;
    LogicFile file_;
    std::map<std::string, Labelled> labels_;
    size_t listed_solutions_ = 0;
};

}  // namespace

LogicFile parse_logic(const std::string& text, const std::string& path, const std::string& name, Outdated outdated) {
    try {
        const std::vector<YAML::Node> documents = load_yaml(text);
        if (documents.empty()) throw YAML::Exception(YAML::Mark(), "the file is empty");
        if (documents.size() > 1) reject(documents[1], "a logic file holds one YAML document");
        return Reader(path, name, outdated).read(documents[0]);
    } catch (const YAML::Exception& error) {
        throw Error(Failure::bad_file, describe(path, error));
    }
}

LogicFile read_logic(const std::string& path, const std::string& name, Outdated outdated) {
    std::string text;
    try {
        text = read_file(path, largest_logic);
    } catch (const Error& error) {
        throw Error(Failure::bad_file, fmt::format("{}: {}", path, error.what()));
    }
    return parse_logic(text, path, name, outdated);
}

}  // namespace anyblas
