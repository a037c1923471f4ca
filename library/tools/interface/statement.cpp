#include "statement.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace anyblas::interface {
namespace {

struct Word {
    std::string_view word, c_type, array, field;
};

// Arguments of one word. "int" is as wide as the function says.
constexpr Word plain_words[] = {
    {"transA", "rocblas_operation", "", "trans_a"},
    {"transB", "rocblas_operation", "", "trans_b"},
    {"uplo", "rocblas_fill", "", "uplo"},
    {"side", "rocblas_side", "", "side"},
    {"diag", "rocblas_diagonal", "", "diag"},
    {"m", "int", "", "m"},
    {"n", "int", "", "n"},
    {"k", "int", "", "k"},
    {"kl", "int", "", "kl"},
    {"ku", "int", "", "ku"},
    {"batch_count", "int", "", "batch"},
    {"compute_type", "rocblas_datatype", "", "compute_type"},
    {"execution_type", "rocblas_datatype", "", "compute_type"},
    {"ex3_compute_type", "rocblas_computetype", "", "compute_type"},
    {"input_type", "rocblas_datatype", "a", "type"},
    {"output_type", "rocblas_datatype", "c", "type"},
    {"algo", "rocblas_gemm_algo", "", "algo"},
    {"solution_index", "int32_t", "", "solution_index"},
    {"flags", "uint32_t", "", "flags"},
    {"geam_ex_op", "rocblas_geam_ex_operation", "", "geam_operation"},
    {"list_array", "rocblas_int*", "result", "data"},
    {"list_size", "rocblas_int*", "param", "data"},
};

struct Pointer {
    std::string_view word, array;
};
constexpr Pointer pointers[] = {
    {"alpha", "alpha"}, {"beta", "beta"}, {"A", "a"},         {"AP", "a"},         {"a", "a"},
    {"d1", "a"},        {"B", "b"},       {"b", "b"},         {"d2", "b"},         {"C", "c"},
    {"c", "c"},         {"D", "d"},       {"x", "x"},         {"x1", "x"},         {"y", "y"},
    {"y1", "y"},        {"s", "s"},       {"param", "param"}, {"invA", "inverse"}, {"result", "result"},
};

struct Letter {
    std::string_view word, c_type, datatype, real;
};
constexpr Letter letters[] = {
    {"h", "rocblas_half", "f16_r", "h"},
    {"b", "rocblas_bfloat16", "bf16_r", "b"},
    {"s", "float", "f32_r", "s"},
    {"d", "double", "f64_r", "d"},
    {"c", "rocblas_float_complex", "f32_c", "s"},
    {"z", "rocblas_double_complex", "f64_c", "d"},
};

struct Form {
    std::string_view word, suffix, doc;
};
constexpr Form forms[] = {
    {"plain", "", ""},
    {"batched", "_batched", " For each entry of a batch, given as device arrays of pointers."},
    {"strided", "_strided_batched", " For each entry of a batch, a stride of elements apart."},
};

constexpr std::string_view keys[] = {"doc",   "args",   "types",           "forms",       "name",   "routine",
                                     "bench", "header", "checks_in_query", "implemented", "netlib", "netlib_name"};

template <class Entry, size_t N>
const Entry& look_up(const Entry (&table)[N], std::string_view word, std::string_view what) {
    for (const Entry& entry : table) {
        if (entry.word == word) return entry;
    }
    throw std::runtime_error(fmt::format("unknown {} '{}'", what, word));
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        if (!part.empty()) parts.push_back(part);
    }
    return parts;
}

std::string substitute(std::string pattern, char mark, std::string_view text) {
    if (const size_t at = pattern.find(mark); at != std::string::npos) pattern.replace(at, 1, text);
    return pattern;
}

// Turns the arguments of a statement into the parameters of one of its functions.
class ArgumentReader {
public:
    explicit ArgumentReader(Function& function) : function_(function) {}

    void read(const std::string& list) {
        for (const std::string& argument : split(list, ',')) read_argument(split(argument, ' '));
        if (!find("batch_count")) read_word("batch_count");
        if (!function_.types.empty()) complete("compute_type", datatype(letter(function_.types.size() == 3 ? 2 : 0)));
        for (const auto& [array, rule] : derived_types_) complete(array + ".type", derived_type(rule));
    }

private:
    void read_argument(std::vector<std::string> words) {
        const auto take = [&](std::string_view word) {
            if (words.empty() || words.front() != word) return false;
            words.erase(words.begin());
            return true;
        };
        Parameter pointer{.field = "data"};
        bool is_pointer = false;
        for (const char* access : {"in", "out", "inout"}) {
            if (take(access)) pointer.access = access, is_pointer = true;
        }
        for (const char* place : {"scalar", "scalars"}) {
            if (take(place)) pointer.place = place, is_pointer = true;
        }
        if (words.empty()) throw std::runtime_error("an argument has no name");

        const std::vector<std::string> name_and_rule = split(words.front(), ':');
        pointer.name = name_and_rule.at(0);
        if (pointer.name == "alpha" || pointer.name == "beta") {
            pointer.place = "scalar";
        } else if (pointer.name == "result") {
            pointer.place = "results";
            pointer.access = "out";
        } else if (!is_pointer) {
            if (words.size() > 1) throw std::runtime_error(fmt::format("'{}' lacks in, out or inout", pointer.name));
            return read_word(words.front());
        }
        words.erase(words.begin());
        read_pointer(pointer, name_and_rule.size() > 1 ? name_and_rule[1] : "", words);
    }

    void read_word(const std::string& text) {
        if (text == "batch_count" && function_.form == "plain") return;
        const Word& word = look_up(plain_words, text, "argument");
        Parameter parameter{text, word.c_type == "int" ? integer() : std::string(word.c_type), "",
                            std::string(word.array), std::string(word.field)};
        if (word.field == "data") parameter.access = "inout", parameter.place = "host";
        function_.parameters.push_back(parameter);
    }

    // `followers` are the pointer's type argument and its leading dimension or increment.
    void read_pointer(Parameter pointer, const std::string& rule, const std::vector<std::string>& followers) {
        pointer.array = look_up(pointers, pointer.name, "array").array;
        const bool per_entry = pointer.place == "array" || pointer.place == "scalars";
        pointer.c_type = fmt::format("{}{}*", pointer.access == "in" ? "const " : "", element(pointer.array, rule));
        if (per_entry && function_.form == "batched" && !function_.is_ex) {
            pointer.c_type += " const";
            pointer.suffix = "[]";
        }
        function_.parameters.push_back(pointer);

        const auto follow = [&](const std::string& name, const std::string& c_type, const char* field) {
            function_.parameters.push_back({name, c_type, "", pointer.array, field, pointer.access, pointer.place});
        };
        bool has_type = !function_.is_ex;
        for (const std::string& word : followers) {
            const bool is_type = word.ends_with("_type");
            follow(word, is_type ? "rocblas_datatype" : integer(), is_type ? "type" : "ld");
            has_type |= is_type;
        }
        if (per_entry && function_.form == "strided") follow("stride_" + pointer.name, "rocblas_stride", "stride");
        if (!has_type) derived_types_.emplace_back(pointer.array, rule);
    }

    // The C type that a pointer points to. Records its datatype where the function's name fixes it.
    std::string element(const std::string& array, const std::string& rule) {
        if (function_.is_ex) return "void";
        if (rule == "index") {
            complete(array + ".type", "rocblas_datatype_i32_r");
            return integer();
        }
        if (!rule.empty() && rule != "real" && rule != "2" && rule != "3") {
            throw std::runtime_error(fmt::format("unknown type suffix ':{}'", rule));
        }
        const Letter& type =
            rule == "real" ? look_up(letters, letter(0).real, "type") : letter(rule.empty() ? 0 : rule[0] - '1');
        complete(array + ".type", datatype(type));
        return std::string(type.c_type);
    }

    std::string derived_type(const std::string& rule) const {
        if (rule.empty()) return "call.compute_type";
        if (rule == "real") return "real_datatype(call.compute_type)";
        if (const Parameter* source = find(rule)) return "call." + source->member();
        throw std::runtime_error(fmt::format("':{}' names no argument", rule));
    }

    const Letter& letter(size_t index) const {
        return look_up(letters, function_.types.substr(std::min(index, function_.types.size() - 1), 1), "type letter");
    }
    static std::string datatype(const Letter& type) { return fmt::format("rocblas_datatype_{}", type.datatype); }
    std::string integer() const { return function_.is_64 ? "int64_t" : "rocblas_int"; }

    const Parameter* find(std::string_view name) const {
        for (const Parameter& parameter : function_.parameters) {
            if (parameter.name == name) return &parameter;
        }
        return nullptr;
    }
    void complete(const std::string& member, const std::string& value) {
        function_.completions.push_back(fmt::format("call.{} = {};", member, value));
    }

    Function& function_;
    std::vector<std::pair<std::string, std::string>> derived_types_;
};

std::string joined(const YAML::Node& node) {
    if (node.IsScalar()) return node.Scalar();
    std::string text;
    for (const YAML::Node& part : node) text += part.as<std::string>() + ",";
    return text;
}

void expand(const std::string& key, const YAML::Node& node, std::vector<Function>& functions) {
    for (const auto& entry : node) {
        if (std::ranges::count(keys, entry.first.Scalar()) == 0) {
            throw std::runtime_error(fmt::format("unknown key '{}'", entry.first.Scalar()));
        }
    }
    if (!node["doc"] || !node["args"]) throw std::runtime_error("a statement needs doc and args");
    const auto text = [&](const char* name, const std::string& otherwise) {
        return node[name].as<std::string>(otherwise);
    };

    Function common{.statement = key,
                    .routine = text("routine", key),
                    .header = text("header", "functions"),
                    .implemented = text("implemented", "true"),
                    .is_ex = !node["types"],
                    .checks_in_query = node["checks_in_query"].as<bool>(false)};
    const std::string stem = key.ends_with("_ex") ? key.substr(0, key.size() - 3) + "*_ex" : key + "*";
    std::vector<std::string> form_words = split(text("forms", "plain batched strided 64"), ' ');
    const bool has_64 = std::erase(form_words, "64") > 0;

    for (const std::string& variant : common.is_ex ? std::vector<std::string>{""} : split(text("types", ""), ' ')) {
        const size_t equals = variant.find('=');
        const std::string prefix = variant.substr(0, equals), pattern = text("name", "?" + stem);
        const std::string name = substitute(pattern, '?', prefix);
        const bool is_in_netlib =
            text("netlib", "") == "all" || std::ranges::count(split(text("netlib", ""), ' '), prefix) > 0;
        common.types = equals == std::string::npos ? variant : variant.substr(equals + 1);
        for (const std::string& form_word : form_words) {
            const Form& form = look_up(forms, form_word, "form");
            for (const bool is_64 : {false, true}) {
                if (is_64 && !has_64) continue;
                Function& function = functions.emplace_back(common);
                function.name = fmt::format("rocblas_{}{}", substitute(name, '*', form.suffix), is_64 ? "_64" : "");
                function.bench = common.implemented == "false" ? "" : substitute(text("bench", stem), '*', form.suffix);
                function.doc = text("doc", "") + std::string(function.bench.empty() ? "" : form.doc);
                function.form = form_word;
                function.is_64 = is_64;
                if (is_in_netlib && form_word == "plain" && !is_64) {
                    function.netlib_name = substitute(substitute(text("netlib_name", pattern), '?', prefix), '*', "");
                }
                ArgumentReader(function).read(joined(node["args"]));
            }
        }
    }
}

}  // namespace

std::vector<Function> read_functions(const std::string& path) {
    std::vector<Function> functions;
    int line = 0;
    try {
        for (const auto& statement : YAML::LoadFile(path)) {
            line = statement.first.Mark().line + 1;
            expand(statement.first.Scalar(), statement.second, functions);
        }
    } catch (const YAML::Exception& error) {
        throw std::runtime_error(fmt::format("{}:{}: {}", path, std::max(error.mark.line + 1, line), error.msg));
    } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format("{}:{}: {}", path, line, error.what()));
    }
    return functions;
}

}  // namespace anyblas::interface
