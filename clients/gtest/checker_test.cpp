// Tests of the tests: the descriptions agree with another BLAS, and the checker notices what it should.
#include <dlfcn.h>

#include "common/peer.hpp"
#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

// BLIS's own routine, in place of ours, must pass the same check.
void check_against_blis(const Case& base) {
    constexpr const char* blis = "libblis.so.4";
    if (!session().is_host() || !dlopen(blis, RTLD_NOW)) GTEST_SKIP() << "needs the host device and " << blis;
    const std::unique_ptr<Peer> peer = open_peer(session(), blis);
    Random random(base.function->name);
    for (Case test : with_every_option(base)) {
        for (const Argument& argument : test.function->arguments) {
            if (argument.field >= Field::m && argument.field <= Field::ku)
                set(test.call, argument, random.between(1, 20));
        }
        test.alpha = {2, -1};
        test.beta = {-3, 2};
        test.call.x.ld = test.function->has(Field::data, &Call::y) ? -2 : 2;
        test.pack(1);
        // BLIS does read the imaginary parts of a Hermitian diagonal, and may leave them as they are.
        Operands operands(session(), test, Placement::guarded);
        for (Operand& operand : operands.all()) {
            const Shape& shape = operand.use().shape;
            for (i64 i = 0; shape.structure == Structure::hermitian && i < shape.rows; ++i)
                operand.set(0, i, i, operand.before(0, i, i));
        }
        operands.reset();
        const Caller call = peer->caller(operands);
        ASSERT_TRUE(call);
        call(0);
        ASSERT_EQ(check(operands).failure, "") << test.bench_line();
    }
}

bool is_in_netlib(const Case& test) {
    const std::string_view routine = test.routine().name;
    const bool is_complex_symmetric =
        test.routine().level == 2 && routine.starts_with('s') && is_complex(test.data_type());
    const bool is_complex_rot = routine == "rot" && is_complex(test.type(&Call::s));
    // Netlib's rotmg is wrong when it rescales.
    for (const char* other : {"iamin", "rotmg", "gemmt", "syrkx", "herkx", "trtri", "geam", "dgmm"}) {
        if (routine == other) return false;
    }
    return test.call.form == Form::plain && !test.call.is_ex && size_of(test.data_type()) > 2 &&
           !is_complex_symmetric && !is_complex_rot;
}

const TestFamily checker_tests([] {
    for (const Variant& variant : all_variants()) {
        if (variant.is_principal() && is_in_netlib(variant.test))
            variant.add_test("pre_checkin_blis_agrees", check_against_blis);
    }
});

// What the checker says once `change` has been added to a float of a right result.
std::string verdict_after(const std::string& flags, Placement placement, Slot slot, i64 index, float change) {
    Operands operands(session(), parse_case("-f gemm -r s -m 20 -n 9 -k 30 --ldc 21 " + flags), placement);
    EXPECT_EQ(run_and_check(operands).failure, "");
    float* const element = static_cast<float*>(operands[slot].pointer(0)) + index;
    float value = 0;
    session().device().copy({&value, sizeof value, element, sizeof value, sizeof value}, session().stream());
    session().synchronize();
    value += change;
    session().device().copy({element, sizeof value, &value, sizeof value, sizeof value}, session().stream());
    return check(operands).failure;
}

TEST(checker, quick_notices_wrong_results_and_stray_writes) {
    constexpr i64 last = 8 * 21 + 19;
    EXPECT_NE(verdict_after("", Placement::guarded, &Call::c, 5, 1e-4F), "");
    EXPECT_NE(verdict_after("", Placement::periodic, &Call::c, last, 1e-4F), "");
    EXPECT_NE(verdict_after("", Placement::guarded, &Call::c, 5, NAN), "");
    EXPECT_NE(verdict_after("--initialization rand_int", Placement::guarded, &Call::c, 5, 2e-5F), "");
    // Adding 0 to poison changes only its bits.
    for (const i64 outside : {i64{-1}, i64{20}, last + 1})
        EXPECT_NE(verdict_after("", Placement::guarded, &Call::c, outside, 0), "");
    EXPECT_NE(verdict_after("", Placement::guarded, &Call::a, 3, 1), "");
    EXPECT_EQ(verdict_after("", Placement::guarded, &Call::c, 5, 0), "");
}

}  // namespace
}  // namespace anyblas::clients
