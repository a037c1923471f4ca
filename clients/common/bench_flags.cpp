#include "common/bench_flags.hpp"

#include <anyblas/anyblas.h>
#include <fmt/core.h>

#include <limits>
#include <stdexcept>

#include "common/routines.hpp"
#include "common/session.hpp"

namespace anyblas::clients {
namespace {

struct IntegerFlag {
    const char* name;
    const char* aliases;
    i64 preset;
    const char* help;
};

constexpr IntegerFlag integer_flags[] = {
    {"m", ",--sizem", 128, "Rows"},
    {"n", ",--sizen", 128, "Columns, or the order, or the length"},
    {"k", ",--sizek", 128, "The summed dimension, or the width of a band"},
    {"kl", "", 32, "Diagonals below the main one"},
    {"ku", "", 32, "Diagonals above the main one"},
    {"lda", "", 128, "Leading dimension; the default grows to fit"},
    {"ldb", "", 128, ""},
    {"ldc", "", 128, ""},
    {"ldd", "", 128, ""},
    {"incx", "", 1, "Increment"},
    {"incy", "", 1, ""},
    {"stride_a", "", 16384, "Elements between the entries of a batch; the default grows to fit"},
    {"stride_b", "", 16384, ""},
    {"stride_c", "", 16384, ""},
    {"stride_d", "", 16384, ""},
    {"stride_x", "", 16384, ""},
    {"stride_y", "", 16384, ""},
    {"batch_count", ",--batch", 1, "Entries of a batch"},
    {"algo", "", 0, "1 makes gemm_ex use --solution_index"},
    {"solution_index", "", 0, ""},
    {"flags", "", 0, "gemm_ex's flags"},
    {"geam_ex_op", "", 0, "0 min_plus, 1 plus_min"},
};

struct EnumFlag {
    const char* name;
    std::string_view letters;  // of consecutive values; the first is the default
    int first;
};

// In the order of Field.
constexpr EnumFlag enum_flags[] = {{"transposeA", "NTC", rocblas_operation_none},
                                   {"transposeB", "NTC", rocblas_operation_none},
                                   {"uplo", "UL", rocblas_fill_upper},
                                   {"side", "LR", rocblas_side_left},
                                   {"diag", "NU", rocblas_diagonal_non_unit}};

constexpr double most_bytes = 0x1p44;

[[noreturn]] void reject(const std::string& flag, std::string_view value, std::string_view allowed) {
    throw std::runtime_error(fmt::format("{} is '{}', but must be {}", dashed(flag), value, allowed));
}

Data parse_initialization(const std::string& name) {
    if (name == "hpl") return Data::uniform;
    if (name == "rand_int") return Data::integers;
    if (name == "trig_float") return Data::trigonometric;
    reject("initialization", name, "hpl, rand_int or trig_float");
}

void check_size(const Model& model) {
    if (model.bytes() > most_bytes) {
        throw std::runtime_error(fmt::format("the operands would take {:.3g} bytes", model.bytes()));
    }
}

}  // namespace

void configure_handle(rocblas_handle handle, const RunOptions& run) {
    require(rocblas_set_atomics_mode(handle,
                                     run.atomics_not_allowed ? rocblas_atomics_not_allowed : rocblas_atomics_allowed),
            "rocblas_set_atomics_mode");
    require(rocblas_set_math_mode(handle, (run.math_mode & 1) != 0 ? rocblas_xf32_xdl_math_op : rocblas_default_math),
            "rocblas_set_math_mode");
    static const anyblas_fp32_mode from_environment = [&] {
        anyblas_fp32_mode mode = anyblas_fp32_native;
        require(anyblas_get_fp32_mode(handle, &mode), "anyblas_get_fp32_mode");
        return mode;
    }();
    require(anyblas_set_fp32_mode(handle, (run.math_mode & 2) != 0 ? anyblas_fp32_split : from_environment),
            "anyblas_set_fp32_mode");
    if (run.workspace > 0 || rocblas_is_user_managing_device_memory(handle)) {
        require(rocblas_set_device_memory_size(handle, run.workspace), "rocblas_set_device_memory_size");
    }
}

void BenchFlags::reset(const RunOptions& defaults, bool is_yaml) {
    run_ = defaults;
    function_ = pointer_mode_ = misalign_ = log_both_ = "";
    precision_ = "f32_r";
    initialization_ = is_yaml ? "rand_int" : "hpl";
    for (auto& [name, word] : words_) word.clear();
    for (const EnumFlag& flag : enum_flags) words_[flag.name] = flag.letters[0];
    for (const IntegerFlag& flag : integer_flags) {
        const std::string_view name = flag.name;
        integers_[flag.name] = is_yaml && (name.starts_with("ld") || name.starts_with("stride")) ? 1 : flag.preset;
    }
    alpha_ = 1;
    alphai_ = beta_ = betai_ = 0;
    api_ = 0;
    in_place_ = out_of_place_ = atomics_allowed_ = false;
}

BenchFlags::BenchFlags(CommandLine& line) : line_(line) {
    reset({}, false);
    line.option("-f,--function", function_, "Without the type letter: gemm, gemm_strided_batched_ex, axpy, ...");
    line.option("-r,--precision", precision_, "h s d c z, or f16_r bf16_r f32_r f64_r f32_c f64_c i8_r i32_r");
    for (const std::string type : {"a_type", "b_type", "c_type", "d_type", "compute_type"}) {
        line.option("--" + type, words_[type], "The precision unless given");
    }
    for (const EnumFlag& flag : enum_flags) {
        line.option(dashed(flag.name), words_[flag.name], fmt::format("A letter of {}", flag.letters));
    }
    for (const IntegerFlag& flag : integer_flags) {
        line.option(dashed(flag.name) + flag.aliases, integers_[flag.name], flag.help);
    }
    line.option("--alpha", alpha_, "Or rot's c");
    line.option("--alphai", alphai_, "Imaginary part");
    line.option("--beta", beta_, "Or rot's s");
    line.option("--betai", betai_, "Imaginary part");
    line.option("--api", api_, "1 calls the _64 function");
    line.flag("--outofplace", out_of_place_, "gemm_ex's D is not C; trmm's C is not B");
    line.flag("--inplace", in_place_, "geam's C is A; geam_ex's D is C; trtri's invA is A");
    line.option("--initialization", initialization_, "hpl, rand_int or trig_float");
    line.option("--pointer_mode", pointer_mode_, "host or device; device for a reduction unless given");
    line.option("--misalign", misalign_, "Arrays, of abcdxy, that start one element past an aligned address");

    line.option("-i,--iters", run_.iters, "Timed calls");
    line.option("-j,--cold_iters", run_.cold_iters, "Calls before those");
    line.option("-v,--verify", run_.verify, "1 checks the result and prints its error");
    line.option("-t,--test", run_.test, "1 checks the result");
    line.option("--math_mode", run_.math_mode, "1 permits xf32, 2 the split mode, 3 both");
    line.option("--workspace", run_.workspace, "A fixed workspace of this many bytes");
    line.option("--flush_batch_count", run_.flush_batch_count, "Copies of the operands to rotate through");
    line.option("--flush_memory_size", run_.flush_memory_size, "Or as many copies as cover this many bytes");
    line.flag("--atomics_not_allowed", run_.atomics_not_allowed, "Sets the atomics mode");
    line.flag("--atomics_allowed", atomics_allowed_, "");
    line.flag("--log_function_name", run_.log_function_name, "Adds a column");
    line.flag("--log_datatype", run_.log_datatype, "Adds five columns");
    line.option("-z", log_both_, "true turns on both of those");
    line.option("--any_stride,--HMM,--composite_compute_type", ignored_, "Accepted and ignored");
    line.flag("--fortran", ignored_switch_, "Accepted and ignored");
}

RunOptions BenchFlags::run_options() const {
    RunOptions run = run_;
    if (run.iters < 0) reject("iters", std::to_string(run.iters), "0 or more");
    if (run.cold_iters < 0) reject("cold_iters", std::to_string(run.cold_iters), "0 or more");
    if (run.workspace < 0) reject("workspace", std::to_string(run.workspace), "0 or more");
    if (atomics_allowed_) run.atomics_not_allowed = false;
    if (log_both_ == "1" || log_both_ == "true") run.log_function_name = run.log_datatype = true;
    return run;
}

int BenchFlags::type_of(const std::string& flag) const {
    const std::string& given = words_.at(flag);
    const std::optional<rocblas_datatype> type = parse_type(given.empty() ? precision_ : given);
    if (type) return *type;
    reject(given.empty() ? "precision" : flag, given.empty() ? precision_ : given, "a type such as f32_r");
}

const Function& BenchFlags::find_function() const {
    const auto letter_is = [](char letter, int type) { return parse_type({&letter, 1}) == type; };
    const int first = type_of("a_type");
    // What tells csscal from cscal, csrot from crot, and the mixed forms of gemv apart.
    const std::string second_flag = function_.starts_with("scal") ? "b_type" : "c_type";
    const int second = words_.at(second_flag).empty() ? first : type_of(second_flag);
    const Function* found = nullptr;
    bool is_known = false;
    for (const Function& function : all_functions()) {
        if (function.bench != function_ || !is_described(function)) continue;
        is_known = true;
        const std::string_view letters = function.types;
        if (function.is_64 != (api_ == 1) || (!letters.empty() && !letter_is(letters[0], first))) continue;
        if (!found || letter_is(letters[letters.size() > 1 ? 1 : 0], second)) found = &function;
    }
    if (found) return *found;
    if (!is_known) throw std::runtime_error(fmt::format("there is no function '{}'", function_));
    throw std::runtime_error(
        fmt::format("{} has no {}form for {}", function_, api_ == 1 ? "_64 " : "", type_name(first)));
}

i64 BenchFlags::argument_value(const Function& function, const Argument& argument, const std::string& flag) const {
    if (is_type(argument)) return type_of(flag);
    if (is_enum(argument)) {
        const EnumFlag& rule = enum_flags[static_cast<int>(argument.field)];
        const std::string& word = words_.at(flag);
        const size_t index = word.size() == 1 ? rule.letters.find(static_cast<char>(std::toupper(word[0]))) : word.npos;
        if (index == word.npos) reject(flag, word, fmt::format("a letter of {}", rule.letters));
        return rule.first + static_cast<i64>(index);
    }
    // Logs give the order of a triangle as -m.
    const bool is_order = flag == "n" && !function.has(Field::m) && !line_.is_given("-n") && line_.is_given("-m");
    const i64 value = integers_.at(is_order ? "m" : flag);
    // Programs pass anything for the stride of a batch of one.
    if (argument.field == Field::stride && integers_.at("batch_count") <= 1 && (value < 0 || value > i64{1} << 48))
        return 0;
    if (argument.field == Field::flags && value >= 0 && value <= std::numeric_limits<u32>::max()) return value;
    const bool is_wide = argument.field == Field::stride || (function.is_64 && argument.field != Field::solution_index);
    const i64 limit = is_wide ? i64{1} << 48 : std::numeric_limits<i32>::max();
    if (value > limit || value < -limit) {
        reject(flag, std::to_string(value), fmt::format("within {}{}", limit, is_wide ? "" : " (see --api)"));
    }
    return value;
}

void BenchFlags::fit_operands(Case& test, std::vector<std::string>* notes) const {
    const auto raise = [&](const Use& use, Field field, i64& value, i64 least, bool overrules) {
        if (value >= least) return;
        for (const Argument& argument : test.function->arguments) {
            const std::string flag = flag_name(*test.function, argument);
            if (argument.array != use.slot || argument.field != field || flag.empty()) continue;
            if (!line_.is_given(dashed(flag))) continue;
            if (!overrules) return;
            if (notes) notes->push_back(fmt::format("{} {} is too small; raised to {}", flag, value, least));
        }
        value = least;
    };
    for (const Use& use : Model(test).uses) {
        if (!use.shape.has_ld()) continue;
        raise(use, Field::ld, (test.call.*use.slot).ld, use.shape.least_ld(), test.routine().name == "gemm");
    }
    check_size(Model(test));
    const Model model(test);
    for (const Use& use : model.uses) {
        i64& stride = (test.call.*use.slot).stride;
        if (use.role != Role::array && use.role != Role::small) continue;
        if (test.call.form == Form::batched) stride = round_up(use.shape.span(), 16);
        if (test.call.form == Form::strided) raise(use, Field::stride, stride, use.shape.span(), use.is_written);
    }
    if (model.alias) {
        (test.call.*model.alias).ld = (test.call.*model.aliased).ld;
        (test.call.*model.alias).stride = (test.call.*model.aliased).stride;
    }
    check_size(Model(test));
}

Case BenchFlags::to_case(std::vector<std::string>* notes) const {
    if (!has_function()) throw std::runtime_error("-f is required");
    if (api_ != 0 && api_ != 1) reject("api", std::to_string(api_), "0 or 1");
    const Function& function = find_function();
    Case test(function);
    for (const Argument& argument : function.arguments) {
        const std::string flag = flag_name(function, argument);
        if (!flag.empty()) set(test.call, argument, argument_value(function, argument, flag));
    }
    function.complete(test.call);

    const std::string_view routine = test.routine().name;
    const bool is_default_rot = routine == "rot" && !line_.is_given("--alpha") && !line_.is_given("--beta");
    test.alpha = is_default_rot ? 0.6 : Value(alpha_, alphai_);
    test.beta = is_default_rot ? 0.8 : Value(beta_, betai_);
    test.data = parse_initialization(initialization_);
    test.in_place = in_place_ || (!out_of_place_ && test.is_usually_in_place());
    if (misalign_.find_first_not_of("abcdxy") != std::string::npos) reject("misalign", misalign_, "letters of abcdxy");
    test.misaligned = misalign_;
    if (!pointer_mode_.empty() && pointer_mode_ != "host" && pointer_mode_ != "device") {
        reject("pointer_mode", pointer_mode_, "host or device");
    }
    test.device_scalars = pointer_mode_.empty() ? function.has(Field::data, &Call::result) : pointer_mode_ == "device";
    fit_operands(test, notes);
    return test;
}

}  // namespace anyblas::clients
