// Every function against the reference, on calls drawn from a seed. --gtest_random_seed=N draws others.
#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

struct Effort {
    const char* category;
    i64 largest[3], largest_simulated[3];  // sizes, by level
    int principal_cases, other_cases;
};

constexpr Effort quick{"quick", {5000, 150, 80}, {1200, 80, 40}, 6, 3};
constexpr Effort thorough{"pre_checkin", {200000, 700, 300}, {20000, 300, 140}, 6, 1};

void draw_sizes(Case& test, i64 largest, Random& random) {
    const bool is_band = test.routine().level == 2;
    for (const Argument& argument : test.function->arguments) {
        if (argument.field == Field::batch && test.call.form != Form::plain) {
            test.call.batch = random.pick({2, 3, 5});
        } else if (argument.field >= Field::k && argument.field <= Field::ku && is_band) {
            set(test.call, argument, draw_size(random.coin() ? 12 : largest, random) - 1);
        } else if (argument.field >= Field::m && argument.field <= Field::k) {
            set(test.call, argument,
                argument.field == Field::k && random.between(0, 15) == 0 ? 0 : draw_size(largest, random));
        }
    }
}

void check_function(const Case& base, const Effort& effort, bool is_principal) {
    const testing::TestInfo& info = *testing::UnitTest::GetInstance()->current_test_info();
    Random random(fmt::format("{} {}", info.name(), GTEST_FLAG_GET(random_seed)));
    const bool is_simulated = session().is_simulated();
    const i64 largest = (is_simulated ? effort.largest_simulated : effort.largest)[base.routine().level - 1];
    const std::vector<Case> options = with_every_option(base);
    const i64 count = is_principal ? std::max<i64>(std::ssize(options), effort.principal_cases) : effort.other_cases;
    for (i64 i = 0; i < count; ++i) {
        Case test = options[is_principal ? i % options.size() : random.next() % options.size()];
        draw_sizes(test, largest, random);
        draw_layout(test, random);
        // So that no function or option is left with only calls that do next to nothing.
        if (i == 0 || (is_principal && i < std::ssize(options))) test.alpha = test.alpha == 0.0 ? 2 : test.alpha;
        const Placement placement = random.between(0, 2) == 0 ? Placement::fenced : Placement::guarded;
        ASSERT_TRUE(is_right(test, placement, {}, random.between(0, 3) == 0 ? session_without_workspace() : session()));
    }
}

// Whatever alpha or beta multiplies holds NaN when that scalar is 0, and the host cannot always see that it is.
void check_zero_scalars(const Case& base) {
    Random random(base.function->name);
    const std::vector<Case> options = with_every_option(base);
    const std::pair<double, double> scalars[] = {{0, 0}, {0, 1}, {0, 2}, {2, 0}};
    for (const auto& [alpha, beta] : scalars) {
        if (beta != 0 && !base.function->has(Field::data, &Call::beta)) continue;
        for (const bool device_scalars : {false, true}) {
            Case test = options[random.next() % options.size()];
            set_sizes(test, session().is_simulated() ? 35 : 131);
            draw_layout(test, random);
            test.alpha = alpha;
            test.beta = beta;
            test.device_scalars = device_scalars;
            ASSERT_TRUE(is_right(test, Placement::fenced));
        }
    }
}

// With the handle's scalar strides, each entry comes out as it does when its scalars serve the whole batch.
void check_scalar_strides(Case test) {
    constexpr i64 batch = 2, stride = 3;
    set_sizes(test, 37);
    test.call.batch = batch;
    test.data = Data::integers;
    test.device_scalars = true;
    test.pack();
    Session own;
    const auto scalars_of = [](i64 entry) { return entry == 0 ? std::pair{2.0, -1.0} : std::pair{-3.0, 2.0}; };
    std::tie(test.alpha, test.beta) = scalars_of(0);
    Operands strided(own, test, Placement::guarded);
    std::vector<Memory> arrays;
    for (const Use& use : strided.model().uses) {
        if (use.role != Role::scalar) continue;
        const Type type = test.type(use.slot);
        std::vector<char> bytes(batch * stride * size_of(type));
        for (i64 entry = 0; entry < batch; ++entry) {
            const auto [alpha, beta] = scalars_of(entry);
            store(type, use.slot == &Call::alpha ? alpha : beta, &bytes[entry * stride * size_of(type)]);
        }
        arrays.emplace_back(own, std::ssize(bytes)).write(0, bytes.data(), std::ssize(bytes));
        (strided.calls()[0].*use.slot).data = arrays.back().data();
    }
    ASSERT_EQ(rocblas_set_batch_alpha_stride(own.handle(), stride), rocblas_status_success);
    ASSERT_EQ(rocblas_set_batch_beta_stride(own.handle(), stride), rocblas_status_success);
    ASSERT_EQ(strided.run(), rocblas_status_success);
    const Slot output = strided.model().equations[0].written();
    for (i64 entry = 0; entry < batch; ++entry) {
        std::tie(test.alpha, test.beta) = scalars_of(entry);
        Operands shared(session(), test, Placement::guarded);
        ASSERT_EQ(run_and_check(shared).failure, "");
        Verdict verdict;
        shared[output].use().shape.for_each_stored([&](i64 row, i64 col) {
            verdict.compare(output, entry, row, col, strided[output].after(entry, row, col),
                            shared[output].after(entry, row, col), 0);
        });
        EXPECT_EQ(verdict.failure, "");
    }
}

const TestFamily conformance_tests([] {
    for (const Variant& variant : all_variants()) {
        const bool is_principal = variant.is_principal();
        for (const Effort* effort : {&quick, &thorough}) {
            if (effort == &thorough && variant.test.call.is_64) continue;
            variant.add_test(effort->category, [=](const Case& test) { check_function(test, *effort, is_principal); });
        }
        if (is_principal && variant.test.function->has(Field::data, &Call::alpha)) {
            variant.add_test("quick_zero_scalars", check_zero_scalars);
        }
        if (!variant.is_representative()) continue;
        if (variant.test.call.form == Form::strided && variant.test.function->has(Field::data, &Call::alpha)) {
            variant.add_test("quick_scalar_strides", check_scalar_strides);
        }
    }
});

// Every other function of the table has its own test.
TEST(conformance, quick_covers_every_function) {
    for (const Function& function : all_functions()) {
        const std::string_view statement = function.statement;
        if (statement.find("get_solutions") != statement.npos || statement == "gemm_ex3" ||
            statement == "gemm_kernel_name")
            continue;
        EXPECT_TRUE(std::ranges::any_of(all_variants(),
                                        [&](const Variant& variant) { return variant.test.function == &function; }))
            << function.name << " is never checked";
    }
}

}  // namespace
}  // namespace anyblas::clients
