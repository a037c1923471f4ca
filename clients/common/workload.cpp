#include "common/workload.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "common/routines.hpp"

namespace anyblas::clients {
namespace {

std::vector<std::string> split(const std::string& line) {
    std::istringstream stream(line);
    return {std::istream_iterator<std::string>(stream), {}};
}

bool is_program(std::string_view word) { return word.ends_with("rocblas-bench") || word.ends_with("anyblas-bench"); }

// The flags of a bench line, which may follow a prefix such as an MPI rank; none for any other line.
std::vector<std::string> bench_words(std::vector<std::string> words) {
    words.erase(std::ranges::find_if(words, [](const std::string& word) { return word[0] == '#'; }), words.end());
    const auto program = std::ranges::find_if(words, is_program);
    if (program != words.end()) {
        words.erase(words.begin(), program + 1);
        if (!words.empty() && words[0][0] == '-') return words;
    } else if (!words.empty() && (words[0] == "-f" || words[0] == "--function" || words[0] == "--api")) {
        return words;
    }
    return {};
}

bool is_listed(const std::string& name, const std::string& list) {
    return list.empty() || ("," + list + ",").find("," + name + ",") != std::string::npos;
}

std::vector<WorkloadCall> read_calls(std::istream& input, const std::string& path, const WorkloadFilter& filter,
                                     const RunOptions& defaults) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::vector<WorkloadCall> calls;
    std::string line, class_name;
    for (int number = 1; std::getline(input, line); ++number) {
        if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
        const std::vector<std::string> words = split(line);
        if (words.size() > 2 && words[0] == "#" && words[1] == "class")
            class_name = words[2].substr(0, words[2].find(':'));
        const std::vector<std::string> flag_words = bench_words(words);
        if (flag_words.empty() || !is_listed(class_name, filter.classes)) continue;
        const std::string origin = fmt::format("{}:{}", path, number);
        try {
            CommandLine command_line("anyblas-bench", "");
            BenchFlags flags(command_line, defaults);
            command_line.parse(flag_words);
            if (flags.function().find(filter.function) == std::string::npos) continue;
            std::vector<std::string> notes;
            const Case test = flags.to_case(&notes);
            calls.push_back({test, flags.run_options(), class_name, origin, notes});
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}", origin, error.what()));
        }
    }
    return calls;
}

i64 scale_size(i64 size, Random& random) {
    const double scaled = static_cast<double>(size) * std::exp2(2 * random.fraction() - 1);
    if (size <= 0) return size;
    if (size % 8 == 0) return 8 * std::max<i64>(1, std::llround(scaled / 8));
    const i64 whole = std::max<i64>(1, std::llround(scaled));
    return whole % 8 == 0 ? whole - 1 : whole;
}

// The same function in single or double precision, real or complex as before.
void draw_precision(Case& test, Random& random) {
    const Type type = test.data_type();
    if (test.function->is_ex || size_of(type) < size_of(Type::f32)) return;
    const Type drawn = is_complex(type) ? random.pick({Type::c32, Type::c64}) : random.pick({Type::f32, Type::f64});
    for (const Function& other : all_functions()) {
        if (std::string_view(other.bench) != test.function->bench || other.is_64 != test.function->is_64 ||
            std::strlen(other.types) != std::strlen(test.function->types) || Case(other).data_type() != drawn) {
            continue;
        }
        test.function = &other;
        return other.complete(test.call);
    }
}

void draw_options(Case& test, Random& random) {
    Call& call = test.call;
    const bool is_hermitian = test.routine().name.starts_with("her");
    const int transpose = is_hermitian ? rocblas_operation_conjugate_transpose : rocblas_operation_transpose;
    call.uplo = random.pick({rocblas_fill_upper, rocblas_fill_lower});
    if (test.function->has(Field::trans_a)) call.trans_a = random.pick<int>({rocblas_operation_none, transpose});
    if (test.function->has(Field::side) && random.coin()) {
        // The triangle keeps its order.
        call.side = call.side == rocblas_side_left ? rocblas_side_right : rocblas_side_left;
        std::swap(call.m, call.n);
    }
    draw_precision(test, random);
}

Case draw_case(const Case& original, Random& random) {
    Case test = original;
    for (const Argument& argument : test.function->arguments) {
        if (argument.field < Field::m || argument.field > Field::batch) continue;
        if (argument.field == Field::batch && test.call.batch == 1) continue;
        set(test.call, argument, scale_size(get(test.call, argument), random));
    }
    if (test.routine().name != "gemm") draw_options(test, random);
    test.pack();
    const Model before(original);
    Model drawn(test);
    for (Use& use : drawn.uses) {
        const Use* old = before.find(use.slot);
        Array& array = test.call.*use.slot;
        if (!old || use.role != Role::array) continue;
        if (use.shape.has_ld()) use.shape.ld = array.ld += old->shape.ld - old->shape.least_ld();
        array.stride =
            before.stride(*old) == 0 ? 0 : use.shape.span() + std::max<i64>(0, before.stride(*old) - old->shape.span());
    }
    if (drawn.alias) test.call.*drawn.alias = test.call.*drawn.aliased;
    return test;
}

}  // namespace

std::vector<WorkloadCall> read_workload(const std::string& path, const WorkloadFilter& filter,
                                        const RunOptions& defaults) {
    std::ifstream file;
    if (path != "-") {
        if (std::filesystem::is_directory(path)) throw std::runtime_error(fmt::format("{} is a directory", path));
        file.open(path, std::ios::binary);
        if (!file) throw std::runtime_error(fmt::format("cannot open {}: {}", path, std::strerror(errno)));
    }
    std::vector<WorkloadCall> calls = read_calls(path == "-" ? std::cin : file, path, filter, defaults);
    if (calls.empty()) {
        const bool is_filtered = !filter.classes.empty() || !filter.function.empty();
        throw std::runtime_error(
            fmt::format("{} has no bench lines{}", path, is_filtered ? " that pass the filter" : ""));
    }
    return calls;
}

Case parse_case(const std::string& line) {
    std::istringstream input(line);
    const std::vector<WorkloadCall> calls = read_calls(input, line, {}, {});
    if (calls.empty()) throw std::runtime_error("not a bench line: " + line);
    return calls[0].test;
}

std::vector<WorkloadCall> draw_workload(const std::vector<WorkloadCall>& calls, std::string_view seed) {
    std::vector<WorkloadCall> drawn;
    for (const WorkloadCall& call : calls) {
        // Seeded by the line too, so that a filter does not change what the other lines become.
        Random random(std::string(seed) + call.test.bench_line());
        for (int repeat = 0; repeat < 2; ++repeat) {
            drawn.push_back({draw_case(call.test, random), call.run, call.class_name, call.origin});
        }
    }
    return drawn;
}

}  // namespace anyblas::clients
