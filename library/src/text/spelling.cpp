#include "text/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace anyblas {
namespace {

struct TypeName {
    rocblas_datatype type;
    std::string_view name, letter;  // no letter if no routine takes it
};
constexpr TypeName type_names[] = {
    {rocblas_datatype_f16_r, "f16_r", "h"}, {rocblas_datatype_bf16_r, "bf16_r", "b"},
    {rocblas_datatype_f32_r, "f32_r", "s"}, {rocblas_datatype_f64_r, "f64_r", "d"},
    {rocblas_datatype_f32_c, "f32_c", "c"}, {rocblas_datatype_f64_c, "f64_c", "z"},
    {rocblas_datatype_i8_r, "i8_r", "q"},   {rocblas_datatype_i32_r, "i32_r", "i"},
    {rocblas_datatype_f16_c, "f16_c"},      {rocblas_datatype_bf16_c, "bf16_c"},
    {rocblas_datatype_u8_r, "u8_r"},        {rocblas_datatype_u32_r, "u32_r"},
    {rocblas_datatype_i8_c, "i8_c"},        {rocblas_datatype_u8_c, "u8_c"},
    {rocblas_datatype_i32_c, "i32_c"},      {rocblas_datatype_u32_c, "u32_c"},
    {rocblas_datatype_f8_r, "f8_r"},        {rocblas_datatype_bf8_r, "bf8_r"},
};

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

// The shortest text that reads back as the same value of the scalar's type.
std::string part_text(double part, int datatype) {
    const bool is_single = real_datatype(datatype) != rocblas_datatype_f64_r && static_cast<float>(part) == part &&
                           datatype != rocblas_datatype_i32_r;
    return is_single ? fmt::format("{}", static_cast<float>(part)) : fmt::format("{}", part);
}

void add_scalar(Flags& flags, const std::string& name, const std::optional<c64>& value, int datatype) {
    if (!value) return;
    flags.push_back({name, part_text(value->re, datatype)});
    if (value->im != 0) flags.push_back({name + "i", part_text(value->im, datatype)});
}

}  // namespace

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

std::string dashed(std::string_view flag) { return fmt::format("{}{}", flag.size() == 1 ? "-" : "--", flag); }

std::string_view type_name(int datatype) {
    for (const TypeName& known : type_names) {
        if (known.type == datatype) return known.name;
    }
    return "invalid";
}

std::optional<rocblas_datatype> parse_type(std::string_view name) {
    for (const TypeName& known : type_names) {
        if (!known.letter.empty() && (known.name == name || known.letter == name)) return known.type;
    }
    return std::nullopt;
}

std::string argument_text(const Call& call, const Argument& argument) {
    const i64 value = get(call, argument);
    if (is_type(argument)) return std::string(type_name(static_cast<int>(value)));
    if (!is_enum(argument)) return std::to_string(value);
    // In the order of Field. Each enum has a range of ten values to itself.
    constexpr int firsts[] = {rocblas_operation_none, rocblas_operation_none, rocblas_fill_upper, rocblas_side_left,
                              rocblas_diagonal_non_unit};
    return {value / 10 == firsts[static_cast<int>(argument.field)] / 10 ? enum_letter(value) : '?'};
}

std::string to_string(const Flags& flags) {
    std::string text;
    for (const auto& [name, value] : flags)
        text += fmt::format(" {}{}{}", dashed(name), value.empty() ? "" : " ", value);
    return text;
}

Overlap possible_overlap(const Function& function) {
    const std::string_view routine = function.routine;
    if (function.has(Field::data, &Call::d)) return {&Call::c, &Call::d, routine == "gemm"};
    if (routine == "trmm") return {&Call::b, &Call::c, true};
    if (routine == "trtri") return {&Call::a, &Call::inverse};
    if (routine == "geam") return {&Call::a, &Call::c};
    return {};
}

Flags function_flags(const Function& function) {
    Flags flags;
    if (function.is_64) flags.push_back({"api", "1"});
    flags.push_back({"f", function.bench});
    const std::string_view routine = function.routine, letters = function.types;
    if (letters.empty()) return flags;
    Call call;
    function.complete(call);
    const auto add_types = [&](std::initializer_list<Slot> slots) {
        for (char letter = 'a'; const Slot slot : slots) {
            flags.push_back({fmt::format("{}_type", letter++), std::string(type_name((call.*slot).type))});
        }
    };
    if (routine == "scal") {
        add_types({&Call::x, &Call::alpha});
    } else if (routine == "rot") {
        add_types({&Call::x, &Call::c, &Call::s});
    } else if (routine == "rotg") {
        add_types({&Call::a, &Call::c});
    } else {
        const Array& data = function.has(Field::data, &Call::a) ? call.a : call.x;
        flags.push_back({"r", std::string(type_name(data.type))});
        // Only the output's type tells the mixed forms of gemv apart.
        if (letters.size() == 3) flags.push_back({"c_type", std::string(type_name(call.y.type))});
    }
    return flags;
}

Flags argument_flags(const Function& function, const Call& call, const Circumstances& circumstances) {
    const bool is_rot = function.has(Field::data, &Call::s) && function.has(Field::n);
    Flags flags;
    for (const Argument& argument : function.arguments) {
        if (argument.field != Field::data) {
            std::string name = flag_name(function, argument);
            if (!name.empty()) flags.push_back({std::move(name), argument_text(call, argument)});
        } else if (argument.array == (is_rot ? &Call::c : &Call::alpha)) {
            add_scalar(flags, "alpha", circumstances.alpha, (call.*argument.array).type);
        } else if (argument.array == (is_rot ? &Call::s : &Call::beta)) {
            add_scalar(flags, "beta", circumstances.beta, (call.*argument.array).type);
        }
    }
    if (const Overlap overlap = possible_overlap(function);
        overlap.input && circumstances.in_place != overlap.is_usual) {
        flags.push_back({circumstances.in_place ? "inplace" : "outofplace"});
    }
    if (!circumstances.pointer_mode.empty()) flags.push_back({"pointer_mode", circumstances.pointer_mode});
    if (!circumstances.misaligned.empty()) flags.push_back({"misalign", circumstances.misaligned});
    return flags;
}

}  // namespace anyblas
