// Sizes past what a grid dimension or a 32-bit offset holds, in every routine.
#include "gtest/cases.hpp"
#include "gtest/hard_cases.hpp"

namespace anyblas::clients {
namespace {

constexpr i64 past_16_bits = 70001, past_31_bits = (i64{1} << 31) + 1001;

Case tiny_case(Case test) {
    set_sizes(test, 3);
    test.call.batch = test.call.form == Form::plain ? 1 : 3;
    test.alpha = 2;
    test.beta = -1;
    test.data = Data::integers;
    test.in_place = false;
    test.pack();
    return test;
}

void check_long_batch(const Case& base) {
    Case test = tiny_case(base);
    test.call.batch = past_16_bits;
    test.device_scalars = true;
    EXPECT_TRUE(is_right(test, Placement::periodic));
}

// Each size in turn, where no square operand grows with it.
void check_long_dimensions(const Case& base) {
    constexpr double most_bytes = 1e8;
    int runs = 0;
    for (const Case& option : with_every_option(tiny_case(base))) {
        if (option.call.diag == rocblas_diagonal_unit || option.call.trans_a == rocblas_operation_conjugate_transpose ||
            option.call.trans_b == rocblas_operation_conjugate_transpose) {
            continue;
        }
        for (i64 Call::* size : {&Call::m, &Call::n, &Call::k}) {
            Case test = option;
            if (test.call.*size == 0) continue;
            test.call.*size = past_16_bits;
            test.pack();
            if (Model(test).bytes() > most_bytes) continue;
            ASSERT_TRUE(is_right(test, Placement::periodic));
            ++runs;
        }
    }
    EXPECT_GT(runs, 0);
}

bool has_long_dimension(const Case& test) {
    const Function& function = *test.function;
    return function.has(Field::m) || function.has(Field::k) || (test.routine().level == 1 && function.has(Field::n));
}

// Moves one operand's entries, columns or elements so far apart that the last lies past 2^31 elements. The memory
// between them is never touched.
void check_spread(Operands& operands, Slot slot, bool by_entry) {
    Operand& operand = operands[slot];
    const Shape& shape = operand.use().shape;
    const i64 size = size_of(operand.type()), step = past_31_bits / 2;
    const i64 count = by_entry ? operands.source().call.batch : shape.has_ld() ? shape.cols : shape.rows;
    const auto run_bytes = static_cast<size_t>((by_entry ? shape.span() : shape.ld) * size);
    const Memory far(session(), (count - 1) * step * size + static_cast<i64>(run_bytes), false, true);
    const auto move_runs = [&](bool outward) {
        for (i64 i = 0; i < count; ++i) {
            char *from = static_cast<char*>(operand.pointer(0)) + i * run_bytes, *to = far.data() + i * step * size;
            if (!outward) std::swap(from, to);
            session().device().copy({to, run_bytes, from, run_bytes, run_bytes}, session().stream());
        }
    };
    operands.reset();
    Call call = operands.calls()[0];
    (call.*slot).data = far.data();
    (by_entry ? (call.*slot).stride : (call.*slot).ld) = step;
    move_runs(true);
    operands.prepare_handle();
    ASSERT_EQ(operands.source().invoke(session().handle(), call), rocblas_status_success);
    move_runs(false);
    EXPECT_EQ(check(operands).failure, "") << slot_name(slot) << " spread out in " << operands.source().bench_line();
}

void check_far_offsets(const Case& base) {
    const std::vector<Case> options = with_every_option(tiny_case(base));
    for (Case test : {options.front(), options.back()}) {
        test.pack();
        Operands operands(session(), test, Placement::guarded);
        for (const Use& use : operands.model().uses) {
            const bool by_entry = test.call.form == Form::strided;
            if (use.role == Role::array && (by_entry || use.shape.storage != Storage::packed))
                check_spread(operands, use.slot, by_entry);
        }
    }
}

void check_huge_packed(const Case& base) {
    for (const int uplo : {rocblas_fill_upper, rocblas_fill_lower}) {
        Case test = tiny_case(base);
        test.call.uplo = uplo;
        test.call.n = 65600;
        test.pack();
        EXPECT_TRUE(is_right(test, Placement::periodic));
    }
}

const TestFamily limit_tests([] {
    for (const Variant& variant : all_variants()) {
        if (!variant.is_representative()) continue;
        const Case& test = variant.test;
        const Form form = test.call.form;
        if (form != Form::plain) variant.add_test("pre_checkin_long_batch", check_long_batch);
        if (form == Form::plain && has_long_dimension(test))
            variant.add_test("pre_checkin_long_dimension", check_long_dimensions);
        if (form != Form::batched && test.function->has(Field::n))
            variant.add_test("stress_far_offsets", check_far_offsets);
        const bool is_packed = test.routine().level == 2 && !test.function->has(Field::ld, &Call::a);
        if (form == Form::plain && is_packed && test.data_type() == Type::f32)
            variant.add_test("stress_huge_packed", check_huge_packed);
    }
});

TEST(hard_cases, stress_axpy_and_iamax_of_more_than_31_bits) {
    const std::string length = fmt::format(" -n {} --api 1", past_31_bits);
    EXPECT_TRUE(is_right(parse_case("-f axpy -r h --alpha 2 --initialization rand_int" + length), Placement::periodic));

    Operands operands(session(), with_ones("-f iamax -r s" + length));
    const float largest = 2;
    float* const last = static_cast<float*>(operands.calls()[0].x.data) + past_31_bits - 1;
    session().device().copy({last, sizeof largest, &largest, sizeof largest, sizeof largest}, session().stream());
    ASSERT_EQ(operands.run(), rocblas_status_success);
    EXPECT_EQ(operands[&Call::result].after(0, 0), static_cast<double>(past_31_bits));
}

TEST(hard_cases, stress_trsm_past_32_bit_offsets) {
    constexpr i64 m = 46345;
    Operands operands(session(), with_ones(fmt::format("-f trsm -r s --side L -m {} -n 4", m)));
    void* const a = operands.calls()[0].a.data;
    const std::vector<float> twos(m, 2);
    session().device().fill_zero(a, sizeof(float) * m * m, session().stream());
    session().device().copy({a, sizeof(float) * (m + 1), twos.data(), sizeof(float), sizeof(float), m},
                            session().stream());
    ASSERT_EQ(operands.run(), rocblas_status_success);
    EXPECT_EQ(find_other_than(operands, &Call::b, 0.5), "");
}

}  // namespace
}  // namespace anyblas::clients
