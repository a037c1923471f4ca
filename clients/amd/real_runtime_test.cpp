// The HIP runtime and hipRTC that are installed. Neither test needs a card.
#include <anyblas/anyblas.h>
#include <gtest/gtest.h>

#include <map>

#include "amd_metadata.hpp"
#include "runtime/hip_code.hpp"
#include "select/catalog.hpp"

namespace anyblas {
namespace {

class real_hip : public testing::Test {
protected:
    void SetUp() override {
        unsetenv("ANYBLAS_DEVICE");
        setenv("ANYBLAS_CACHE_DIR", "/dev/null/none", 1);
        library = SharedLibrary::open({"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"});
        if (!library) GTEST_SKIP() << "no HIP runtime is installed; Debian has one in libamdhip64-5";
    }

    // The fallback's kernels for gfx1010.
    void compile_fallback() const {
        const hip::Api api(library);
        int seen = 0;
        for (const Solution& solution : parse_catalog(read_file(ANYBLAS_AMD_FALLBACK)).logic.solutions) {
            ++seen;
            SCOPED_TRACE(solution.spec.symbol);
            std::string code;
            EXPECT_NO_THROW(code = hip::compile(api, solution.spec, "gfx1010"));
            if (code.empty()) continue;
            EXPECT_NE(code.find("amdgcn-amd-amdhsa--gfx1010"), std::string::npos);
            const Resources resources = read_amd_resources(code, solution.spec.symbol);
            EXPECT_GT(resources.registers, 0);
            EXPECT_TRUE(resources.stack_bytes == 0 || solution.operation->name != "gemm");
        }
        EXPECT_GT(seen, 0);
    }

    SharedLibrary library;
};

TEST_F(real_hip, compiles_the_whole_fallback) { compile_fallback(); }

// A program that has loaded HIP passes GPU pointers, so the host is no substitute unless it is asked for.
TEST_F(real_hip, no_card_is_a_status) {
    int gpus = 0;
    hip::Api(library).device_count(&gpus);
    if (gpus > 0) GTEST_SKIP() << "this machine has a card";
    int devices = 0;
    EXPECT_EQ(anyblas_get_device_count(&devices), rocblas_status_success);
    EXPECT_GE(devices, 1);
    rocblas_handle handle = nullptr;
    EXPECT_EQ(rocblas_create_handle(&handle), rocblas_status_invalid_handle);
    EXPECT_EQ(anyblas_create_handle(&handle, "hip:0"), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_pointer_to_mode(&devices), rocblas_pointer_mode_host);
    ASSERT_EQ(anyblas_create_handle(&handle, "host"), rocblas_status_success);
    EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
}

}  // namespace
}  // namespace anyblas
