// Every call that returns no host result can be captured in a graph, with the logs on.
#include <cstdlib>
#include <optional>

#include "gtest/cases.hpp"
#include "gtest/cuda_graph.hpp"
#include "gtest/watched_device.hpp"
#include "runtime/cpu_memory_device.hpp"

namespace anyblas::clients {
namespace {

// Handles that are made in its scope write every log.
class LogsOn {
public:
    LogsOn() {
        for (const auto& [name, value] : settings_) setenv(name, value.c_str(), 1);
    }
    LogsOn(const LogsOn&) = delete;
    LogsOn& operator=(const LogsOn&) = delete;
    ~LogsOn() {
        for (const auto& [name, value] : settings_) unsetenv(name);
    }

private:
    std::vector<std::pair<const char*, std::string>> settings_{{"ROCBLAS_LAYER", "7"},
                                                               {"ROCBLAS_LOG_PATH", "/dev/null"}};
};

bool has_host_result(const Case& test) {
    return !test.device_scalars && std::ranges::any_of(Model(test).uses, [](const Use& use) {
        return use.is_written && use.role != Role::array;
    });
}

std::vector<std::vector<char>> outputs_of(Operands& operands) {
    std::vector<std::vector<char>> outputs;
    for (const Operand& operand : operands.all()) {
        if (operand.use().is_written) outputs.push_back(operand.contents());
    }
    return outputs;
}

// False if the call has none.
bool set_scalars(Operands& operands, Value first, Value second) {
    int count = 0;
    for (Operand& operand : operands.all()) {
        if (operand.use().role == Role::scalar) operand.set(0, 0, 0, count++ == 0 ? first : second);
    }
    operands.reset();
    return count > 0;
}

// The handle is made during the capture, and the graph is replayed on another stream.
void capture_and_replay(const Case& test, Device& device) {
    SCOPED_TRACE(test.bench_line());
    static Session& capturing = *new Session;
    Operands operands(session(), test);
    const auto untouched = outputs_of(operands);
    std::optional<BareHandle> handle;
    const CudaGraph graph(capturing.stream(), [&] {
        const LogsOn logs;
        require(handle.emplace(device).run(operands, capturing.stream()), test.function->name);
    });
    ASSERT_TRUE(outputs_of(operands) == untouched) << "a capture must not run anything";
    for (int replay = 0; replay < 2; ++replay) {
        operands.reset();
        graph.launch(session().stream());
        ASSERT_EQ(check(operands).failure, "");
    }

    // With new scalars, those that take short cuts too, a replay leaves the very bits that a call does.
    for (const auto& [alpha, beta] : {std::pair{-3.0, 2.0}, {0.0, 0.0}, {1.0, 1.0}}) {
        if (!test.device_scalars || !set_scalars(operands, alpha, beta)) return;
        graph.launch(session().stream());
        const auto replayed = outputs_of(operands);
        operands.reset();
        ASSERT_EQ(operands.run(), rocblas_status_success);
        ASSERT_TRUE(outputs_of(operands) == replayed) << "with the scalars " << alpha << " and " << beta;
    }
}

void check_capture(const Case& base) {
    if (!session().is_cuda()) GTEST_SKIP() << "needs a cuda device";
    Case test = sized_case(base, {1000, 40, 20});
    for (const bool device_scalars : {true, false}) {
        test.device_scalars = device_scalars;
        if (!has_host_result(test)) capture_and_replay(test, session().device());
    }
}

// Large enough for scratch and several launches, with the catalog read and every kernel loaded during the capture.
void check_first_capture(const Case& base) {
    if (!session().is_cuda()) GTEST_SKIP() << "needs a cuda device";
    Case test = sized_case(base, {300000, 1500, 600});
    test.device_scalars = true;
    capture_and_replay(test, WatchedDevice::fresh());
}

TEST(graph, quick_first_call_of_each_kind_of_gemm) {
    if (!session().is_cuda()) GTEST_SKIP() << "needs a cuda device";
    for (const std::string flags :
         {"gemm_ex -r h --compute_type s -m 1024 -n 1024 -k 512", "gemm_ex -r h --compute_type s -m 1001 -n 903 -k 701",
          "gemm_ex --a_type i8_r --b_type i8_r -r i32_r -m 640 -n 512 -k 1024", "gemm -r d -m 32 -n 32 -k 100000",
          "gemm_batched -r z -m 300 -n 200 -k 100 --batch_count 3", "syr2k -r s -n 1500 -k 40"}) {
        capture_and_replay(parse_case("-f " + flags + " --alpha 2 --beta 1 --pointer_mode device"),
                           WatchedDevice::fresh());
    }
}

TEST(graph, quick_host_result_is_refused_and_the_capture_goes_on) {
    if (!session().is_cuda()) GTEST_SKIP() << "needs a cuda device";
    Session own;
    Operands dot(own, parse_case("-f dot -n 1000 --pointer_mode host")),
        axpy(own, parse_case("-f axpy -n 1000 --alpha 2"));
    const CudaGraph graph(own.stream(), [&] {
        EXPECT_EQ(dot.run(), rocblas_status_invalid_value);
        EXPECT_EQ(axpy.run(), rocblas_status_success);
    });
    graph.launch(own.stream());
    EXPECT_EQ(check(axpy).failure, "");
}

// A GPU whose streams are always being captured. It runs nothing, so this much can be tested on any machine.
class CapturingDevice final : public CpuMemoryDevice {
public:
    explicit CapturingDevice(const std::string& isa) : info_{"capturing", "", isa} {}

    const DeviceInfo& info() const override { return info_; }
    u64 capture_id(Stream) override { return 1; }
    bool loads_code() const override { return false; }
    Kernel load(const KernelSpec&, const CodeImage&) override { return this; }
    Kernel build(const KernelSpec&) override { return this; }
    TensorMap encode_tensor_map(const TensorShape&) override { return {}; }
    void launch(Kernel, const Launch&, const void*, Stream) override { ++launches; }
    void fill_zero(void*, size_t, Stream) override {}
    void copy(const Copy&, Stream) override { throw Error(Failure::internal, "a copy would be replayed"); }
    void synchronize(Stream) override { throw Error(Failure::internal, "a wait would ruin the capture"); }

    int launches = 0;

private:
    DeviceInfo info_;
};

TEST(graph, quick_no_call_waits_copies_or_reads_a_device_scalar) {
    static auto& devices = *new std::array{CapturingDevice("gfx942"), CapturingDevice("sm_90")};
    const LogsOn logs;
    for (CapturingDevice& device : devices) {
        const BareHandle handle(device);
        for (const Variant& variant : all_variants()) {
            Case test = sized_case(variant.test, {300000, 1500, 600});
            test.device_scalars = true;
            DryCall dry(test);
            for (const Use& use : Model(test).uses) {
                if (use.role != Role::array)
                    (dry.call.*use.slot).data = reinterpret_cast<void*>(256);  // faults if read
            }
            device.launches = 0;
            ASSERT_EQ(handle.call(test, dry.call, nullptr), rocblas_status_success) << variant.name;
            ASSERT_GT(device.launches, 0) << variant.name;
        }
    }
}

const TestFamily graph_tests([] {
    for (const Variant& variant : all_variants()) {
        variant.add_test("pre_checkin_graph", check_capture);
        if (variant.is_representative() && variant.is_principal())
            variant.add_test("pre_checkin_first_call_graph", check_first_capture);
    }
});

}  // namespace
}  // namespace anyblas::clients
