// Hard cases of levels 1 and 2.
#include "gtest/cases.hpp"
#include "gtest/hard_cases.hpp"

namespace anyblas::clients {
namespace {

double reduction_of(const std::string& function, const Values& x) {
    return result_of(fmt::format("-f {} -n {}", function, x.size()), {{&Call::x, x}}, &Call::result)[0].real();
}

TEST(hard_cases, quick_gemv_output_is_not_read) {
    const Value nan{not_a_number, not_a_number};
    EXPECT_EQ(
        result_of("-f gemv -r z -m 5 -n 5 --lda 5", {{&Call::a, {0}}, {&Call::x, {0}}, {&Call::y, {nan}}}, &Call::y),
        Values(5));
}

TEST(hard_cases, quick_gemv_and_gbmv_with_an_empty_matrix_leave_y) {
    for (const std::string function : {"gemv", "gbmv"}) {
        for (const std::string shape : {" -m 3 -n 0", " -m 0 -n 3 --transposeA T"}) {
            EXPECT_EQ(result_of(fmt::format("-f {} --beta 2{}", function, shape), {{&Call::y, {1, 2, 3}}}, &Call::y),
                      (Values{1, 2, 3}));
        }
    }
}

TEST(hard_cases, quick_scal_by_zero_keeps_nan) {
    for (const std::string flags :
         {"scal -r d", "scal -r s", "scal -r c", "scal -r z --b_type d", "scal_ex -r h --compute_type s"}) {
        for (const char* mode : {"host", "device"}) {
            const Values x = result_of(fmt::format("-f {} -n 3 --alpha 0 --pointer_mode {}", flags, mode),
                                       {{&Call::x, {not_a_number, infinity, 5}}}, &Call::x);
            EXPECT_TRUE(std::isnan(x[0].real()) && std::isnan(x[1].real()) && x[2] == 0.0) << flags << ", " << mode;
        }
    }
}

TEST(hard_cases, quick_nrm2_range) {
    EXPECT_EQ(reduction_of("nrm2 -r s", {1e20}), 1e20F);
    Values minus_infinity(100);
    minus_infinity[0] = -infinity;
    EXPECT_EQ(reduction_of("nrm2 -r d", minus_infinity), infinity);
    EXPECT_EQ(reduction_of("nrm2 -r d", {7.457008414e-310}), 7.457008414e-310);
    EXPECT_EQ(reduction_of("nrm2 -r d", {infinity, 1, -infinity}), infinity);
    EXPECT_TRUE(std::isnan(reduction_of("nrm2 -r d", {infinity, not_a_number, 1e300, 1e-300})));
    EXPECT_TRUE(std::isnan(reduction_of("nrm2 -r s", {0, not_a_number, 1e-30})));
}

// Elements whose squares overflow, or underflow, or are of both kinds, over enough of them to be shared out.
void check_norm_range(Case test) {
    const int limit = real_type(test.data_type()) == Type::f64 ? 1000 : test.data_type() == Type::f16 ? 9 : 115;
    test.call.n = session().is_simulated() ? 3000 : 40000;
    test.pack();
    for (const auto& [low, high] : {std::pair{limit - 4, limit}, {-limit, 4 - limit}, {-limit, limit}}) {
        Random random(1);
        const auto spread = [&](Operands& operands) {
            Operand& x = operands[&Call::x];
            for (i64 i = 0; i < test.call.n; ++i)
                x.set(0, i, 0, x.before(0, i) * std::ldexp(1.0, static_cast<int>(random.between(low, high))));
        };
        EXPECT_TRUE(is_right(test, Placement::guarded, spread)) << "exponents from " << low << " to " << high;
    }
}

TEST(hard_cases, quick_iamax_and_iamin_ties_and_nan) {
    for (const std::string type : {"s", "d", "c", "z"}) {
        EXPECT_EQ(reduction_of("iamax -r " + type, {8, -7, 9, 5, 9, 8, 7, 7}), 3);
        EXPECT_EQ(reduction_of("iamax -r " + type, {5, not_a_number, infinity, 8, 9}), 3);
        EXPECT_EQ(reduction_of("iamax -r " + type, {not_a_number, 5, infinity}), 1);
        EXPECT_EQ(reduction_of("iamax -r " + type, Values(8, not_a_number)), 1);
        EXPECT_EQ(reduction_of("iamin -r " + type, {8, -7, 9, 5, 9, -5, 7, 7}), 4);
        EXPECT_EQ(reduction_of("iamin -r " + type, Values(8, not_a_number)), 1);
        EXPECT_EQ(reduction_of("iamin -r " + type, Values(8, infinity)), 1);
    }
    EXPECT_EQ(reduction_of("iamax -r c", {{0, 5}, {3, -3}, 5}), 2);
}

// The winner is far from the start, and tied with elements that other blocks or threads look at.
TEST(hard_cases, quick_iamax_and_iamin_late_ties) {
    const i64 n = session().is_simulated() ? 9000 : 300000;
    for (const auto& [function, winner] : {std::pair{"iamax -r s", 2.0}, {"iamin -r z", 0.5}}) {
        Values x(n, 1);
        x[n / 2 + 1] = x[n / 2 + 70] = x[n - 1] = winner;
        EXPECT_EQ(reduction_of(function, x), n / 2 + 2) << function;
    }
}

TEST(hard_cases, quick_rotmg_returns) {
    const Values flag = result_of(
        "-f rotmg -r d", {{&Call::a, {1}}, {&Call::b, {-0.034293552812071325}}, {&Call::x, {5}}, {&Call::y, {27}}},
        &Call::param);
    EXPECT_TRUE(flag[0] == -1.0 || flag[0] == 0.0) << flag[0];
    for (const double d1 : {infinity, not_a_number}) {
        result_of("-f rotmg -r s", {{&Call::a, {d1}}, {&Call::b, {1}}, {&Call::x, {5}}, {&Call::y, {27}}},
                  &Call::param);
    }
    EXPECT_EQ(result_of("-f rotmg -r s", {{&Call::y, {0}}}, &Call::param)[0], -2.0);
    EXPECT_EQ(result_of("-f rotmg -r s", {{&Call::a, {-1}}}, &Call::param), (Values{-1, 0, 0, 0, 0}));
}

void check_rotg_range(Case test) {
    const double huge = real_type(test.data_type()) == Type::f32 ? 0x1p120 : 0x1p1000;
    const std::pair<double, double> pairs[] = {{0, 0},    {0, -3},  {-3, 0}, {huge, -huge}, {1 / huge, 2 / huge},
                                               {huge, 1}, {1, huge}};
    for (const auto& [a, b] : pairs) {
        test.device_scalars = !test.device_scalars;
        const auto set_inputs = [&](Operands& operands) {
            fill(operands[&Call::a], {a * Value(1, 0.5)});
            fill(operands[&Call::b], {b * Value(1, -0.25)});
        };
        EXPECT_TRUE(is_right(test, Placement::guarded, set_inputs)) << a << ", " << b;
    }
}

TEST(hard_cases, pre_checkin_dot_large_batch) {
    EXPECT_TRUE(gives_all("-f dot_strided_batched -r s -n 1025 --stride_x 1025 --stride_y 1025 --batch_count 65537",
                          &Call::result, 1025));
}

TEST(hard_cases, quick_asum_follows_the_stream) {
    const i64 n = session().is_simulated() ? 1 << 14 : 1 << 20;
    Operands ones(session(), with_ones(fmt::format("-f copy -r s -n {}", n)));
    auto* const y = static_cast<float*>(ones.calls()[0].y.data);
    session().device().fill_zero(y, n * sizeof(float), session().stream());
    ASSERT_EQ(ones.run(), rocblas_status_success);
    float sum = 0;
    ASSERT_EQ(rocblas_sasum(session().handle(), static_cast<rocblas_int>(n), y, 1, &sum), rocblas_status_success);
    EXPECT_EQ(sum, n);
}

TEST(hard_cases, quick_dot_one_handle_on_two_streams) {
    const i64 n = session().is_simulated() ? 1 << 14 : 1 << 20, rounds = session().is_gpu() ? 100 : 2;
    Session first, second;
    const Case test = with_ones(fmt::format("-f dot -r s -n {}", n));
    Operands ones(first, test), twos(second, test);
    const float two = 2;
    for (void* vector : {twos.calls()[0].x.data, twos.calls()[0].y.data}) {
        ASSERT_EQ(rocblas_sscal(second.handle(), static_cast<rocblas_int>(n), &two, static_cast<float*>(vector), 1),
                  rocblas_status_success);
    }
    const Memory sums(first, 2 * rounds * sizeof(float));
    first.set_pointer_mode(true);
    for (i64 i = 0; i < 2 * rounds; ++i) {
        Operands& operands = i % 2 == 0 ? twos : ones;
        Call call = operands.calls()[0];
        call.result.data = sums.data() + i * sizeof(float);
        ASSERT_EQ(rocblas_set_stream(first.handle(), static_cast<hipStream_t>(operands.session().stream())),
                  rocblas_status_success);
        ASSERT_EQ(test.invoke(first.handle(), call), rocblas_status_success);
    }
    second.synchronize();
    std::vector<float> values(2 * rounds);
    sums.read(0, values.data(), std::ssize(values) * sizeof(float));
    for (i64 i = 0; i < 2 * rounds; ++i) ASSERT_EQ(values[i], i % 2 == 0 ? 4 * n : n) << "call " << i;
}

// A reduction of nothing is 0, and needs no vector; of no entries, it needs no result unless that is checked first.
void check_empty_reduction(Case test) {
    const bool is_dot = test.function->has(Field::data, &Call::y);
    test.call.batch = test.call.form == Form::plain ? 1 : 3;
    for (const bool device_scalars : {false, true}) {
        for (const auto& [n, increment] : {std::pair{0, 1}, {-1, 1}, {4, 0}, {4, -1}}) {
            if (is_dot && n > 0) continue;
            test.device_scalars = device_scalars;
            test.call.n = n;
            test.call.x.ld = increment;
            Operands operands(session(), test, Placement::guarded);
            Call& call = operands.calls()[0];
            call.x.data = call.y.data = nullptr;
            EXPECT_EQ(run_and_check(operands).failure, "") << test.bench_line();
            call.result.data = nullptr;
            EXPECT_EQ(operands.run(), rocblas_status_invalid_pointer) << test.bench_line();
            if (test.call.form == Form::plain) continue;
            call.batch = n;
            if (n <= 0) {
                EXPECT_EQ(operands.run(), is_dot ? rocblas_status_success : rocblas_status_invalid_pointer);
            }
        }
    }
}

TEST(hard_cases, quick_zero_increment_repeats_an_element) {
    for (const char* line :
         {"-f axpy --incx 0 --alpha 2", "-f copy --incx 0", "-f dot --incx 0", "-f dot --incy 0", "-f dgmm --incx 0"}) {
        EXPECT_TRUE(is_right(parse_case(line)));
    }
}

TEST(hard_cases, quick_scal_and_rotm_bad_arg_no_ops_need_no_vector) {
    const auto status_without_x = [](const std::string& line) {
        Operands operands(session(), parse_case(line), Placement::guarded);
        if (operands.model().find(&Call::param)) fill(operands[&Call::param], {-2});
        operands.calls()[0].x.data = nullptr;
        return operands.run();
    };
    EXPECT_EQ(status_without_x("-f scal --alpha 1"), rocblas_status_invalid_pointer);
    EXPECT_EQ(status_without_x("-f scal_ex --alpha 1"), rocblas_status_success);
    EXPECT_EQ(status_without_x("-f rotm"), rocblas_status_success);
}

const TestFamily vector_tests([] {
    for (const Variant& variant : all_variants()) {
        const std::string_view routine = variant.test.routine().name;
        if (variant.test.function->has(Field::data, &Call::result))
            variant.add_test("quick_bad_arg_empty", check_empty_reduction);
        if (routine == "nrm2" && variant.is_principal()) variant.add_test("quick_range", check_norm_range);
        if (routine == "rotg" && variant.is_principal()) variant.add_test("quick_range", check_rotg_range);
    }
});

}  // namespace
}  // namespace anyblas::clients
