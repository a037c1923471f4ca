// Files of format 1 load in every later release, whatever has become of the kernels that they name.
#include <anyblas/anyblas.h>

#include "api/private.hpp"
#include "reliability/process.hpp"
#include "select/catalog.hpp"

namespace anyblas::reliability {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Programs hold these in their own memory.
static_assert(sizeof(anyblas_device_info) == 192 && offsetof(anyblas_device_info, name) == 64);

// Why the kernel was chosen that multiplied these matrices, and rightly.
std::string reason_at(int order) {
    rocblas_handle handle = nullptr;
    std::vector<Decision> decisions;
    EXPECT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
    anyblas_private_record_decisions(handle, &decisions);
    EXPECT_EQ(Work(order).multiply(handle), rocblas_status_success);
    rocblas_destroy_handle(handle);
    return decisions.at(0).reason;
}

// As logic.yaml has them. Both catalogs were made from it.
void expect_sizes_and_hardware(const Logic& logic) {
    ASSERT_EQ(logic.sizes.size(), 4U);
    EXPECT_EQ(to_string(logic.sizes[1].problem),
              "gemm ddd TN m=33 n=33 k=9000 batch=2 a_unaligned b_unaligned d_unaligned reads_c triangular");
    EXPECT_EQ(logic.sizes[1].split, 4);
    EXPECT_EQ(logic.sizes[2].gflops, 12.5);
    EXPECT_EQ(logic.hardware.size(), 14U);
    EXPECT_EQ(logic.hardware.at("rates.dot_q"), 512);
}

TEST(format_1, every_key_is_still_read) {
    expect_sizes_and_hardware(read_logic(ANYBLAS_FORMAT_1 "/logic.yaml", "", Outdated::keep).logic);
    const Catalog catalog = parse_catalog(read_file(ANYBLAS_FORMAT_1 "/gfx1010.catalog"));
    expect_sizes_and_hardware(catalog.logic);
    EXPECT_EQ(decompress(catalog.modules.at(0).at(0), largest_module), "code that must never run");
}

TEST(format_1, traits_keep_the_bits_that_catalogs_store) {
    EXPECT_THAT(trait_names(0xff), ElementsAre("a_unaligned", "b_unaligned", "d_unaligned", "reads_c", "triangular",
                                               "in_place", "inverts", "lacks_counters"));
    u32 bit = 1;
    for (const std::string_view name : trait_names(0xff)) EXPECT_EQ(find_trait(name), std::exchange(bit, 2 * bit));
}

TEST(format_1, logic_file_still_decides) {
    const auto body = [] {
        EXPECT_THAT(reason_at(200), HasSubstr("won at this size"));
        EXPECT_THAT(reason_at(64), HasSubstr("won at this size"));
        EXPECT_THAT(reason_at(16), testing::Not(HasSubstr("logic.yaml")));
    };
    EXPECT_THAT(lines_of(in_child(body, {{"ANYBLAS_TUNING", ANYBLAS_FORMAT_1 "/logic.yaml"}})),
                ElementsAre(HasSubstr("the nearest solutions stand in")));
}

TEST(format_1, host_catalog_still_decides_and_gains_what_it_lacks) {
    const auto body = [] {
        EXPECT_THAT(reason_at(200), HasSubstr("A device of 2026"));
        EXPECT_EQ(Work(70).run(), rocblas_status_success);
    };
    EXPECT_EQ(in_child(body, {{"ANYBLAS_DEVICE", "host:generic"}, {"ANYBLAS_CATALOG_DIR", ANYBLAS_FORMAT_1}}), "");
}

TEST(format_1, gpu_catalog_still_decides_without_its_code) {
    const auto body = [] {
        rocblas_handle handle = nullptr;
        std::vector<Decision> decisions;
        ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
        anyblas_private_record_decisions(handle, &decisions);
        anyblas_private_start_dry_run(handle);
        const float one = 1, zero = 0;
        ASSERT_EQ(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, 1000, 1000, 1000, &one, nullptr,
                                1000, nullptr, 1000, &zero, nullptr, 1000),
                  rocblas_status_success);
        EXPECT_THAT(decisions.at(0).reason, HasSubstr("A device of 2026"));
        EXPECT_EQ(decisions.at(0).chosen.plan.solution->module, -1);
        rocblas_destroy_handle(handle);
    };
    EXPECT_THAT(
        lines_of(in_child(body, {{"ANYBLAS_DEVICE", "sim:gfx1010"}, {"ANYBLAS_CATALOG_DIR", ANYBLAS_FORMAT_1}})),
        ElementsAre(HasSubstr("gfx1010.catalog: its code was built for another release")));
}

}  // namespace
}  // namespace anyblas::reliability
