// The opt-in modes of single-precision GEMM. Their accuracy is held against a sum in FP32 itself.
#include <anyblas/anyblas.h>

#include "common/timing.hpp"
#include "gtest/hard_cases.hpp"

namespace anyblas::clients {
namespace {

enum class Mode { split, tf32 };

// False if the device has no kernels for it.
bool turn_on(Session& on, Mode mode) {
    if (mode == Mode::split) {
        anyblas_fp32_mode taken = anyblas_fp32_native;
        EXPECT_EQ(anyblas_set_fp32_mode(on.handle(), anyblas_fp32_split), rocblas_status_success);
        EXPECT_EQ(anyblas_get_fp32_mode(on.handle(), &taken), rocblas_status_success);
        return taken == anyblas_fp32_split;
    }
    rocblas_math_mode taken = rocblas_default_math;
    EXPECT_EQ(rocblas_set_math_mode(on.handle(), rocblas_xf32_xdl_math_op), rocblas_status_success);
    EXPECT_EQ(rocblas_get_math_mode(on.handle(), &taken), rocblas_status_success);
    return taken == rocblas_xf32_xdl_math_op;
}

bool runs_on(Session& on, const Case& test, std::string_view kernel) {
    return decide(on, test).at(0).chosen.plan.solution->kernel->name == kernel;
}

// The results that are looked at: a corner of C.
constexpr i64 corner = 48;

template <class Draw>
void fill_corner(Operands& operands, Draw draw) {
    const bool has_imaginary = is_complex(operands[&Call::a].type());
    const auto value = [&] {
        return Value(static_cast<float>(draw()), has_imaginary ? static_cast<float>(draw()) : 0);
    };
    for (i64 i = 0; i < corner; ++i) {
        for (i64 l = 0; l < operands.source().call.k; ++l) {
            operands[&Call::a].set(0, i, l, value());
            operands[&Call::b].set(0, l, i, value());
        }
    }
    operands.reset();
}

// The largest over the corner, relative to |A||B|.
struct Errors {
    double ours = 0, native = 0;
};

Errors errors_of(Operands& operands) {
    const i64 k = operands.source().call.k;
    std::vector<Value> a, b;
    for (i64 i = 0; i < corner * k; ++i) {
        a.push_back(operands[&Call::a].before(0, i / k, i % k));
        b.push_back(operands[&Call::b].before(0, i % k, i / k));
    }
    Errors errors;
    for (i64 i = 0; i < corner * corner; ++i) {
        double re = 0, im = 0, size = 0;
        float native_re = 0, native_im = 0;
        const auto* x = reinterpret_cast<const double*>(&a[i % corner * k]);
        const auto* y = reinterpret_cast<const double*>(&b[i / corner * k]);
        for (const double* end = x + 2 * k; x < end; x += 2, y += 2) {
            re += x[0] * y[0] - x[1] * y[1];
            im += x[0] * y[1] + x[1] * y[0];
            size += std::sqrt((x[0] * x[0] + x[1] * x[1]) * (y[0] * y[0] + y[1] * y[1]));
            // A product of singles is exact in double, so these round like fused multiply-adds.
            native_re = static_cast<float>(static_cast<float>(native_re + x[0] * y[0]) - x[1] * y[1]);
            native_im = static_cast<float>(static_cast<float>(native_im + x[0] * y[1]) + x[1] * y[0]);
        }
        const Value exact(re, im), ours = operands[&Call::c].after(0, i % corner, i / corner);
        errors.ours = std::isfinite(std::abs(ours)) ? std::max(errors.ours, std::abs(ours - exact) / size) : infinity;
        errors.native = std::max(errors.native, std::abs(Value(native_re, native_im) - exact) / size);
    }
    return errors;
}

TEST(math_modes, quick_a_mode_is_taken_or_the_handle_stays_native) {
    Session own;
    anyblas_fp32_mode mode = anyblas_fp32_split;
    EXPECT_EQ(anyblas_get_fp32_mode(own.handle(), &mode), rocblas_status_success);
    EXPECT_EQ(mode, anyblas_fp32_native);
    EXPECT_EQ(anyblas_get_fp32_mode(own.handle(), nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(anyblas_set_fp32_mode(nullptr, anyblas_fp32_split), rocblas_status_invalid_handle);
    const bool is_taken = turn_on(own, Mode::split);
    EXPECT_TRUE(own.is_cuda() || !is_taken);
    EXPECT_TRUE(is_right(parse_case("-f gemm -r s -m 70 -n 50 -k 300 --beta 2"), Placement::guarded, {}, own));

    setenv("ANYBLAS_FP32_MODE", "split", 1);
    const Session from_environment;
    unsetenv("ANYBLAS_FP32_MODE");
    EXPECT_EQ(anyblas_get_fp32_mode(from_environment.handle(), &mode), rocblas_status_success);
    EXPECT_EQ(mode == anyblas_fp32_split, is_taken);
}

TEST(math_modes, quick_other_routines_ignore_them) {
    Session own;
    turn_on(own, Mode::split);
    turn_on(own, Mode::tf32);
    for (const char* line :
         {"-f syrk -n 4096 -k 4096", "-f trsm -m 4096 -n 4096", "-f gemm -r d -m 4096 -n 4096 -k 4096"}) {
        for (const Decision& decision : decide(own, parse_case(line)))
            EXPECT_FALSE(decision.problem.has(Problem::may_split | Problem::may_use_tf32)) << line;
    }
}

void expect_fp32_accuracy(const std::string& type, i64 k) {
    Session own;
    if (!turn_on(own, Mode::split)) GTEST_SKIP() << "the device has no split mode";
    const Case test = parse_case(fmt::format("-f gemm -r {} -m 1536 -n 1408 -k {}", type, k));
    ASSERT_TRUE(runs_on(own, test, "gemm_split"));
    Operands operands(own, test, Placement::guarded);
    Random random(k);
    for (const auto& [is_signed, binades] :
         {std::pair{true, 0}, {false, 0}, {true, 12}, {false, 12}, {true, 55}, {false, 55}}) {
        fill_corner(operands, [&, is_signed = is_signed, binades = binades] {
            const double size = std::ldexp(random.fraction(), static_cast<int>(random.between(-binades, binades)));
            return is_signed && random.coin() ? -size : size;
        });
        ASSERT_EQ(operands.run(), rocblas_status_success);
        const Errors errors = errors_of(operands);
        const std::string figures = fmt::format("{} k={} signed={} 2^+-{}: {:.2e}, {:.2f} times FP32's", type, k,
                                                is_signed, binades, errors.ours, errors.ours / errors.native);
        fmt::print("{}\n", figures);
        EXPECT_LE(errors.ours, 2 * errors.native) << figures;
    }
}

const TestFamily accuracy_tests([] {
    for (const std::string type : {"s", "c"}) {
        for (const i64 k : {512, 4096})
            add_test("math_modes", fmt::format("pre_checkin_split_accuracy_{}_{}", type, k),
                     [=] { expect_fp32_accuracy(type, k); });
    }
});

// Each of these sends its entry down the native path, and must leave the other entry alone.
TEST(math_modes, pre_checkin_split_leaves_extreme_values_to_native_kernels) {
    Session own;
    if (!turn_on(own, Mode::split)) GTEST_SKIP() << "the device has no split mode";
    const Case test = parse_case("-f gemm_strided_batched -r s -m 1024 -n 1024 -k 512 --batch_count 2 --beta 1");
    ASSERT_TRUE(runs_on(own, test, "gemm_split"));
    Operands operands(own, test, Placement::guarded);
    const double largest = std::numeric_limits<float>::max(), tiny = 0x1.fffffep-126;
    for (const auto& [value, factor] :
         {std::pair{infinity, 1.0}, {-infinity, 0.0}, {not_a_number, 1.0}, {largest, 0.5}, {tiny, 0x1p100}}) {
        for (i64 l = 0; l < test.call.k; ++l) operands[&Call::a].set(1, 7, l, l == 3 ? value : 0);
        operands[&Call::b].set(1, 3, 9, factor);
        operands[&Call::c].set(1, 7, 9, 0);
        operands.reset();
        // The checker accepts no NaN.
        const Verdict verdict = run_and_check(operands);
        EXPECT_TRUE(verdict.is_right() || std::isnan(value * factor)) << verdict.failure;
        const double result = operands[&Call::c].after(1, 7, 9).real();
        EXPECT_TRUE(std::isnan(value * factor) ? std::isnan(result) : result == value * factor)
            << value << " gave " << result;
    }
}

TEST(math_modes, pre_checkin_operands_that_outgrow_the_workspace_are_halved) {
    for (const Mode mode : {Mode::split, Mode::tf32}) {
        Session own;
        if (!turn_on(own, mode)) GTEST_SKIP() << "the device has no such mode";
        Case test = parse_case("-f gemm -r s --transposeB T -m 6001 -n 5003 -k 7001 --alpha 2 --beta -3");
        test.data = Data::integers;
        ASSERT_TRUE(decide(own, test).at(0).chosen.plan.in_halves);
        EXPECT_TRUE(is_right(test, Placement::periodic, {}, own));
    }
}

TEST(math_modes, pre_checkin_xf32_keeps_eleven_bits) {
    Session own;
    if (!turn_on(own, Mode::tf32)) GTEST_SKIP() << "the device has no TF32";
    const Case test = parse_case("-f gemm -r s -m 1536 -n 1408 -k 512");
    ASSERT_TRUE(runs_on(own, test, "gemm_wgmma"));
    Operands operands(own, test, Placement::guarded);
    Random random(1);
    fill_corner(operands, [&] { return random.fraction(); });
    ASSERT_EQ(operands.run(), rocblas_status_success);
    // Truncating in place of rounding would lose about 2^-10 of every term.
    EXPECT_LT(errors_of(operands).ours, 0x1p-12);
}

}  // namespace
}  // namespace anyblas::clients
