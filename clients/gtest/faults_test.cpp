// Each allocation, module load, launch, copy and wait of a call fails in turn. The call gives a status or the right
// answer, the handle works afterwards, and nothing is left allocated.
#include "gtest/cases.hpp"
#include "gtest/watched_device.hpp"

namespace anyblas::clients {
namespace {

using Step = WatchedDevice::Step;

struct Fault {
    const char* name;
    Step step;
    Failure failure;
    int repeats;  // how many such steps fail, one after another
    rocblas_status status;
};

constexpr int for_good = 1 << 30;
constexpr Fault faults[] = {
    {"an allocation", Step::allocate, Failure::out_of_memory, 1, rocblas_status_memory_error},
    {"all allocations", Step::allocate, Failure::out_of_memory, for_good, rocblas_status_memory_error},
    {"a load, for lack of memory", Step::load, Failure::out_of_memory, 1, rocblas_status_memory_error},
    // Twice, so that a module's PTX is refused as well as its machine code.
    {"two loads", Step::load, Failure::code_refused, 2, rocblas_status_arch_mismatch},
    {"a launch", Step::launch, Failure::internal, 1, rocblas_status_internal_error},
    {"a copy", Step::copy, Failure::internal, 1, rocblas_status_internal_error},
    {"a wait", Step::wait, Failure::internal, 1, rocblas_status_internal_error},
};

// False if the call has no more than `first` such steps.
bool inject(Operands& operands, const Fault& fault, int first) {
    static WatchedDevice& loaded = WatchedDevice::fresh();
    WatchedDevice& device = fault.step == Step::load ? WatchedDevice::fresh() : loaded;
    SCOPED_TRACE(fmt::format("failing {} from number {} of {}", fault.name, first, operands.source().bench_line()));
    int seen = 0;
    {
        const BareHandle handle(device);
        operands.reset();
        device.before = [&](Step step) {
            if (step != fault.step) return;
            const int past_first = seen++ - first;
            if (past_first >= 0 && past_first < fault.repeats) throw Error(fault.failure, "a fault for the test");
        };
        testing::internal::CaptureStderr();
        const rocblas_status status = handle.run(operands);
        const std::string said = testing::internal::GetCapturedStderr();
        device.before = nullptr;

        if (status == rocblas_status_success) {
            EXPECT_TRUE(seen <= first || fault.step == Step::allocate || fault.failure == Failure::code_refused);
            EXPECT_EQ(check(operands).failure, "");
        } else {
            EXPECT_EQ(status, fault.status);
            EXPECT_NE(said.find(operands.source().function->name), std::string::npos) << said;
            // Only what travels to or from the host cannot do without memory.
            EXPECT_FALSE(fault.step == Step::allocate && operands.source().device_scalars);
        }
        if (seen <= first) return false;
        operands.reset();
        EXPECT_EQ(handle.run(operands), rocblas_status_success);
        EXPECT_EQ(check(operands).failure, "") << "in the call after";
    }
    EXPECT_EQ(device.allocations, 0);
    return !testing::Test::HasFailure();
}

void check_faults(const Case& test) {
    Operands operands(session(), test);
    int injected = 0;
    for (const Fault& fault : faults) {
        for (int first = 0; inject(operands, fault, first); ++first) ++injected;
    }
    EXPECT_GE(injected, 3) << "two kinds of load and a launch at the least";
}

void check_routine(const Case& base) {
    Case test = session().is_simulated() ? sized_case(base, {3000, 100, 40}) : sized_case(base, {100000, 600, 300});
    test.device_scalars = true;
    check_faults(test);
}

// Calls that take scratch, or that carry values to or from the host.
TEST(faults, quick_calls_that_allocate) {
    for (const char* line :
         {"-f gemm -r s -m 16 -n 16 -k 6000 --beta 1 --pointer_mode device",
          "-f gemm_ex -r h --compute_type s -m 65 -n 67 -k 301 --pointer_mode device",
          "-f gemv -r s --transposeA T -m 30000 -n 2 --pointer_mode device", "-f dot -r s -n 60000 --pointer_mode host",
          "-f rotm_strided_batched -r s -n 100 --batch_count 3", "-f trmm -r s -m 130 -n 20 --pointer_mode device"}) {
        check_faults(parse_case(line));
    }
}

const TestFamily fault_tests([] {
    for (const Variant& variant : all_variants()) {
        if (variant.is_representative() && variant.is_principal())
            variant.add_test("pre_checkin_faults", check_routine);
    }
});

}  // namespace
}  // namespace anyblas::clients
