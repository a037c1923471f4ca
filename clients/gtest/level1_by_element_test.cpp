// Level 1's GPU kernels that load single elements, and the batches that are joined into one vector.
#include "common/timing.hpp"
#include "gtest/cases.hpp"
#include "gtest/hard_cases.hpp"

namespace anyblas::clients {
namespace {

bool is_by_element(const Plan& plan) { return plan.is_by_element; }

bool has_plan_by_element(const Case& test) {
    return std::ranges::any_of(decide(session(), test).at(0).candidates, is_by_element, &Candidate::plan);
}

Case batch_of(const std::string& line, i64 n, i64 batch) {
    return parse_case(fmt::format("{} -n {} --batch_count {}", line, n, batch));
}

// The lengths give teams of every size, with either count of terms. The batches end anywhere in a thread's entries.
void check_short_vectors(const std::string& line) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    Random random(line);
    for (const i64 n : {1, 2, 3, 5, 13, 16, 32, 33, 64, 100, 257, 1100}) {
        for (const i64 batch : {random.between(2, 9), 6000 / n + random.between(0, 16)}) {
            Case test = batch_of(line, n, batch);
            draw_layout(test, random);
            if (test.call.x.ld * test.call.y.ld < 0) test.call.y.ld *= -1;
            test.pack(0, random.between(3, 6));  // more than any increment skips, or the entries might be joined
            if (test.alpha == 0.0 || test.alpha == 1.0) test.alpha = 2;  // or there might be no launch
            ASSERT_NO_FATAL_FAILURE(check_plans(test, is_by_element));
            // The general kernels serve such batches only if they are irregular.
            const auto is_general = [](const Plan& plan) { return !plan.is_by_element && plan.split == 1; };
            if (batch < 10) ASSERT_NO_FATAL_FAILURE(check_plans(test, is_general));
        }
    }
}

// The vectors start anywhere in a cache line, and end anywhere in a block.
void check_single_vector(const std::string& line) {
    if (!has_plan_by_element(parse_case(line + " -n 100 --alpha 2"))) GTEST_SKIP() << "not in this catalog";
    for (const i64 n : {1, 15, 16, 63, 64, 65, 1024, 5003}) {
        for (const char* flags :
             {"", "--misalign x", "--misalign y", "--incx 3 --incy 2", "--incx 3 --incy 5", "--incx -1 --incy -2"}) {
            const Case test = parse_case(fmt::format("{} -n {} --alpha 0.6 --beta 0.8 {}", line, n, flags));
            if (test.call.x.ld < 0 && !test.function->has(Field::data, &Call::y)) continue;  // scal then does nothing
            ASSERT_NO_FATAL_FAILURE(check_plans(test, is_by_element));
        }
    }
}

// A complex array is aligned only like its parts.
void check_between_elements(const std::string& line) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    Case test = batch_of(line + " --alpha 0.6 --beta 0.8", 7, 300);
    test.pack(0, 1);
    with_plans(test, is_by_element, [&] {
        Operands operands(session(), test);
        const i64 half = size_of(test.data_type()) / 2;
        Call shifted = operands.calls()[0];
        std::vector<Memory> copies;
        for (Operand& operand : operands.all()) {
            const std::vector<char> bytes = operand.contents();
            copies.emplace_back(session(), half + std::ssize(bytes)).write(half, bytes.data(), std::ssize(bytes));
            if (operand.use().role == Role::array) (shifted.*operand.use().slot).data = copies.back().data() + half;
        }
        ASSERT_EQ(run_and_check(operands).failure, "");
        std::vector<std::vector<char>> expected;
        for (const Operand& operand : operands.all()) expected.push_back(operand.contents());
        operands.reset();
        ASSERT_EQ(test.invoke(session().handle(), shifted), rocblas_status_success);
        for (size_t index = 0; const Operand& operand : operands.all()) {
            std::vector<char> bytes = operand.contents();
            if (operand.use().role == Role::array) copies[index].read(half, bytes.data(), std::ssize(bytes));
            EXPECT_TRUE(bytes == expected[index++]) << slot_name(operand.use().slot);
        }
    });
}

// Every entry starts with these values, and has `rest` in all its other places.
void expect_of_each_entry(const std::string& function, Values values, Value rest, double expected) {
    constexpr i64 batch = 37;
    for (const i64 n : {std::ssize(values), i64{300}}) {
        values.resize(n, rest);
        const std::string line = fmt::format("-f {} -n {} --batch_count {}", function, n, batch);
        with_plans(parse_case(line), is_by_element, [&] {
            EXPECT_EQ(result_of(line, {{&Call::x, values}}, &Call::result), Values(batch, expected)) << line;
        });
    }
}

TEST(level1_by_element, quick_ties_and_nan) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    for (const std::string type : {"s", "d", "c", "z"}) {
        expect_of_each_entry("iamax_batched -r " + type, {8, -7, 9, 5, 9, 8, 7, 7}, 9, 3);
        expect_of_each_entry("iamax_batched -r " + type, {5, not_a_number, infinity, 8, 9}, 1, 3);
        expect_of_each_entry("iamax_batched -r " + type, {not_a_number, 5, infinity}, 1, 1);
        expect_of_each_entry("iamin_batched -r " + type, {8, -7, 9, 5, 9, -5, 7, 7}, 5, 4);
        expect_of_each_entry("iamin_batched -r " + type, {infinity, infinity}, not_a_number, 1);
    }
}

TEST(level1_by_element, quick_nrm2_range) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    for (const auto& [type, exponent] : {std::pair("s", 100), {"c", -140}, {"d", -1060}, {"z", 1000}}) {
        const double unit = std::ldexp(1.0, exponent);
        const std::string function = fmt::format("nrm2_batched -r {}", type);
        expect_of_each_entry(function, {3 * unit, 0, 0, 0, 0, -4 * unit}, 0, 5 * unit);
        expect_of_each_entry(function, {unit, -infinity}, 1, infinity);
    }
}

TEST(level1_by_element, quick_entries_without_gaps_are_joined) {
    const auto batch_seen = [](const std::string& flags) {
        const Case test = parse_case(flags + " -r d -n 5 --batch_count 70 --alpha 2");
        EXPECT_TRUE(is_right(test));
        return decide(session(), test).at(0).problem.batch;
    };
    EXPECT_EQ(batch_seen("-f axpy_strided_batched --stride_x 5 --stride_y 5"), 1);
    EXPECT_EQ(batch_seen("-f swap_strided_batched --incx -2 --incy -3 --stride_x 10 --stride_y 15"), 1);
    EXPECT_EQ(batch_seen("-f swap_strided_batched --incx -1 --stride_x 5 --stride_y 5"), 70);
    EXPECT_EQ(batch_seen("-f axpy_strided_batched --stride_x 5 --stride_y 6"), 70);
    EXPECT_EQ(batch_seen("-f rotm_strided_batched --stride_x 5 --stride_y 5 --pointer_mode device"), 70);
    EXPECT_EQ(batch_seen("-f axpy_batched"), 70);
}

TEST(level1_by_element, quick_irregular_batches_get_no_short_kernel) {
    const auto has_short_plan = [](const std::string& line) { return has_plan_by_element(batch_of(line, 5, 300)); };
    for (const char* line : {"-f dot_batched -r s --incx -1", "-f axpy_batched -r d --incy -2 --alpha 2",
                             "-f rotm_batched -r d --pointer_mode device"}) {
        EXPECT_FALSE(has_short_plan(line)) << line;
        EXPECT_TRUE(is_right(batch_of(line, 5, 300)));
    }
    EXPECT_FALSE(has_short_plan("-f copy_batched -r s --incy 0"));
    for (const char* flags : {"--incy 0", "--incx -1"})
        EXPECT_FALSE(has_plan_by_element(parse_case(fmt::format("-f axpy -r s -n 100 --alpha 2 {}", flags)))) << flags;
    EXPECT_FALSE(has_short_plan("-f asum_batched -r z --incx 268435456"));
    EXPECT_EQ(has_short_plan("-f asum_batched -r z --incx 268435455"), !session().is_host());
}

const TestFamily level1_by_element_family([] {
    for (const char* function :
         {"copy", "swap", "scal", "axpy", "rot", "dot", "dotc", "asum", "nrm2", "iamax", "iamin"}) {
        for (const char type : {'s', 'd', 'c', 'z'}) {
            const bool is_real = type == 's' || type == 'd';
            if (is_real && function == std::string_view("dotc")) continue;
            const auto line = [&](const char* form) { return fmt::format("-f {}_{} -r {}", function, form, type); };
            const std::string name = fmt::format("quick_{}{}", type, function), strided = line("strided_batched");
            add_test("level1_by_element", name + "_strided", [strided] { check_short_vectors(strided); });
            add_test("level1_by_element", name + "_pointers",
                     [flags = line("batched")] { check_short_vectors(flags); });
            if (!is_real)
                add_test("level1_by_element", name + "_between_elements",
                         [strided] { check_between_elements(strided); });
        }
    }
    for (const char* function : {"copy", "swap", "scal", "axpy", "rot"}) {
        for (const char type : {'s', 'd', 'c', 'z'}) {
            add_test("level1_by_element", fmt::format("quick_{}{}_single", type, function),
                     [line = fmt::format("-f {} -r {}", function, type)] { check_single_vector(line); });
        }
    }
    for (const char* function : {"scal", "axpy", "rot", "dot", "nrm2"}) {
        for (const auto& [type, form] : {std::pair("f16_r", "batched"), {"bf16_r", "strided_batched"}}) {
            const std::string line = fmt::format("-f {}_{}_ex -r {} --compute_type f32_r", function, form, type);
            add_test("level1_by_element", fmt::format("quick_{}_{}", type, function),
                     [line] { check_short_vectors(line); });
        }
    }
});

}  // namespace
}  // namespace anyblas::clients
