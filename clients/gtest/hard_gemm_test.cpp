#include "api/handle.hpp"
#include "common/timing.hpp"
#include "gtest/cuda_graph.hpp"
#include "gtest/hard_cases.hpp"

namespace anyblas::clients {
namespace {

TEST(hard_cases, quick_gemm_edge_of_a_packed_tile) {
    EXPECT_EQ(result_of("-f gemm -r h -m 3 -n 3 -k 3 --lda 3 --ldb 3 --ldc 3",
                        {{&Call::a, {1, 2, 3, 4, 5, 6, 7, 8, 9}}, {&Call::b, {9, 8, 7, 6, 5, 4, 3, 2, 1}}}, &Call::c),
              (Values{90, 114, 138, 54, 69, 84, 18, 24, 30}));
}

TEST(hard_cases, quick_gemm_misaligned_operands) {
    const Values counting{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    for (const std::string shifted : {"", " --misalign a", " --misalign b", " --misalign c", " --misalign abc"}) {
        EXPECT_EQ(result_of("-f gemm -r h -m 2 -n 4 -k 3 --lda 2 --ldb 3 --ldc 2" + shifted,
                            {{&Call::a, counting}, {&Call::b, counting}}, &Call::c),
                  (Values{10, 13, 28, 40, 46, 67, 64, 94}));
    }
}

TEST(hard_cases, quick_gemm_skinny_shape) {
    EXPECT_TRUE(gives_all("-f gemm -r s --transposeB T -m 1024 -n 2 -k 7680 --ldb 2", &Call::c, 7680));
}

TEST(hard_cases, quick_gemm_empty_sum) {
    const Case test = parse_case("-f gemm_batched -r s -m 5 -n 3 -k 0 --batch_count 4");
    Operands operands(session(), test, Placement::guarded);
    fill(operands[&Call::c], {not_a_number}, 4);
    operands.calls()[0].a.data = operands.calls()[0].b.data = nullptr;
    ASSERT_EQ(operands.run(), rocblas_status_success);
    EXPECT_EQ(find_other_than(operands, &Call::c, 0), "");
}

TEST(hard_cases, quick_gemm_stride_zero) {
    EXPECT_EQ(result_of("-f gemm_strided_batched -r s -m 2 -n 2 -k 2 --lda 2 --ldb 2 --ldc 2 --stride_a 0 --stride_b 4 "
                        "--stride_c 4 --batch_count 3",
                        {{&Call::a, {1, 2, 3, 4}}, {&Call::b, {1, 0, 0, 1, 2, 0, 0, 2, 3, 0, 0, 3}}}, &Call::c),
              (Values{1, 2, 3, 4, 2, 4, 6, 8, 3, 6, 9, 12}));
}

// A kernel that pads with zeros must not multiply the padding by an Inf, nor let one reach other rows.
TEST(hard_cases, quick_gemm_infinity_stays_in_its_row) {
    for (const std::string type : {"h", "s", "d"}) {
        Operands operands(session(), with_ones("-f gemm -m 19 -n 9 -k 21 -r " + type), Placement::guarded);
        operands[&Call::a].set(0, 18, 20, infinity);
        EXPECT_EQ(run_and_check(operands).failure, "") << type;
        EXPECT_EQ(operands[&Call::c].after(0, 18, 8), infinity);
    }
}

// Shares that would wait for each other cannot all start while another stream holds a multiprocessor.
TEST(hard_cases, pre_checkin_gathered_shares_survive_a_busy_gpu) {
    const Case test = parse_case("-f gemm -r d --transposeA T -m 128 -n 128 -k 135168 --beta 1");
    Operands operands(session(), test);
    const Decision decision = decide(session(), test).at(0);
    const auto gathering = std::ranges::find_if(decision.candidates, [&](const Candidate& candidate) {
        return candidate.plan.schedule.gathers && candidate.plan.blocks >= session().info().compute_units;
    });
    if (gathering == decision.candidates.end()) GTEST_SKIP() << "no kernel of this device gathers";
    const ForcedChoice forced{decision.problem, gathering->index};
    const Override<const ForcedChoice*> forcing(session().handle()->context.forced, &forced);
    ASSERT_EQ(run_and_check(operands).failure, "");
    const std::vector<char> undisturbed = operands[&Call::c].contents();

    Operands slow(session_without_workspace(), parse_case("-f gemm -r d --transposeA T -m 64 -n 64 -k 4000000"));
    for (int round = 0; round < 3; ++round) {
        operands.reset();
        ASSERT_EQ(slow.run(), rocblas_status_success);
        ASSERT_EQ(operands.run(), rocblas_status_success);
        EXPECT_TRUE(operands[&Call::c].contents() == undisturbed);
        session_without_workspace().synchronize();
    }
}

TEST(hard_cases, pre_checkin_gemm_grid_limit) {
    Operands operands(session(), with_ones("-f gemm -r s -m 4 -n 9530399 -k 4 --lda 4 --ldb 4 --ldc 4"));
    Operands identity(session(), parse_case("-f gemm -r s -m 4 -n 1 -k 4 --lda 4"), Placement::guarded);
    fill(identity[&Call::a], {1, 0, 0, 0, 0});
    operands.calls()[0].a = identity.calls()[0].a;
    session().device().fill_zero(operands.calls()[0].c.data, sizeof(float) * 4 * 9530399, session().stream());
    ASSERT_EQ(operands.run(), rocblas_status_success);
    EXPECT_EQ(find_other_than(operands, &Call::c, 1), "");
}

TEST(hard_cases, pre_checkin_gemm_large_batch) {
    const std::string line = "-f gemm_batched -r s -m 4 -n 4 -k 4 --lda 4 --ldb 4 --ldc 4 --batch_count 500000";
    EXPECT_TRUE(gives_all(line, &Call::c, 4));
    EXPECT_EQ(decide(session(), parse_case(line)).size(), 1U);
}

TEST(hard_cases, pre_checkin_gemm_long_sum_is_shared_out) {
    const std::string line = "-f gemm -r d --transposeB T -m 32 -n 32 -k 1000000 --lda 32 --ldb 32 --ldc 32";
    EXPECT_TRUE(gives_all(line, &Call::c, 1e6));
    if (!session().is_host()) {
        EXPECT_GE(decide(session(), parse_case(line)).back().chosen.plan.blocks, session().info().compute_units / 2);
    }
}

// Where a GPU stages unaligned operands in scratch, these need several times the room there is.
TEST(hard_cases, pre_checkin_gemm_larger_than_its_workspace) {
    Session cramped;
    ASSERT_EQ(rocblas_set_device_memory_size(cramped.handle(), 3 << 20), rocblas_status_success);
    for (const char* line : {"-f gemm_ex -r h --compute_type s -m 1501 -n 1303 -k 1001 --beta 1",
                             "-f gemm_ex --a_type i8_r --b_type i8_r -r i32_r -m 601 -n 3003 -k 1999 --transposeB T",
                             "-f gemm_batched_ex -r h --compute_type s -m 201 -n 303 -k 401 --batch_count 21"}) {
        EXPECT_TRUE(is_right(parse_case(line), Placement::periodic, {}, cramped));
    }
}

// Many kernels in a row, each of which starts while the one before it ends.
TEST(hard_cases, pre_checkin_long_chains_repeat_their_bits) {
    if (!session().is_gpu()) GTEST_SKIP() << "needs a GPU";
    for (const char* line : {"-f trmm -r d --transposeA T -m 5008 -n 6976", "-f trsm -r s --side R -m 3000 -n 5008",
                             "-f hemm -r z -m 2100 -n 1500 --beta 1", "-f syr2k -r d -n 4100 -k 200 --beta 1",
                             "-f trsv -r d -m 9000", "-f symv -r s -n 9000", "-f trmv -r c -m 9000"}) {
        EXPECT_TRUE(is_repeatable(parse_case(line)));
    }
}

TEST(hard_cases, quick_gemm_graph_capture) {
    if (!session().is_cuda()) GTEST_SKIP() << "needs a cuda device";
    // The second needs scratch.
    for (const int k : {64, 32768}) {
        Operands operands(session(), with_ones(fmt::format("-f gemm -r s -m 64 -n 64 -k {}", k)));
        Session other;
        rocblas_handle handle = nullptr;
        const CudaGraph graph(other.stream(), [&] {
            require(rocblas_create_handle(&handle), "rocblas_create_handle");
            require(rocblas_set_stream(handle, static_cast<hipStream_t>(other.stream())), "rocblas_set_stream");
            require(operands.source().invoke(handle, operands.calls()[0]), "rocblas_sgemm");
        });
        EXPECT_EQ(find_other_than(operands, &Call::c, 1), "") << "a capture must not run anything";
        for (int replay = 0; replay < 2; ++replay) {
            operands.reset();
            graph.launch(session().stream());
            EXPECT_EQ(find_other_than(operands, &Call::c, k), "");
        }
        EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
    }
}

// Long sums are split, and their partial results go through scratch.
TEST(hard_cases, quick_gemm_one_handle_on_two_streams) {
    Session first, second;
    const i64 k = session().is_gpu() ? 100000 : 2000;
    Case test = parse_case(fmt::format("-f gemm -r s -m 32 -n 32 -k {} --lda 32 --beta 1", k));
    test.data = Data::ones;
    Operands one(first, test), two(second, test);
    const float alpha = 2;
    two.calls()[0].alpha.data = const_cast<float*>(&alpha);
    const int rounds = session().is_gpu() ? 40 : 2;
    for (int round = 0; round < rounds; ++round) {
        for (Operands* operands : {&one, &two}) {
            ASSERT_EQ(rocblas_set_stream(first.handle(), static_cast<hipStream_t>(operands->session().stream())),
                      rocblas_status_success);
            ASSERT_EQ(test.invoke(first.handle(), operands->calls()[0]), rocblas_status_success);
        }
    }
    EXPECT_EQ(find_other_than(one, &Call::c, 1.0 + rounds * k), "");
    EXPECT_EQ(find_other_than(two, &Call::c, 1.0 + 2 * rounds * k), "");
    EXPECT_EQ(rocblas_set_stream(first.handle(), static_cast<hipStream_t>(first.stream())), rocblas_status_success);
}

}  // namespace
}  // namespace anyblas::clients
