// The ways through level 3 that depend on size and workspace, and that small random calls do not reach.
#include "common/timing.hpp"
#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

// The line under `count` of its options, with drawn layouts. A workspace of 0 is managed.
void check_line(const std::string& line, int count, size_t workspace = 0) {
    Session own;
    ASSERT_EQ(rocblas_set_device_memory_size(own.handle(), workspace), rocblas_status_success);
    Random random(line);
    const std::vector<Case> options = with_every_option(parse_case(line));
    for (int i = 0; i < count; ++i) {
        Case test = options[random.next() % options.size()];
        draw_layout(test, random);
        if (test.alpha == 0.0) test.alpha = 2;
        // The order of A is given as m.
        if (test.call.side == rocblas_side_right) {
            std::swap(test.call.m, test.call.n);
            test.pack(1, 3);
        }
        ASSERT_TRUE(is_right(test, Placement::guarded, {}, own));
    }
}

TEST(level3_paths, quick_trsm_with_a_block_for_each_tile) {
    check_line("-f trsm -r d -m 300 -n 9", 3);
    check_line("-f trsm_strided_batched -r c -m 130 -n 3 --batch_count 2", 2);
}

TEST(level3_paths, pre_checkin_trsm_halved_over_gemm) {
    if (session().is_simulated()) return check_line("-f trsm -r s -m 140 -n 3000", 1);
    check_line("-f trsm -r d -m 700 -n 2100", 4);
    check_line("-f trsm_batched -r c -m 290 -n 500 --batch_count 9", 4);
}

// Hopper's leaves have 8 to 32 columns, and their warps come round for further strips of 16 rows.
TEST(level3_paths, pre_checkin_trsm_in_leaves_of_every_shape) {
    if (!session().is_gpu()) GTEST_SKIP() << "needs a GPU";
    for (const char type : {'s', 'd', 'c', 'z'}) {
        for (const char* sizes :
             {"-m 509 -n 19", "-m 499 -n 1501", "-m 255 -n 3003", "-m 241 -n 9001", "-m 113 -n 17001"})
            check_line(fmt::format("-f trsm -r {} {}", type, sizes), 2);
        for (const char* sizes : {"-m 17 -n 13", "-m 61 -n 29"})
            check_line(fmt::format("-f trsm_batched -r {} {} --batch_count 1100", type, sizes), 2);
    }
}

TEST(level3_paths, quick_blocks_of_a_in_a_small_workspace) {
    for (const char* routine : {"symm", "trmm"}) check_line(fmt::format("-f {} -r s -m 200 -n 5", routine), 3, 40000);
    check_line("-f hemm_batched -r c -m 100 -n 5 --batch_count 2", 2, 70000);
}

TEST(level3_paths, pre_checkin_trmm_from_panels_of_a_copy) {
    check_line("-f trmm -r s -m 70 -n 300", 6, 64000);
    check_line("-f trmm -r d -m 530 -n 3", 4);
}

// The host's diagonal blocks have up to 192 rows, and take B in panels of 96 to 384 columns.
TEST(level3_paths, pre_checkin_diagonal_blocks_in_panels) {
    if (!session().is_host()) GTEST_SKIP() << "needs the host";
    for (const char type : {'s', 'd', 'c', 'z'}) {
        for (const char* sizes : {"-m 31 -n 201", "-m 191 -n 801", "-m 409 -n 67"}) {
            check_line(fmt::format("-f trmm -r {} {}", type, sizes), 8);
            check_line(fmt::format("-f {} -r {} {}", type == 'z' ? "hemm" : "symm", type, sizes), 2);
        }
    }
}

// The host packs a B whose columns lie whole pages apart, and runs down a column of tiles without setting each up.
TEST(level3_paths, pre_checkin_tall_products_with_columns_pages_apart) {
    if (!session().is_host()) GTEST_SKIP() << "needs the host";
    for (const char type : {'s', 'd', 'c', 'z'}) {
        for (const char* call : {"gemm -m 1201 -n 41", "gemmt -n 603"}) {
            const std::string line = fmt::format("-f {} -r {} -k 19 --beta 2 --lda 2048 --ldb 1024", call, type);
            for (const Case& test : with_every_option(parse_case(line)))
                ASSERT_TRUE(is_right(test, Placement::guarded));
        }
    }
}

// The host solves whole panels of up to 32 columns in place or transposes them in squares, and copies what is left
// over.
TEST(level3_paths, quick_trsm_in_whole_and_ragged_panels) {
    if (!session().is_host()) GTEST_SKIP() << "needs the host";
    for (const char* type : {"s", "d", "c --alphai 3", "z --alphai 3"}) {
        for (const char* sizes : {"-m 32 -n 64", "-m 67 -n 37"}) {
            for (Case test : with_every_option(parse_case(fmt::format("-f trsm -r {} {} --alpha 2", type, sizes)))) {
                test.pack(1, 3);
                ASSERT_TRUE(is_right(test, Placement::guarded));
            }
        }
    }
}

TEST(level3_paths, quick_trsm_with_few_right_hand_sides) {
    for (const char* line :
         {"-f trsm -r z -m 37 -n 2", "-f trsm -r c -m 1 -n 29", "-f trsm_batched -r s -m 2 -n 1 --batch_count 2"}) {
        for (Case test : with_every_option(parse_case(line))) {
            test.pack(1, 3);
            ASSERT_TRUE(is_right(test, Placement::guarded));
        }
    }
}

TEST(level3_paths, quick_gemm_with_one_row_or_column) {
    for (const char* call : {"gemm -r s", "gemm_batched -r c --batch_count 2", "gemm_ex -r d"}) {
        for (const char* sizes : {"-m 37 -n 1 -k 21", "-m 1 -n 22 -k 35", "-m 1 -n 1 -k 9", "-m 5 -n 1 -k 1"}) {
            for (Case test : with_every_option(parse_case(fmt::format("-f {} {} --alpha 2 --beta 3", call, sizes)))) {
                test.pack(2, 1);
                test.in_place = test.call.trans_b != rocblas_operation_conjugate_transpose;
                ASSERT_TRUE(is_right(test, Placement::guarded));
            }
        }
    }
    const Case column = parse_case("-f gemm -r c --transposeA C -m 300 -n 1 -k 200");
    EXPECT_EQ(decide(session(), column).at(0).problem.operation->name, session().is_host() ? "gemm" : "matvec");
}

TEST(level3_paths, pre_checkin_rank_2k_in_one_pass) {
    const int count = session().is_simulated() ? 1 : 4;
    check_line("-f syr2k -r s -n 1025 -k 3", count);
    check_line("-f her2k -r c -n 1024 -k 2", 2 * count);
}

// Hopper takes both products in one launch if A and B are aligned.
TEST(level3_paths, pre_checkin_rank_2k_of_aligned_operands) {
    if (!session().is_gpu()) GTEST_SKIP() << "needs a GPU";
    for (const char* call : {"syr2k -r s", "syr2k -r d", "syr2k -r z", "her2k -r c", "her2k -r z"}) {
        for (const char* sizes : {"-n 68 -k 4", "-n 132 -k 3000", "-n 1500 -k 76"}) {
            for (Case test : with_every_option(parse_case(fmt::format("-f {} {} --alpha 2 --beta 3", call, sizes)))) {
                test.pack();
                test.call.b.ld += 4;
                ASSERT_TRUE(is_right(test, Placement::guarded));
            }
        }
    }
}

TEST(level3_paths, pre_checkin_trtri_by_levels) {
    check_line("-f trtri -r d -n 290", 4);
    check_line("-f trtri_batched -r c -n 97 --batch_count 2", 2);
}

}  // namespace
}  // namespace anyblas::clients
