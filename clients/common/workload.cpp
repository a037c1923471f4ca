#include "common/workload.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "common/routines.hpp"
#include "common/yaml_calls.hpp"
#include "text/lines.hpp"

namespace anyblas::clients {
namespace {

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
    if (test.function->has(Field::trans_b)) call.trans_b = random.pick<int>({rocblas_operation_none, transpose});
    if (test.function->has(Field::side) && random.coin()) {
        // The triangle keeps its order.
        call.side = call.side == rocblas_side_left ? rocblas_side_right : rocblas_side_left;
        std::swap(call.m, call.n);
    }
    // geam's C may be an A only if that is not transposed.
    if (test.routine().name == "geam" && test.in_place) call.trans_a = rocblas_operation_none;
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

bool is_listed(std::string_view name, const std::string& list) {
    return list.empty() || ("," + list + ",").find(fmt::format(",{},", name)) != std::string::npos;
}

std::vector<WorkloadCall> read_workload(const std::string& path, const WorkloadFilter& filter,
                                        const RunOptions& defaults, WorkloadFormat format) {
    CallLines lines(path);
    const bool is_yaml = format == WorkloadFormat::yaml;
    (is_yaml ? read_yaml_calls : format == WorkloadFormat::csv ? read_csv_calls : read_bench_lines)(lines);

    // Declaring the flags takes longer than parsing them, so one set serves every line.
    CommandLine command_line("anyblas-bench", "");
    BenchFlags flags(command_line);
    std::vector<WorkloadCall> calls;
    for (const CallLine& line : lines.lines()) {
        if (!is_listed(line.class_name, filter.classes)) continue;
        try {
            flags.reset(defaults, is_yaml);
            command_line.parse(split_words(line.flags));
            if (flags.function().find(filter.function) == std::string::npos) continue;
            std::vector<std::string> notes;
            const Case test = flags.to_case(&notes);
            calls.push_back({test, flags.run_options(), line.class_name, fmt::format("{}:{}", path, line.number), notes,
                             line.count});
        } catch (const std::runtime_error& error) {
            reject_line(path, line.number, error.what());
        }
    }
    if (calls.empty()) {
        throw std::runtime_error(fmt::format("{} has no {}{}", path,
                                             format == WorkloadFormat::bench_lines ? "bench lines" : "calls",
                                             lines.lines().empty() ? "" : " that pass the filter"));
    }
    return calls;
}

WorkloadFlags::WorkloadFlags(CommandLine& line) : line_(line) {
    line.option("--replay", replay_,
                "Takes the calls of a bench log, or of any file of bench lines; - is standard input");
    line.option("--yaml", yaml_, "Those of a profile log, or of a YAML list");
    line.option("--csv", csv_, "Those of rocblas-gemm-tune's CSV");
    line.option("--class", filter_.classes, "Only those under these '# class' comments, as a,b");
    line.option("--function_filter", filter_.function, "Only those whose -f contains this");
    line.option("--draw", seed_, "Takes each call twice, at random sizes near its own, from this seed");
}

std::string WorkloadFlags::path() const {
    if (std::ranges::count(std::array{replay_, yaml_, csv_}, "") < 2) {
        throw std::runtime_error("give only one of --replay, --yaml and --csv");
    }
    return replay_ + yaml_ + csv_;
}

std::vector<WorkloadCall> WorkloadFlags::read(const RunOptions& defaults) const {
    using enum WorkloadFormat;
    return drawn(read_workload(path(), filter_, defaults, !yaml_.empty() ? yaml : !csv_.empty() ? csv : bench_lines));
}

std::vector<WorkloadCall> WorkloadFlags::drawn(const std::vector<WorkloadCall>& calls) const {
    return draws() ? draw_workload(calls, seed_) : calls;
}

Case parse_case(const std::string& line) {
    static CommandLine command_line("anyblas-bench", "");
    static BenchFlags flags(command_line);
    flags.reset({}, false);
    command_line.parse(split_words(line));
    return flags.to_case();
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
