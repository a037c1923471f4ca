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

const TestFamily family([] {
    for (const Variant& variant : all_variants()) {
        const bool is_principal = variant.is_principal();
        for (const Effort* effort : {&quick, &thorough}) {
            if (effort == &thorough && variant.test.call.is_64) continue;
            variant.add_test(effort->category, [=](const Case& test) { check_function(test, *effort, is_principal); });
        }
        if (is_principal && variant.test.function->has(Field::data, &Call::alpha)) {
            variant.add_test("quick_zero_scalars", check_zero_scalars);
        }
    }
});

}  // namespace
}  // namespace anyblas::clients
