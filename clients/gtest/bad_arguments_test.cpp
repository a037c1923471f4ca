// Each illegal argument of each function gets rocBLAS's status, in rocBLAS's order, and changes no memory.
#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

Case small_case(Case test) {
    for (const Argument& argument : test.function->arguments) {
        if (argument.field >= Field::m && argument.field <= Field::k)
            set(test.call, argument, 10 - static_cast<int>(argument.field));
        if (argument.field == Field::kl || argument.field == Field::ku) set(test.call, argument, 1);
    }
    if (test.call.form != Form::plain) test.call.batch = 2;
    test.alpha = 2;
    test.beta = 3;
    test.data = Data::integers;
    test.in_place = false;
    test.pack();
    return test;
}

// Makes variations of one legal call, none of which may change an operand.
class Prober {
public:
    explicit Prober(const Case& test) : test_(test), operands_(session(), test, Placement::guarded) {
        for (const Operand& operand : operands_.all()) before_.push_back(operand.contents());
    }
    Prober(const Prober&) = delete;
    Prober& operator=(const Prober&) = delete;
    ~Prober() {
        for (size_t i = 0; i < before_.size(); ++i) {
            const Operand& operand = operands_.all()[i];
            EXPECT_TRUE(operand.contents() == before_[i]) << slot_name(operand.use().slot) << " was changed";
        }
    }

    const Model& model() const { return operands_.model(); }
    Call legal() { return operands_.calls()[0]; }
    // Shows that a check comes before that of the pointers.
    Call without_pointers() const { return test_.call; }

    rocblas_status status_of(const Call& call) {
        operands_.prepare_handle();
        return test_.invoke(session().handle(), call);
    }
    void expect(rocblas_status expected, const Call& call, const std::string& what) {
        EXPECT_EQ(status_of(call), expected) << what << (test_.device_scalars ? ", device pointer mode" : "");
    }
    void expect(rocblas_status expected, Call call, const Argument& argument, i64 value) {
        set(call, argument, value);
        expect(expected, call, fmt::format("{} = {}", argument.name, value));
    }

private:
    Case test_;
    Operands operands_;
    std::vector<std::vector<char>> before_;
};

void check_enums(const Case& test, Prober& prober) {
    Call also_too_small = prober.without_pointers();
    also_too_small.n = -1;
    const std::vector<int> operations = legal_operations(test);
    for (const Argument& argument : test.function->arguments) {
        if (argument.field > Field::diag) continue;
        std::vector<int> illegal{0};
        if (argument.field == Field::uplo) illegal.push_back(rocblas_fill_full);
        if (argument.field == Field::side) illegal.push_back(rocblas_side_both);
        for (const int operation : {rocblas_operation_transpose, rocblas_operation_conjugate_transpose}) {
            if (argument.field <= Field::trans_b && std::ranges::count(operations, operation) == 0)
                illegal.push_back(operation);
        }
        for (const int value : illegal) {
            prober.expect(rocblas_status_invalid_value, prober.legal(), argument, value);
            prober.expect(rocblas_status_invalid_value, also_too_small, argument, value);
        }
    }
}

void check_sizes(const Case& test, Prober& prober) {
    const int level = test.routine().level;
    const bool has_result = test.function->has(Field::data, &Call::result);
    for (const Argument& argument : test.function->arguments) {
        const Use* use = argument.array ? prober.model().find(argument.array) : nullptr;
        const bool is_size = argument.field >= Field::m && argument.field <= Field::batch;
        const bool can_empty =
            argument.field == Field::m || argument.field == Field::n || argument.field == Field::batch;
        if (is_size && level > 1) {
            prober.expect(rocblas_status_invalid_size, prober.without_pointers(), argument, -1);
            prober.expect(rocblas_status_invalid_size, prober.legal(), argument, -1);
        }
        if (can_empty && !has_result) {
            prober.expect(rocblas_status_success, prober.without_pointers(), argument, 0);
            if (level == 1) prober.expect(rocblas_status_success, prober.without_pointers(), argument, -1);
        }
        if (argument.field != Field::ld || !use) continue;
        if (use->shape.has_ld()) {
            prober.expect(rocblas_status_invalid_size, prober.without_pointers(), argument, use->shape.least_ld() - 1);
            // Even an empty matrix needs 1 in level 2, as in netlib, but not in level 3.
            Call empty = prober.without_pointers();
            empty.m = empty.n = empty.k = empty.kl = empty.ku = 0;
            prober.expect(level == 2 ? rocblas_status_invalid_size : rocblas_status_success, empty, argument, 0);
        } else if (level == 2) {
            prober.expect(rocblas_status_invalid_size, prober.without_pointers(), argument, 0);
        } else if (test.routine().name == "scal") {
            for (const int increment : {0, -1})
                prober.expect(rocblas_status_success, prober.without_pointers(), argument, increment);
        }
    }
}

// Bytes or products that 64 bits cannot count. The pointers are real, so a check that is missing ends in a crash.
void check_overflow(const Case& test, Prober& prober) {
    constexpr i64 most = std::numeric_limits<i64>::max();
    const i64 widest = test.call.is_64 ? most : std::numeric_limits<int>::max();
    const bool has_y = test.function->has(Field::data, &Call::y);
    Call vast = prober.legal();
    for (const Argument& argument : test.function->arguments) {
        const bool is_used = argument.array && prober.model().find(argument.array);
        const bool is_step = is_used && (argument.field == Field::ld || argument.field == Field::stride);
        if (argument.field == Field::m || argument.field == Field::n || (is_step && argument.field == Field::ld))
            set(vast, argument, widest);
        if (argument.field == Field::batch && test.call.is_64)
            prober.expect(rocblas_status_invalid_size, prober.legal(), argument, most);
        if (!is_step || (argument.field == Field::ld && !test.call.is_64)) continue;
        for (const i64 step : {most, most / 2 + 1, -most - 1}) {
            const bool empties_vector = step < 0 && argument.field == Field::ld && test.routine().level == 1 && !has_y;
            if (!empties_vector) prober.expect(rocblas_status_invalid_size, prober.legal(), argument, step);
        }
    }
    if (test.function->has(Field::n)) prober.expect(rocblas_status_invalid_size, vast, "the largest sizes");

    const std::string_view name = test.routine().name;
    if (test.routine().level < 3 || name == "geam" || name == "dgmm") return;
    Call cube = prober.legal();
    for (const Argument& argument : test.function->arguments) {
        if ((argument.field >= Field::m && argument.field <= Field::k) || argument.field == Field::ld)
            set(cube, argument, 1 << 22);
    }
    prober.expect(rocblas_status_invalid_size, cube, "2^66 products");
}

void check_null_pointers(const Case& test, Prober& prober) {
    const bool always_checks_arrays =
        is_among(test.routine().name, {"gemm", "syr2k", "her2k", "syrkx", "herkx", "trmm", "dgmm", "trtri"}) ||
        (test.routine().name != "axpy" && test.routine().level == 1) || !test.function->has(Field::data, &Call::alpha);
    for (const Use& use : prober.model().uses) {
        if (test.device_scalars && use.role == Role::array && !always_checks_arrays) continue;
        Call call = prober.legal();
        (call.*use.slot).data = nullptr;
        prober.expect(rocblas_status_invalid_pointer, call, fmt::format("null {}", slot_name(use.slot)));
    }
}

void check_types(const Case& test, Prober& prober) {
    for (const Argument& argument : test.function->arguments) {
        if (argument.field != Field::type && argument.field != Field::compute_type) continue;
        for (const int type : {rocblas_datatype_u32_r, rocblas_datatype_invalid}) {
            prober.expect(rocblas_status_not_implemented, prober.legal(), argument, type);
        }
    }
}

void check_overlap(const Case& test, Prober& prober) {
    const std::string_view name = test.routine().name;
    const auto expect = [&](rocblas_status status, Slot output, Slot input) {
        Call call = prober.legal();
        (call.*output).data = (call.*input).data;
        (call.*output).ld += 1;
        prober.expect(status, call,
                      fmt::format("{} is {}, with another leading dimension", slot_name(output), slot_name(input)));
    };
    if (test.function->has(Field::data, &Call::d)) expect(rocblas_status_invalid_size, &Call::d, &Call::c);
    if (name == "trmm") expect(rocblas_status_invalid_value, &Call::c, &Call::b);
    if (name == "geam") {
        expect(rocblas_status_invalid_size, &Call::c, &Call::a);
        expect(rocblas_status_invalid_size, &Call::c, &Call::b);
        Call call = prober.legal();
        call.m = call.n;
        call.c.data = call.a.data;
        call.trans_a = rocblas_operation_transpose;
        prober.expect(rocblas_status_invalid_size, call, "c is a transposed a");
    }
    if (name == "gemm" && test.call.is_ex) {
        Call call = prober.legal();
        call.d.data = call.c.data;
        call.d.type = call.c.type == rocblas_datatype_f32_r ? rocblas_datatype_f16_r : rocblas_datatype_f32_r;
        prober.expect(rocblas_status_invalid_value, call, "d is c, with another type");
    }
}

void check_size_query(Prober& prober) {
    ASSERT_EQ(rocblas_start_device_memory_size_query(session().handle()), rocblas_status_success);
    const rocblas_status first = prober.status_of(prober.without_pointers());
    prober.expect(rocblas_status_size_unchanged, prober.without_pointers(), "the same call again in a size query");
    const rocblas_status with_pointers = prober.status_of(prober.legal());
    size_t bytes = 0;
    EXPECT_EQ(rocblas_stop_device_memory_size_query(session().handle(), &bytes), rocblas_status_success);
    const auto is_answer = [](rocblas_status status) {
        return status == rocblas_status_size_unchanged || status == rocblas_status_size_increased;
    };
    EXPECT_TRUE(is_answer(first) && is_answer(with_pointers));
    EXPECT_EQ(bytes > 0, first == rocblas_status_size_increased || with_pointers == rocblas_status_size_increased);
}

// In host pointer mode an array that the scalars make needless may be null.
void check_needless_pointers(const Case& base) {
    const std::string_view name = base.routine().name;
    if (!base.function->has(Field::data, &Call::alpha) || name == "scal") return;
    const bool sums_over_k = base.routine().level == 3 && base.function->has(Field::k);
    const std::tuple<double, double, i64> variations[] = {{0, 1, 2}, {0, 3, 2}, {2, 0, 2}, {2, 1, 0}, {2, 3, 0}};
    for (const auto& [alpha, beta, k] : variations) {
        if (k == 0 && !sums_over_k) continue;
        Case test = base;
        test.alpha = alpha;
        test.beta = beta;
        if (k == 0) test.call.k = 0;
        const auto drop_pointers = [&](Operands& operands) {
            for (const Use& use : operands.model().uses) {
                const bool is_needless = operands.model().is_no_op() || (!use.is_read && !use.is_written);
                if ((use.role == Role::array && is_needless) ||
                    (use.slot == &Call::alpha && test.call.k == 0 && sums_over_k)) {
                    (operands.calls()[0].*use.slot).data = nullptr;
                }
            }
        };
        EXPECT_TRUE(is_right(test, Placement::guarded, drop_pointers)) << "with null for what is not needed";
    }
}

void check_bad_arguments(const Case& base) {
    Case test = small_case(base);
    for (const bool device_scalars : {false, true}) {
        test.device_scalars = device_scalars;
        Prober prober(test);
        EXPECT_EQ(test.invoke(nullptr, prober.legal()), rocblas_status_invalid_handle);
        check_enums(test, prober);
        check_sizes(test, prober);
        check_overflow(test, prober);
        check_null_pointers(test, prober);
        check_types(test, prober);
        check_overlap(test, prober);
        check_size_query(prober);
    }
}

const TestFamily bad_argument_tests([] {
    for (const Variant& variant : all_variants()) {
        variant.add_test("quick_bad_arg", check_bad_arguments);
        if (!variant.is_principal() || !variant.test.function->has(Field::data, &Call::alpha)) continue;
        variant.add_test("quick_null_arg", [](const Case& test) { check_needless_pointers(small_case(test)); });
    }
});

TEST(unimplemented, quick_bad_arg_fp8_and_kernel_names) {
    int count = 0;
    for (const Function& function : all_functions()) {
        if (!is_among(function.statement, {"gemm_ex3", "gemm_kernel_name"})) continue;
        EXPECT_EQ(thunk_of(function)(session().handle(), {}), rocblas_status_not_implemented) << function.name;
        ++count;
    }
    EXPECT_EQ(count, 6);
}

}  // namespace
}  // namespace anyblas::clients
