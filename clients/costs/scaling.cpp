// anyblas-scaling: grows each size of each routine tenfold, and looks for time or workspace that outgrows the work.
#include <fmt/core.h>

#include <map>
#include <set>

#include "common/routines.hpp"
#include "common/workload.hpp"
#include "costs/cold_timer.hpp"
#include "costs/exit_code.hpp"

namespace anyblas::clients {
namespace {

constexpr i64 growth = 10;

struct UsualSizes {
    i64 plain[3], batched[3];  // by level
    i64 band, batched_band, batch;
};
constexpr UsualSizes gpu_sizes{{2'000'000, 2000, 400}, {10'000, 100, 40}, 16, 4, 100};
constexpr UsualSizes host_sizes{{100'000, 200, 64}, {4000, 32, 16}, 8, 2, 8};

// A call at its usual size, and the same with each size grown, and with all of them.
struct Family {
    Case usual;
    std::vector<std::pair<std::string, Case>> grown;
};

// Over what the work allows: 1 is growth in step with it.
struct Finding {
    double time_ratio = 0, workspace_ratio = 0;
    std::string description;
};

// Single precision and less in every form; double precision, which shares its code, as plain real calls.
std::optional<Case> case_of(const Function& function) {
    static const std::map<std::string_view, std::string_view> ex_types = {
        {"axpy_ex", "hhhs"}, {"scal_ex", "hhs"},   {"dot_ex", "hhhs"},   {"dotc_ex", "cccc"},
        {"nrm2_ex", "hhs"},  {"rot_ex", "hhhs"},   {"gemm_ex", "bbbbs"}, {"trsm_ex", "s"},
        {"syrk_ex", "hss"},  {"geam_ex", "sssss"}, {"herk_ex", "ccz"}};
    if (!is_described(function) || function.is_64) return {};
    Case test(function, function.is_ex ? ex_types.at(function.statement) : "");
    if (test.data_type() == Type::c64 || (test.data_type() == Type::f64 && function.form != Form::plain)) return {};
    test.beta = 1;
    test.alpha = 0.5;
    test.in_place = test.is_usually_in_place();
    test.device_scalars = std::ranges::any_of(
        Model(test).uses, [](const Use& use) { return use.role == Role::result || use.role == Role::small; });
    return test;
}

// Both values of the first two options that it has. Pointer arrays share their kernels with strided batches.
std::vector<Case> with_options(const Case& test) {
    const bool is_hermitian = test.routine().name.starts_with("her");
    const int transpose = is_hermitian ? rocblas_operation_conjugate_transpose : rocblas_operation_transpose;
    const std::tuple<Field, int Call::*, int> options[] = {{Field::trans_a, &Call::trans_a, transpose},
                                                           {Field::trans_b, &Call::trans_b, transpose},
                                                           {Field::side, &Call::side, rocblas_side_right},
                                                           {Field::uplo, &Call::uplo, rocblas_fill_lower}};
    std::vector<Case> cases{test};
    for (const auto& [field, member, other] : options) {
        if (!test.function->has(field) || cases.size() == 4 || test.call.form == Form::batched) continue;
        for (Case copy : std::vector(cases)) {
            copy.call.*member = other;
            cases.push_back(copy);
        }
    }
    return cases;
}

Family family_of(Case test, const UsualSizes& usual, double scale) {
    const int level = test.routine().level;
    const bool is_plain = test.call.form == Form::plain;
    std::vector<Argument> sizes;
    for (const Argument& argument : test.function->arguments) {
        if (argument.field < Field::m || argument.field > Field::batch) continue;
        const bool is_band = level == 2 && argument.field >= Field::k;
        const i64 size = argument.field == Field::batch ? usual.batch
                         : is_band                      ? (is_plain ? usual.band : usual.batched_band)
                                                        : (is_plain ? usual.plain : usual.batched)[level - 1];
        set(test.call, argument, std::max<i64>(1, std::llround(scale * static_cast<double>(size))));
        sizes.push_back(argument);
    }
    test.pack();
    Family family{test, {}};
    const auto grow = [&](const char* name, std::span<const Argument> which) {
        Case grown = test;
        for (const Argument& size : which) set(grown.call, size, growth * get(test.call, size));
        grown.pack();
        family.grown.emplace_back(name, grown);
    };
    for (const Argument& size : sizes) grow(size.name, {&size, 1});
    if (sizes.size() > 1) grow("all", sizes);
    return family;
}

double queried_workspace(Session& session, const Case& test) {
    size_t bytes = 0;
    require(rocblas_start_device_memory_size_query(session.handle()), "starting a workspace query");
    const rocblas_status status = test.invoke(session.handle(), DryCall(test).call);
    require(rocblas_stop_device_memory_size_query(session.handle(), &bytes), "a workspace query");
    if (status != rocblas_status_size_increased && status != rocblas_status_size_unchanged) {
        require(status, test.bench_line());
    }
    return static_cast<double>(bytes);
}

// A band holds nothing in the columns that lie beyond the reach of its last row.
double used_bytes(const Model& model) {
    double bytes = model.bytes();
    for (const Use& use : model.uses) {
        const Shape& shape = use.shape;
        if (shape.storage != Storage::band) continue;
        const i64 empty = std::max<i64>(shape.cols - shape.rows - shape.above, 0) * shape.ld * model.source.call.batch;
        bytes -= static_cast<double>(empty * size_of(model.source.type(use.slot)));
    }
    return bytes;
}

// Whichever grows more, the flops or the bytes: either may be what takes the time.
double work_growth(const Model& usual, const Model& grown) {
    const auto flops = [](const Model& model) { return model.flops * static_cast<double>(model.source.call.batch); };
    return std::max(usual.flops > 0 ? flops(grown) / flops(usual) : 1, used_bytes(grown) / used_bytes(usual));
}

struct Sample {
    std::string name;
    Model model;
    double time = 0, workspace = 0;
};

Finding compare(ColdTimer& timer, const Sample& small, Sample& large, double time_limit) {
    constexpr int rounds_for_a_suspect = 12;
    const double work = work_growth(small.model, large.model);
    if (large.time > time_limit * work * small.time) {
        large.time = std::min(large.time, timer.microseconds(large.model, rounds_for_a_suspect));
    }
    // A call that needed no workspace may start to need some, so the size of the operands is always allowed.
    return {large.time / (work * small.time), large.workspace / std::max(work * small.workspace, large.model.bytes()),
            fmt::format("{} to {}: work x{:.1f}, {:.1f} to {:.1f} us, {} to {} bytes: {}", small.name, large.name, work,
                        small.time, large.time, small.workspace, large.workspace, large.model.source.bench_line())};
}

void measure(Session& session, ColdTimer& timer, const Family& family, double time_limit,
             std::vector<Finding>& findings) {
    constexpr int rounds = 2;
    std::vector<Sample> samples;
    const auto add_sample = [&](const std::string& name, const Case& test) {
        const Model model(test);
        samples.push_back({name, model, timer.microseconds(model, rounds), queried_workspace(session, test)});
    };
    add_sample("usual", family.usual);
    for (const auto& [name, test] : family.grown) {
        add_sample(name, test);
        findings.push_back(compare(timer, samples.front(), samples.back(), time_limit));
    }
    // Much of a usual call's time is latency, which would hide a cliff between the larger ones.
    for (size_t i = 1; i + 1 < samples.size(); ++i) {
        findings.push_back(compare(timer, samples[i], samples.back(), time_limit));
    }
}

// Prints the worst, and every cliff. Returns the number of cliffs.
i64 report(const char* what, std::vector<Finding>& findings, double Finding::* ratio, double limit, i64 shown) {
    std::ranges::sort(findings, std::greater(), ratio);
    const i64 cliffs = std::ranges::count_if(findings, [&](const Finding& each) { return each.*ratio > limit; });
    fmt::print("\nGrowth of {} over growth of work: median {:.2f}, worst {:.2f}, {} above {}\n", what,
               findings[findings.size() / 2].*ratio, findings[0].*ratio, cliffs, limit);
    for (i64 i = 0; i < std::min(std::max(shown, cliffs), std::ssize(findings)); ++i) {
        fmt::print("{:6.2f}  {}\n", findings[i].*ratio, findings[i].description);
    }
    return cliffs;
}

bool run(int argc, char** argv) {
    CommandLine line("anyblas-scaling", "Grows each size of each routine tenfold, and looks for cliffs.");
    std::string routines;
    double scale = 1, time_limit = 2, workspace_limit = 2;
    i64 shown = 8;
    line.option("--routines", routines, "Only these, as gemm,trsv");
    line.option("--scale", scale, "Multiplies the usual sizes");
    line.option("--time-limit", time_limit, "Time that grows this many times more than the work is a cliff");
    line.option("--workspace-limit", workspace_limit, "The same for workspace");
    line.option("--show", shown, "How many of the worst ratios to print, beyond the cliffs");
    line.parse(argc, argv);
    if (!(scale > 0 && scale <= 10)) throw std::runtime_error("--scale must be above 0, and 10 at most");
    if (!(time_limit > 0 && workspace_limit > 0)) throw std::runtime_error("a limit must be positive");

    Session session;
    std::vector<Family> families;
    std::set<std::string_view> covered;
    i64 largest = 0;
    for (const Function& function : all_functions()) {
        const std::optional<Case> test = is_listed(function.routine, routines) ? case_of(function) : std::nullopt;
        for (const Case& option : test ? with_options(*test) : std::vector<Case>()) {
            const Family family = family_of(option, session.is_gpu() ? gpu_sizes : host_sizes, scale);
            if (family.grown.empty()) continue;
            largest = std::max(largest, ColdTimer::footprint(Model(family.grown.back().second)));
            covered.insert(function.routine);
            families.push_back(family);
        }
    }
    if (families.empty()) throw std::runtime_error(fmt::format("--routines {} names no routine", routines));
    fmt::print("{} ({}): {} routines, {} usual calls, operands of up to {:.0f} MB\n", session.info().name,
               session.info().isa, covered.size(), families.size(), static_cast<double>(largest) / 1e6);

    ColdTimer timer(session, largest);
    std::vector<Finding> findings;
    for (const Family& family : families) measure(session, timer, family, time_limit, findings);
    i64 cliffs = report("time", findings, &Finding::time_ratio, time_limit, shown);
    cliffs += report("workspace", findings, &Finding::workspace_ratio, workspace_limit, shown);
    fmt::print("\n{}: {} cliffs in {} comparisons\n", cliffs == 0 ? "PASS" : "FAIL", cliffs, findings.size());
    return cliffs == 0;
}

}  // namespace
}  // namespace anyblas::clients

int main(int argc, char** argv) {
    return anyblas::clients::exit_code_of("anyblas-scaling", anyblas::clients::run, argc, argv);
}
