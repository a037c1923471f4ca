#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

std::vector<int> legal_values(const Case& test, Field field) {
    switch (field) {
        case Field::trans_a:
        case Field::trans_b: return legal_operations(test);
        case Field::uplo: return {rocblas_fill_upper, rocblas_fill_lower};
        case Field::side: return {rocblas_side_left, rocblas_side_right};
        case Field::diag: return {rocblas_diagonal_non_unit, rocblas_diagonal_unit};
        case Field::geam_operation: return {rocblas_geam_ex_operation_min_plus, rocblas_geam_ex_operation_plus_min};
        default: return {};
    }
}

Value draw_scalar(const Case& test, int zeros_in_eight, Random& random) {
    const i64 kind = random.between(0, 7);
    if (kind < zeros_in_eight) return 0;
    if (kind >= 6) return 1;
    if (test.data == Data::integers || is_integer(test.data_type())) {
        return {random.pick({-1.0, 2.0, -3.0}), random.pick({0.0, 1.0, -2.0})};
    }
    return {3 * random.fraction() - 1.5, 2 * random.fraction() - 1};
}

void draw_increments(Case& test, Random& random) {
    const bool are_contiguous = random.coin();
    for (const Slot slot : {&Call::x, &Call::y}) {
        (test.call.*slot).ld = are_contiguous ? 1 : random.pick({1, 2, 3, -1, -2});
    }
    // A lone vector with a negative increment is empty, which tests little.
    if (test.routine().level == 1 && !test.function->has(Field::data, &Call::y))
        test.call.x.ld = std::abs(test.call.x.ld);
}

}  // namespace

std::vector<int> legal_operations(const Case& test) {
    const std::string_view name = test.routine().name;
    const bool is_complex_symmetric = name.starts_with("syr") && is_complex(test.data_type());
    if (name.starts_with("her")) return {rocblas_operation_none, rocblas_operation_conjugate_transpose};
    if (is_complex_symmetric || name == "geam_ex") return {rocblas_operation_none, rocblas_operation_transpose};
    return {rocblas_operation_none, rocblas_operation_transpose, rocblas_operation_conjugate_transpose};
}

std::vector<Case> with_every_option(const Case& test) {
    std::vector<Case> cases{test};
    for (const Argument& argument : test.function->arguments) {
        std::vector<Case> expanded;
        for (const int value : legal_values(test, argument.field)) {
            for (const Case& base : cases) set(expanded.emplace_back(base).call, argument, value);
        }
        if (!expanded.empty()) cases = expanded;
    }
    return cases;
}

void set_sizes(Case& test, i64 size) {
    for (const Argument& argument : test.function->arguments) {
        if (argument.field >= Field::m && argument.field <= Field::ku) set(test.call, argument, size);
    }
}

Case sized_case(Case test, const std::array<i64, 3>& sizes) {
    set_sizes(test, sizes.at(test.routine().level - 1));
    test.call.batch = test.call.form == Form::plain ? 1 : 2;
    test.alpha = 2;
    test.beta = -1;
    test.pack();
    return test;
}

i64 draw_size(i64 largest, Random& random) {
    const i64 size = random.between(1, largest);
    if (random.between(0, 7) == 0) return std::min(largest, random.between(1, 4));
    const i64 tile = i64{1} << random.between(0, 8);
    return size < tile ? size : std::max<i64>(1, size / tile * tile + random.between(-1, 1));
}

void pack_aligned(Case& test) {
    constexpr i64 elements = 16;
    test.pack();
    Model model(test);
    for (Use& use : model.uses) {
        Array& array = test.call.*use.slot;
        if (use.shape.has_ld()) use.shape.ld = array.ld = round_up(array.ld, elements);
        array.stride = round_up(use.shape.span(), elements);
    }
    if (model.alias) test.call.*model.alias = test.call.*model.aliased;
}

void draw_layout(Case& test, Random& random) {
    test.seed = random.next();
    test.data = random.coin() ? Data::integers : Data::uniform;
    test.alpha = draw_scalar(test, 1, random);
    test.beta = draw_scalar(test, 3, random);
    test.device_scalars = random.coin();
    test.in_place = random.coin();
    draw_increments(test, random);
    if (random.coin()) return pack_aligned(test);

    test.pack(random.pick({0, 1, 3}), random.pick({0, 1, 5}));
    for (const char array : {'a', 'b', 'c', 'd', 'x', 'y'}) {
        if (random.between(0, 3) == 0) test.misaligned += array;
    }
    const Model model(test);
    for (const Use& use : model.uses) {
        Array& array = test.call.*use.slot;
        if (use.slot == model.aliased || use.role != Role::array) continue;
        // Operands of one shape must not get away with each other's leading dimension.
        if (use.shape.has_ld() && random.coin()) {
            array.ld += 1;
            array.stride += use.shape.cols;
        }
        if (test.call.form == Form::strided && !use.is_written && random.between(0, 5) == 0) array.stride = 0;
    }
}

}  // namespace anyblas::clients
