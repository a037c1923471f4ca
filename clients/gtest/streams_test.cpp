// Scratch is never shared by work that may run at the same time. Such work is queued behind a gate, so that it does.
#include <thread>

#include "gtest/cases.hpp"
#include "gtest/cuda_graph.hpp"
#include "gtest/hard_cases.hpp"
#include "gtest/watched_device.hpp"

namespace anyblas::clients {
namespace {

// Holds streams back for some milliseconds, then lets them all go. Unlike a wait for the host, it cannot deadlock.
class Gate {
public:
    Gate() : event_(keeper_.device().create_event()) {
        enter_context_of(keeper_.stream());
        void (*const sleep)(void*) = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(15)); };
        call_cuda("cuLaunchHostFunc", keeper_.stream(), sleep, nullptr);
        keeper_.device().record(event_, keeper_.stream());
    }
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() { keeper_.device().destroy_event(event_); }

    void hold(Stream stream) const { call_cuda("cuStreamWaitEvent", stream, event_, 0U); }

private:
    Session keeper_;
    Event event_;
};

void check_moving_handle(const Case& base) {
    if (!session().is_cuda()) GTEST_SKIP() << "needs a cuda device";
    Case test = sized_case(base, {300000, 1500, 600});
    test.device_scalars = true;
    std::array<Session, 3> lanes;
    std::deque<Operands> calls;
    for (Session& lane : lanes) {
        ++test.seed;
        calls.emplace_back(lane, test);
    }
    const BareHandle handle(session().device());
    // Loading and allocating may wait, so that is done first.
    for (Operands& operands : calls) require(handle.run(operands), test.function->name);
    for (Operands& operands : calls) operands.reset();
    const Gate gate;
    for (Operands& operands : calls) {
        gate.hold(operands.session().stream());
        require(handle.run(operands), test.function->name);
    }
    for (Operands& operands : calls) EXPECT_EQ(check(operands).failure, "") << test.bench_line();
}

// Two runs of products whose long sums go through scratch and counters. One that takes the other's ends up wrong.
class streams : public testing::Test {
protected:
    static constexpr int rounds = 20, depth = 100000;

    void SetUp() override {
        if (!session().is_cuda()) GTEST_SKIP() << "needs a cuda device";
        enter_context_of(session().stream());
        for (const int alpha : {1, 3}) {
            const std::string line = "-f gemm -r s -m 32 -n 32 --lda 32 --beta 1 -k " + std::to_string(depth);
            runs.emplace_back(session(), with_ones(fmt::format("{} --alpha {}", line, alpha)));
        }
        require(runs[0].run(), "loading the kernel");
        runs[0].reset();
        handle = std::make_unique<BareHandle>(session().device());
    }

    void queue(int run, Stream stream) {
        for (int round = 0; round < rounds; ++round) EXPECT_EQ(handle->run(runs[run], stream), rocblas_status_success);
    }
    void expect_both_right() {
        call_cuda("cuCtxSynchronize");
        for (Operands& run : runs)
            EXPECT_EQ(find_other_than(run, &Call::c, 1.0 + run.source().alpha * double{rounds * depth}), "");
    }

    std::deque<Operands> runs;
    std::unique_ptr<BareHandle> handle;
};

// The driver may give a new stream the handle of a destroyed one whose work has not even begun.
TEST_F(streams, quick_stream_that_is_destroyed_while_busy) {
    const Gate gate;
    Stream made[2];
    for (const int run : {0, 1}) {
        made[run] = session().device().create_stream();
        gate.hold(made[run]);
        queue(run, made[run]);
        session().device().destroy_stream(made[run]);
    }
    fmt::print("the second stream has {} handle\n", made[0] == made[1] ? "the first one's" : "another");
    expect_both_right();
}

TEST_F(streams, quick_per_thread_streams_of_threads_that_have_ended) {
    const Gate gate;
    for (const int run : {0, 1}) {
        std::thread([&] {
            const auto per_thread = reinterpret_cast<Stream>(2);
            enter_context_of(session().stream());
            gate.hold(per_thread);
            queue(run, per_thread);
        }).join();
    }
    expect_both_right();
}

TEST_F(streams, quick_handle_that_is_destroyed_while_busy) {
    const Gate gate;
    const std::array<Session, 2> lanes;
    for (const int run : {0, 1}) {
        gate.hold(lanes[run].stream());
        queue(run, lanes[run].stream());
        handle.reset();
        handle = std::make_unique<BareHandle>(session().device());
    }
    expect_both_right();
}

TEST_F(streams, quick_graph_beside_calls_on_the_stream_it_was_captured_from) {
    const Session origin, elsewhere;
    const CudaGraph graph(origin.stream(), [&] { queue(0, origin.stream()); });
    const Gate gate;
    gate.hold(origin.stream());
    gate.hold(elsewhere.stream());
    queue(1, origin.stream());
    graph.launch(elsewhere.stream());
    expect_both_right();
}

TEST_F(streams, quick_two_graphs_of_one_stream_at_once) {
    const Session origin, elsewhere;
    const CudaGraph first(origin.stream(), [&] { queue(0, origin.stream()); });
    const CudaGraph second(origin.stream(), [&] { queue(1, origin.stream()); });
    const Gate gate;
    gate.hold(origin.stream());
    gate.hold(elsewhere.stream());
    first.launch(origin.stream());
    second.launch(elsewhere.stream());
    expect_both_right();
}

// The other thread reads a catalog, loads, allocates, waits for a host result and frees.
TEST_F(streams, quick_capture_survives_the_calls_of_another_thread) {
    const Session origin;
    Operands dot(session(), parse_case("-f dot -r d -n 300000 --pointer_mode host"));
    const CudaGraph graph(origin.stream(), [&] {
        queue(0, origin.stream());
        std::thread([&] { EXPECT_EQ(BareHandle(WatchedDevice::fresh()).run(dot), rocblas_status_success); }).join();
        queue(1, origin.stream());
    });
    graph.launch(origin.stream());
    expect_both_right();
    EXPECT_EQ(check(dot).failure, "");
}

// Two contexts share no modules, as two GPUs do not.
TEST_F(streams, quick_calls_take_turns_on_two_contexts) {
    const Case test = parse_case("-f gemm -r s -m 64 -n 48 -k 30000");
    void* context = nullptr;
    int gpu = 0;
    call_cuda("cuCtxGetDevice", &gpu);
    call_cuda("cuCtxCreate_v2", &context, 0U, gpu);
    {
        Session other;
        EXPECT_NE(&other.device(), &session().device());
        for (Session* turn : {&session(), &other, &session()})
            EXPECT_TRUE(is_right(test, Placement::periodic, {}, *turn));
    }
    call_cuda("cuCtxDestroy_v2", context);
    EXPECT_TRUE(is_right(test, Placement::periodic));
}

const TestFamily stream_tests([] {
    for (const Variant& variant : all_variants()) {
        if (variant.is_representative() && variant.is_principal())
            variant.add_test("pre_checkin_streams", check_moving_handle);
    }
});

}  // namespace
}  // namespace anyblas::clients
