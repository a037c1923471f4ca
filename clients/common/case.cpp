#include "common/case.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "common/model.hpp"
#include "common/routines.hpp"

namespace anyblas::clients {

Case::Case(const Function& described, std::string_view types) : function(&described) {
    for (const Argument& argument : function->arguments) {
        if (argument.field == Field::ld) set(call, argument, 1);
        if (is_type(argument) && !types.empty()) {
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
    Circumstances circumstances{.alpha = c64{alpha.real(), alpha.imag()},
                                .beta = c64{beta.real(), beta.imag()},
                                .in_place = in_place,
                                .misaligned = misaligned};
    if (device_scalars != function->has(Field::data, &Call::result)) {
        circumstances.pointer_mode = device_scalars ? "device" : "host";
    }
    const std::string line =
        to_string(function_flags(*function)) + to_string(argument_flags(*function, call, circumstances));
    return line.substr(1) + (data == Data::integers ? " --initialization rand_int" : "");
}

bool is_described(const Function& function) { return *function.bench != 0 && find_routine(function.routine); }

}  // namespace anyblas::clients
