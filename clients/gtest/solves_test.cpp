// Triangular solves where a reciprocal or the inverse of a block would go wrong.
#include "gtest/cases.hpp"
#include "gtest/hard_cases.hpp"

namespace anyblas::clients {
namespace {

bool is_solve(const Case& test) { return test.routine().name == "trsm" || test.routine().name.ends_with("sv"); }

// Makes the right-hand side op(A) X for the X that it now holds. Such a solution is far smaller than the inverse is,
// so only a backward stable method leaves a small residual.
void multiply_right_hand_side(Operands& operands) {
    const Call& call = operands.source().call;
    const Operand& a = operands[&Call::a];
    Operand& b = operands[operands.model().equations[0].written()];
    const Shape& shape = b.use().shape;
    const auto op_a = [&](i64 row, i64 col) {
        if (call.trans_a == rocblas_operation_none) return a.before(0, row, col);
        return call.trans_a == rocblas_operation_transpose ? a.before(0, col, row) : std::conj(a.before(0, col, row));
    };
    std::vector<Value> product;
    shape.for_each_stored([&](i64 row, i64 col) {
        Value& sum = product.emplace_back();
        for (i64 l = 0; l < a.use().shape.rows; ++l) {
            sum += call.side == rocblas_side_left ? op_a(row, l) * b.before(0, l, col)
                                                  : b.before(0, row, l) * op_a(l, col);
        }
    });
    fill(b, product);
}

void check_ill_conditioned(const Case& base) {
    for (Case test : with_every_option(base)) {
        if (test.call.diag == rocblas_diagonal_unit) continue;
        // The inverse grows by about a fifth with each row, and must stay within the type's range.
        set_sizes(test, 150);
        if (test.function->has(Field::side)) (test.call.side == rocblas_side_left ? test.call.n : test.call.m) = 3;
        test.data = Data::ill_conditioned;
        test.pack();
        ASSERT_TRUE(is_right(test, Placement::guarded, multiply_right_hand_side));
    }
}

// A = B = s I, where 1 / s, or for a complex s its squared magnitude, is out of range.
void check_extreme_diagonal(Case test) {
    const Type type = test.data_type();
    const double huge = real_type(type) == Type::f32 ? 0x1p127 : 0x1p1023;
    set_sizes(test, 3);
    test.pack();
    for (const double size : {smallest_subnormal(type), huge}) {
        for (const Case& option : with_every_option(test)) {
            if (option.call.diag == rocblas_diagonal_unit) continue;
            Operands operands(session(), option, Placement::guarded);
            Operand& b = operands[operands.model().equations[0].written()];
            const bool is_vector = b.use().shape.cols == 1;
            for (Operand* operand : {&operands[&Call::a], &b}) {
                operand->use().shape.for_each_stored([&](i64 row, i64 col) {
                    operand->set(0, row, col, row == col || (operand == &b && is_vector) ? size : 0);
                });
            }
            operands.reset();
            ASSERT_EQ(operands.run(), rocblas_status_success);
            ASSERT_EQ(results(b), (is_vector ? Values{1, 1, 1} : Values{1, 0, 0, 0, 1, 0, 0, 0, 1}))
                << "a diagonal of " << size << " in " << option.bench_line();
        }
    }
}

// Several blocks deep, with few right-hand sides and with many.
void check_many_blocks(const Case& base) {
    Random random(base.function->name);
    const i64 order = session().is_simulated() ? 300 : 1100;
    for (Case test : with_every_option(base)) {
        if (test.call.trans_a ==
            (is_complex(test.data_type()) ? rocblas_operation_transpose : rocblas_operation_conjugate_transpose))
            continue;
        set_sizes(test, order + random.between(0, 64));
        if (test.function->has(Field::k)) test.call.k = random.pick({1, 70, 200});
        if (test.function->has(Field::side))
            (test.call.side == rocblas_side_left ? test.call.n : test.call.m) = random.pick({1, 9, 270});
        test.pack(random.between(0, 1));
        ASSERT_TRUE(is_right(test, Placement::periodic));
    }
}

// The inverses of the 128 by 128 diagonal blocks, as trtri gives them.
void check_given_inverse(Case test) {
    constexpr i64 block = 128, order = block + 22;
    test.call.m = order;
    test.call.n = 5;
    test.pack();
    const i64 size = size_of(test.data_type());
    const Memory inverses(session(), block * order * size);
    session().device().fill_zero(inverses.data(), block * order * size, session().stream());
    const auto invert = [&](Operands& operands) {
        Call& call = operands.calls()[0];
        const Case trtri = parse_case(fmt::format("-f trtri -r {}", type_name(call.compute_type)));
        for (i64 first = 0; first < order; first += block) {
            Call inversion = trtri.call;
            inversion.n = std::min(block, order - first);
            inversion.a = {static_cast<char*>(call.a.data) + first * (call.a.ld + 1) * size, call.a.ld};
            inversion.inverse = {inverses.data() + first * block * size, block};
            EXPECT_EQ(trtri.invoke(session().handle(), inversion), rocblas_status_success);
        }
        call.inverse = {inverses.data(), block * order};
    };
    EXPECT_TRUE(is_right(test, Placement::guarded, invert));
}

const TestFamily solve_tests([] {
    for (const Variant& variant : all_variants()) {
        if (!is_solve(variant.test) || !variant.is_principal()) continue;
        if (variant.test.call.is_ex) {
            variant.add_test("quick_given_inverse", check_given_inverse);
            continue;
        }
        variant.add_test("quick_ill_conditioned", check_ill_conditioned);
        variant.add_test("quick_extreme_diagonal", check_extreme_diagonal);
        variant.add_test("pre_checkin_many_blocks", check_many_blocks);
    }
});

}  // namespace
}  // namespace anyblas::clients
