// ROCBLAS_CHECK_NUMERICS looks at all that a call reads, and at nothing else.
#include <cstdlib>
#include <limits>
#include <memory>

#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

std::unique_ptr<Session> checking_session(int mode) {
    setenv("ROCBLAS_CHECK_NUMERICS", std::to_string(mode).c_str(), 1);
    auto checking = std::make_unique<Session>();
    unsetenv("ROCBLAS_CHECK_NUMERICS");
    return checking;
}

// Guarded operands hold NaN wherever they must not be read, so a scan that strays fails the first run.
void check_regions(const Case& base) {
    const auto checking = checking_session(rocblas_check_numerics_mode_fail | rocblas_check_numerics_mode_only_nan_inf);
    Random random(base.function->name);
    const std::vector<Case> options = with_every_option(base);
    for (int round = 0; round < 3; ++round) {
        Case test = options[random.next() % options.size()];
        set_sizes(test, 2);
        test.call.m *= 3;
        test.call.n *= 2;
        if (test.call.form != Form::plain) test.call.batch = 2;
        draw_layout(test, random);
        test.alpha = 2;
        // On the host, a rotm whose flag says "identity" returns before anything is scanned.
        test.device_scalars |= test.function->has(Field::data, &Call::param);
        Operands operands(*checking, test, Placement::guarded);
        ASSERT_EQ(operands.run(), rocblas_status_success) << test.bench_line();

        for (Operand& operand : operands.all()) {
            if (operand.use().role != Role::array || !operand.use().is_read || is_integer(operand.type())) continue;
            std::pair<i64, i64> last;
            operand.use().shape.for_each_stored([&](i64 row, i64 col) { last = {row, col}; });
            const i64 entry = test.call.batch - 1;
            const Value old = operand.before(entry, last.first, last.second);
            operand.set(entry, last.first, last.second, not_a_number);
            operands.reset();
            ASSERT_EQ(operands.run(), rocblas_status_check_numerics_fail)
                << slot_name(operand.use().slot) << " of " << test.bench_line();
            operand.set(entry, last.first, last.second, old);
        }
    }
}

const TestFamily family([] {
    for (const Variant& variant : all_variants()) {
        const Call& call = variant.test.call;
        if (call.is_64 || !(variant.is_principal() || variant.test.data_type() == Type::c32)) continue;
        variant.add_test("pre_checkin_numerics", check_regions);
    }
});

struct Outcome {
    rocblas_status status;
    std::string report;
};

Outcome gemm_of(double a, double b, int mode) {
    const auto checking = checking_session(mode);
    Operands operands(*checking, parse_case("-f gemm -r s -m 2 -n 2 -k 2"), Placement::guarded);
    fill(operands[&Call::a], {a});
    fill(operands[&Call::b], {b});
    operands.reset();
    testing::internal::CaptureStderr();
    const rocblas_status status = operands.run();
    return {status, testing::internal::GetCapturedStderr()};
}

TEST(numerics, quick_modes) {
    constexpr int info = rocblas_check_numerics_mode_info, warn = rocblas_check_numerics_mode_warn,
                  fail = rocblas_check_numerics_mode_fail;
    const auto reports = [](const Outcome& outcome, const char* text) {
        return outcome.report.find(text) != std::string::npos;
    };
    EXPECT_TRUE(reports(gemm_of(0, 1, info), "rocblas_sgemm: input A: has_NaN 0 has_zero 1 has_Inf 0 has_denorm 0"));
    EXPECT_EQ(gemm_of(1, 1, warn | fail).report, "");

    const Outcome overflow = gemm_of(1e30, 1e30, warn);
    EXPECT_EQ(overflow.status, rocblas_status_success);
    EXPECT_TRUE(reports(overflow, "output C: has_NaN 0 has_zero 0 has_Inf 1")) << overflow.report;
    EXPECT_EQ(gemm_of(1e30, 1e30, fail).status, rocblas_status_check_numerics_fail);

    EXPECT_EQ(gemm_of(1e-40, 1e10, fail).status, rocblas_status_check_numerics_fail);
    EXPECT_EQ(gemm_of(1e-40, 1e10, fail | rocblas_check_numerics_mode_only_nan_inf).status, rocblas_status_success);
}

}  // namespace
}  // namespace anyblas::clients
