// The simulator runs a correct kernel, and catches each kind of mistake in it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "runtime/error.hpp"
#include "simulator/device.hpp"
#include "simulator/test/prefix_sum_args.hpp"

namespace anyblas {
namespace {

constexpr int threads = 256, blocks = 20, share = 4 * threads, count = blocks * share;

bool has_sanitizer() { return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr; }

class Simulator : public testing::TestWithParam<const char*> {
protected:
    Simulator() { std::fill_n(x, count, 1.0F); }
    ~Simulator() override {
        for (void* memory : std::initializer_list<void*>{x, totals, counters}) device.release(memory);
    }

    // Returns the simulator's complaint.
    std::string run(Mistake mistake, int x_offset = 0, int padding = 4) {
        const KernelSpec spec{.symbol = "prefix_sum_" + std::to_string(padding),
                              .header = "simulator/test/prefix_sum.hpp",
                              .template_name = "PrefixSum",
                              .types = Types::all(Type::f32),
                              .parameters = {{"threads", threads}, {"padding", padding}}};
        const PrefixSumArgs args{x + x_offset, totals, counters, counters + 1, mistake};
        device.fill_zero(counters, 2 * sizeof(u32), nullptr);
        try {
            device.launch(device.build(spec), {blocks, threads}, &args, nullptr);
        } catch (const Error& error) {
            return error.what();
        }
        return "";
    }

    void expect_right_totals() {
        ASSERT_EQ(run(Mistake::none), "");
        for (int block = 0; block < blocks; ++block) EXPECT_EQ(totals[block], (block + 1) * share);
    }

    // The complaint names the kernel, and the device goes on working.
    void expect_caught(const std::string& complaint, const char* words) {
        EXPECT_PRED_FORMAT2(testing::IsSubstring, words, complaint);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "prefix_sum", complaint);
        expect_right_totals();
    }

    Device& device = *anyblas_private_simulator(GetParam());
    f32* x = static_cast<f32*>(device.allocate(count * sizeof(f32)));
    f32* totals = static_cast<f32*>(device.allocate(blocks * sizeof(f32)));
    u32* counters = static_cast<u32*>(device.allocate(2 * sizeof(u32)));
};

TEST_P(Simulator, RunsACorrectKernelInAnyOrder) {
    for (int order = 0; order < 20; ++order) expect_right_totals();
}

TEST_P(Simulator, ShowsARemovedBarrierAsNaN) {
    ASSERT_EQ(run(Mistake::no_barrier), "");
    EXPECT_NE(totals[blocks - 1], totals[blocks - 1]);
}

TEST_P(Simulator, CatchesReadsOutOfBounds) {
    expect_caught(run(Mistake::none, 4), "out-of-bounds read of 16 bytes at offset 81920 of an allocation of 81920");
    expect_caught(run(Mistake::none, -4), "out-of-bounds read of 16 bytes at offset -16");
}

TEST_P(Simulator, CatchesAMisalignedPack) { expect_caught(run(Mistake::none, 1), "misaligned read of 16 bytes"); }
TEST_P(Simulator, CatchesAWaitOnAnUnstartedBlock) { expect_caught(run(Mistake::no_ticket), "deadlock"); }
TEST_P(Simulator, CatchesADivergentBarrier) { expect_caught(run(Mistake::early_return), "divergent barrier"); }
TEST_P(Simulator, CatchesADivergentShuffle) { expect_caught(run(Mistake::divergent_shuffle), "divergent"); }
TEST_P(Simulator, RefusesTooMuchSharedMemory) { expect_caught(run(Mistake::none, 0, 1 << 16), "has 65536"); }

TEST_P(Simulator, CatchesAWritePastSharedMemory) {
    if (has_sanitizer()) {
        EXPECT_DEATH(run(Mistake::shared_overrun), "AddressSanitizer.*WRITE of size 4");
    } else {
        expect_caught(run(Mistake::shared_overrun), "wrote outside its shared memory");
    }
}

TEST_P(Simulator, CatchesAPlainReadOutOfBoundsUnderTheSanitizer) {
    if (!has_sanitizer()) GTEST_SKIP() << "needs AddressSanitizer";
    EXPECT_DEATH(run(Mistake::plain_overrun), "AddressSanitizer.*READ of size 4");
}

INSTANTIATE_TEST_SUITE_P(quick, Simulator, testing::Values("gfx1010", "gfx942"),
                         [](const auto& target) { return target.param; });

TEST(SimulatorTargets, HaveTheirWaveSize) {
    for (const char* isa : {"gfx803", "gfx900", "gfx90a", "gfx950"}) {
        EXPECT_EQ(anyblas_private_simulator(isa)->info().wave_size, 64) << isa;
    }
    for (const char* isa : {"gfx1030", "gfx1100", "gfx1201", "gfx1250", "sm_80"}) {
        EXPECT_EQ(anyblas_private_simulator(isa)->info().wave_size, 32) << isa;
    }
    EXPECT_THROW(anyblas_private_simulator("pentium"), Error);
}

}  // namespace
}  // namespace anyblas
