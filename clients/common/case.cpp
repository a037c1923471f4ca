#include "common/case.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "common/model.hpp"
#include "common/routines.hpp"

namespace anyblas::clients {
namespace {

// Hands `visit` the member of the call that holds an argument.
template <class AnyCall, class Visit>
void with_member(AnyCall& call, const Argument& argument, const Visit& visit) {
    switch (argument.field) {
        case Field::trans_a: return visit(call.trans_a);
        case Field::trans_b: return visit(call.trans_b);
        case Field::uplo: return visit(call.uplo);
        case Field::side: return visit(call.side);
        case Field::diag: return visit(call.diag);
        case Field::m: return visit(call.m);
        case Field::n: return visit(call.n);
        case Field::k: return visit(call.k);
        case Field::kl: return visit(call.kl);
        case Field::ku: return visit(call.ku);
        case Field::batch: return visit(call.batch);
        case Field::compute_type: return visit(call.compute_type);
        case Field::algo: return visit(call.algo);
        case Field::solution_index: return visit(call.solution_index);
        case Field::geam_operation: return visit(call.geam_operation);
        case Field::flags: return visit(call.flags);
        case Field::ld: return visit((call.*argument.array).ld);
        case Field::stride: return visit((call.*argument.array).stride);
        case Field::type: return visit((call.*argument.array).type);
        case Field::data: throw std::logic_error("a pointer is not an integer argument");
    }
}

bool is_matrix(Slot slot) { return slot == &Call::a || slot == &Call::b || slot == &Call::c || slot == &Call::d; }

// Level 1's types go by position: axpy_ex's alpha_type is --a_type.
std::string type_flag(const Function& function, const Argument& argument) {
    if (is_matrix(argument.array)) return fmt::format("{}_type", slot_name(argument.array));
    char letter = 'a';
    for (const Argument* earlier = function.arguments.data(); earlier != &argument; ++earlier) {
        if (earlier->field == Field::type) ++letter;
    }
    return fmt::format("{}_type", letter);
}

std::string scalar_flags(std::string_view name, Value value) {
    return fmt::format(" --{} {}", name, value.real()) +
           (value.imag() == 0 ? "" : fmt::format(" --{}i {}", name, value.imag()));
}

}  // namespace

Case::Case(const Function& described, std::string_view types) : function(&described) {
    for (const Argument& argument : function->arguments) {
        if (argument.field == Field::ld) set(call, argument, 1);
        if ((argument.field == Field::type || argument.field == Field::compute_type) && !types.empty()) {
            set(call, argument, parse_type(types.substr(0, 1)).value_or(rocblas_datatype_invalid));
            types.remove_prefix(1);
        }
    }
    function->complete(call);
}

const Routine& Case::routine() const {
    const Routine* found = find_routine(function->routine);
    if (!found) throw std::logic_error(fmt::format("{} has no description", function->name));
    return *found;
}

Type Case::type(Slot slot) const {
    const Type stated = element_type((call.*slot).type);
    return slot == &Call::result && stated == Type::i32 && call.is_64 ? Type::i64 : stated;
}

bool Case::is_misaligned(Slot slot) const {
    const std::string_view name = slot_name(slot);
    return name.size() == 1 && misaligned.find(name) != std::string::npos;
}

bool Case::may_be_in_place() const {
    const std::string_view name = routine().name;
    return function->has(Field::data, &Call::d) || name == "trmm" || name == "trtri" || name == "geam";
}

bool Case::is_usually_in_place() const { return routine().name == "gemm" || routine().name == "trmm"; }

void Case::pack(i64 ld_padding, i64 stride_padding) {
    Model model(*this);
    for (Use& use : model.uses) {
        Array& array = call.*use.slot;
        if (use.shape.has_ld()) use.shape.ld = array.ld = std::max<i64>(use.shape.least_ld(), 1) + ld_padding;
        if (use.role == Role::array || use.role == Role::small) array.stride = use.shape.span() + stride_padding;
    }
    if (model.alias) call.*model.alias = call.*model.aliased;
}

std::string Case::bench_line() const {
    std::string line = fmt::format("-f {}", function->bench);
    const std::string_view letters = function->types;
    if (!letters.empty()) line += fmt::format(" -r {}", type_name(datatype(data_type())));
    if (letters.size() > 1) {
        const int second = parse_type(letters.substr(1, 1)).value_or(rocblas_datatype_invalid);
        line += fmt::format(" --{}_type {}", routine().name == "scal" ? 'b' : 'c', type_name(second));
    }
    for (const Argument& argument : function->arguments) {
        const std::string flag = flag_name(*function, argument);
        if (flag.empty()) continue;
        const i64 value = get(call, argument);
        const bool is_type = argument.field == Field::type || argument.field == Field::compute_type;
        if (value == 0 && argument.field >= Field::algo && argument.field <= Field::flags) continue;
        line += fmt::format(" {}{} ", flag.size() == 1 ? "-" : "--", flag);
        line += argument.field <= Field::diag ? std::string(1, enum_letter(value))
                : is_type                     ? std::string(type_name(static_cast<int>(value)))
                                              : std::to_string(value);
    }
    const bool is_rot = routine().name == "rot";
    if (is_rot || function->has(Field::data, &Call::alpha)) line += scalar_flags("alpha", alpha);
    if (is_rot || function->has(Field::data, &Call::beta)) line += scalar_flags("beta", beta);
    if (call.is_64) line += " --api 1";
    if (may_be_in_place() && in_place != is_usually_in_place()) line += in_place ? " --inplace" : " --outofplace";
    if (device_scalars != function->has(Field::data, &Call::result)) {
        line += device_scalars ? " --pointer_mode device" : " --pointer_mode host";
    }
    if (!misaligned.empty()) line += " --misalign " + misaligned;
    if (data == Data::integers) line += " --initialization rand_int";
    return line;
}

bool is_described(const Function& function) { return *function.bench != 0 && find_routine(function.routine); }

std::string_view slot_name(Slot slot) {
    constexpr std::pair<Slot, std::string_view> names[] = {
        {&Call::alpha, "alpha"}, {&Call::beta, "beta"},   {&Call::a, "a"},          {&Call::b, "b"},
        {&Call::c, "c"},         {&Call::d, "d"},         {&Call::x, "x"},          {&Call::y, "y"},
        {&Call::s, "s"},         {&Call::param, "param"}, {&Call::inverse, "invA"}, {&Call::result, "result"}};
    return std::ranges::find(names, slot, &std::pair<Slot, std::string_view>::first)->second;
}

i64 get(const Call& call, const Argument& argument) {
    i64 value = 0;
    with_member(call, argument, [&](auto member) { value = member; });
    return value;
}

void set(Call& call, const Argument& argument, i64 value) {
    with_member(call, argument, [&]<class T>(T& member) { member = static_cast<T>(value); });
}

char enum_letter(i64 value) {
    switch (value) {
        case rocblas_operation_none:
        case rocblas_diagonal_non_unit: return 'N';
        case rocblas_operation_transpose: return 'T';
        case rocblas_operation_conjugate_transpose: return 'C';
        case rocblas_fill_upper:
        case rocblas_diagonal_unit: return 'U';
        case rocblas_fill_lower:
        case rocblas_side_left: return 'L';
        case rocblas_side_right: return 'R';
        default: return '?';
    }
}

std::string flag_name(const Function& function, const Argument& argument) {
    // In the order of Field.
    constexpr const char* names[] = {
        "transposeA", "transposeB",  "uplo",         "side", "diag",           "m",          "n",    "k", "kl",
        "ku",         "batch_count", "compute_type", "algo", "solution_index", "geam_ex_op", "flags"};
    if (!argument.array) return names[static_cast<int>(argument.field)];
    if (argument.field == Field::type) return type_flag(function, argument);
    const std::string_view array = slot_name(argument.array);
    if (argument.field == Field::data || (!is_matrix(argument.array) && array != "x" && array != "y")) return {};
    return fmt::format("{}{}",
                       argument.field == Field::stride ? "stride_"
                       : is_matrix(argument.array)     ? "ld"
                                                       : "inc",
                       array);
}

}  // namespace anyblas::clients
