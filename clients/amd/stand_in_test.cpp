// The hip device on a stand-in runtime, whose launches the simulator carries out. Run once for each ROCm release:
//     anyblas-hip-test MAJOR MINOR
#include "amd/stand_in.hpp"

#include <anyblas/anyblas.h>
#include <elf.h>
#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>

#include "api/private.hpp"
#include "select/catalog.hpp"
#include "simulator/device.hpp"

extern "C" {
int hipGetDevice(int*);
int hipSetDevice(int);
int hipGetLastError();
}

namespace anyblas {
namespace {

namespace fs = std::filesystem;
using stand_in::machine;
using testing::EndsWith;
using testing::HasSubstr;
using testing::internal::CaptureStderr;
using testing::internal::GetCapturedStderr;

const fs::path cache_root = ANYBLAS_TEST_DIRECTORY "/cache";

// The library keeps what it knows of a GPU for the rest of the process, so each test takes unused ones.
constexpr int gpu_count = 80;
int add_gpu(const stand_in::Gpu& gpu) {
    static int next = 1;
    machine().gpus.at(next) = gpu;
    return next++;
}

struct Handle;
std::vector<const Handle*> handles;

struct Handle {
    explicit Handle(const stand_in::Gpu& gpu) : index(add_gpu(gpu)) {
        hipSetDevice(index);
        EXPECT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
        hipSetDevice(0);
        handles.push_back(this);
    }
    Handle(const Handle&) = delete;
    ~Handle() {
        std::erase(handles, this);
        EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
    }

    stand_in::Gpu& gpu() const { return machine().gpus[index]; }
    Device& device() const { return *anyblas_private_device(handle); }
    std::pair<std::string, std::span<const Solution>> catalog() const {
        std::pair<std::string, std::span<const Solution>> found;
        anyblas_private_catalog(handle, &found.first, &found.second);
        return found;
    }
    const KernelSpec& some_kernel() const { return catalog().second.front().spec; }

    // Ones times twos.
    rocblas_status multiply(int k = 9) {
        const std::vector<float> a(size_t{side} * k, 1), b(a.size(), 2);
        const float one = 1, zero = 0;
        product.assign(size_t{side} * side, -1);
        return rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, side, side, k, &one, a.data(),
                             side, b.data(), k, &zero, product.data(), side);
    }
    bool multiplies(int k = 9) {
        return multiply(k) == rocblas_status_success && product == std::vector<float>(product.size(), 2.0F * k);
    }

    static constexpr int side = 50;
    static constexpr int deep = 2000;  // a k that is worth splitting, which takes scratch
    int index;
    rocblas_handle handle = nullptr;
    std::vector<float> product;
};

void simulate(const stand_in::Gpu& gpu, const std::string& symbol, unsigned blocks, unsigned threads,
              const void* args) {
    Device& simulator = *anyblas_private_simulator(gpu.bare_isa().c_str());
    const Handle& handle = **std::ranges::find(handles, &gpu, [](const Handle* one) { return &one->gpu(); });
    for (const Solution& solution : handle.catalog().second) {
        if (solution.spec.symbol == symbol)
            simulator.launch(simulator.build(solution.spec), {blocks, threads}, args, {});
    }
}

TEST(hip, describes_a_gpu_without_its_suffixes) {
    const Handle vega({"gfx906:sramecc+:xnack-", "AMD Radeon VII"});
    const DeviceInfo& info = vega.device().info();
    EXPECT_EQ(info.id, "hip:" + std::to_string(vega.index));
    EXPECT_EQ(info.isa, "gfx906");
    EXPECT_EQ(info.name, "AMD Radeon VII");
    EXPECT_EQ(info.wave_size, 64);
    EXPECT_EQ(info.compute_units, 12);
    EXPECT_EQ(info.clock_mhz, 1500);
}

TEST(hip, selects_by_isa_and_never_by_name) {
    for (const char* name : {"Vega 10 XT [Radeon RX Vega 64]", "gfx1030", ""}) {
        Handle vega({"gfx900:xnack-", name});
        EXPECT_TRUE(vega.multiplies());
        EXPECT_THAT(vega.catalog().first, EndsWith("/gfx900.catalog"));
    }
}

TEST(hip, mixed_gpus_each_get_their_own_code) {
    CaptureStderr();
    Handle vega({"gfx906:sramecc+:xnack-"}), navi({"gfx1030"});
    const int unused = add_gpu({"gfx1036"}), compilations = machine().compilations;
    hipSetDevice(unused);
    for (Handle* turn : {&vega, &navi, &vega}) EXPECT_TRUE(turn->multiplies());
    EXPECT_EQ(GetCapturedStderr(), "");
    EXPECT_EQ(vega.gpu().launched.size(), 2U);
    EXPECT_EQ(navi.gpu().launched.size(), 1U);
    EXPECT_EQ(vega.gpu().modules, 1);
    EXPECT_EQ(machine().gpus[unused].modules, 0);
    EXPECT_EQ(machine().compilations, compilations);
    int current = -1;
    hipGetDevice(&current);
    EXPECT_EQ(current, unused);
}

TEST(hip, unknown_isa_compiles_generic_kernels_when_first_needed) {
    const int compilations = machine().compilations;
    CaptureStderr();
    Handle future({"gfx1999:xnack-"});
    EXPECT_EQ(machine().compilations, compilations);
    EXPECT_TRUE(future.multiplies());
    EXPECT_TRUE(future.multiplies());
    const std::string said = GetCapturedStderr();
    EXPECT_THAT(said, HasSubstr("(gfx1999) uses generic kernels"));
    EXPECT_EQ(std::ranges::count(said, '\n'), 1);
    EXPECT_EQ(machine().compilations, compilations + 1);
}

TEST(hip, refused_code_falls_back_and_leaves_no_error_behind) {
    Handle picky({.isa = "gfx1030", .refuses_catalogs = true});
    CaptureStderr();
    EXPECT_TRUE(picky.multiplies());
    EXPECT_THAT(GetCapturedStderr(), HasSubstr("HIP refused"));
    EXPECT_THAT(picky.catalog().first, HasSubstr("generic"));
    EXPECT_EQ(hipGetLastError(), 0);
}

TEST(hip, damaged_code_is_never_loaded) {
    const fs::path directory = cache_root / "damaged", path = directory / "gfx1030.catalog";
    fs::create_directories(directory);
    std::string flipped = read_file(ANYBLAS_TEST_DIRECTORY "/catalog/gfx1030.catalog");
    const std::string code = parse_catalog(flipped).modules.at(0).at(0);
    flipped[flipped.find(code) + code.size() / 2] ^= 1;
    // As if the bit had flipped before the file was written, or after it was read.
    std::string sealed = flipped;
    seal(sealed);
    for (const std::string& bytes : {flipped, sealed}) {
        write_whole_file(path, bytes);
        setenv("ANYBLAS_CATALOG_DIR", directory.c_str(), 1);
        CaptureStderr();
        Handle navi({"gfx1030"});
        setenv("ANYBLAS_CATALOG_DIR", ANYBLAS_TEST_DIRECTORY "/catalog", 1);
        EXPECT_TRUE(navi.multiplies());
        const std::string said = GetCapturedStderr();
        EXPECT_THAT(said, HasSubstr(path.string() + ": it is damaged"));
        EXPECT_EQ(std::ranges::count(said, '\n'), 1);
        EXPECT_EQ(navi.gpu().modules, 1) << "hipRTC's alone";
    }
}

// For ThreadSanitizer, which cannot follow the simulator: the kernels are loaded and launched but not run.
TEST(hip, threads_race_to_load_fall_back_and_compile) {
    const int gpus[] = {add_gpu({"gfx1030"}), add_gpu({.isa = "gfx906", .refuses_catalogs = true})};
    const auto run = std::exchange(machine().run, [](auto&&...) {});
    constexpr int racers = 8;
    std::latch start(racers);
    const auto race = [&](int gpu) {
        hipSetDevice(gpu);
        start.arrive_and_wait();
        rocblas_handle handle = nullptr;
        ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
        float unread = 1;
        EXPECT_EQ(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, 50, 50, Handle::deep, &unread,
                                &unread, 50, &unread, Handle::deep, &unread, &unread, 50),
                  rocblas_status_success);
        EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
    };
    CaptureStderr();
    std::thread threads[racers];
    for (int i = 0; i < racers; ++i) threads[i] = std::thread(race, gpus[i % 2]);
    for (std::thread& thread : threads) thread.join();
    machine().run = run;
    const std::string said = GetCapturedStderr();
    EXPECT_EQ(std::ranges::count(said, '\n'), 1) << said;
    for (const int gpu : gpus) {
        EXPECT_EQ(machine().gpus[gpu].modules, 1);
        EXPECT_EQ(std::ssize(machine().gpus[gpu].launched), racers / 2);
    }
}

TEST(hip, failing_compiler_gives_a_status_and_its_reason) {
    Handle future({"gfx1998"});
    machine().compiler_fails = true;
    CaptureStderr();
    EXPECT_EQ(future.multiply(), rocblas_status_arch_mismatch);
    EXPECT_THAT(GetCapturedStderr(), HasSubstr("for gfx1998: error: out of ink"));
    machine().compiler_fails = false;
    EXPECT_NE(future.device().build(future.some_kernel()), nullptr);
}

TEST(hip, no_memory_costs_only_speed) {
    Handle full({.isa = "gfx1030", .is_full = true});
    std::vector<Decision> decisions;
    anyblas_private_record_decisions(full.handle, &decisions);
    EXPECT_TRUE(full.multiplies(Handle::deep));
    EXPECT_GT(decisions.front().chosen.plan.scratch_bytes, 0);
    EXPECT_EQ(decisions.back().chosen.plan.scratch_bytes, 0);
    void* memory = nullptr;
    EXPECT_EQ(anyblas_malloc(full.handle, &memory, 64), rocblas_status_memory_error);
    EXPECT_EQ(hipGetLastError(), 0);
}

TEST(hip, each_call_of_the_runtime_may_fail) {
    constexpr int out_of_memory = 2, unknown = 999;
    for (const int fault : {out_of_memory, unknown}) {
        int call = 1;
        for (;; ++call) {
            SCOPED_TRACE(testing::Message() << "status " << fault << " from call " << call);
            Handle navi({"gfx1030"});
            machine().fault = fault;
            machine().calls_to_fault = call;
            const rocblas_status status = navi.multiply(Handle::deep);
            if (std::exchange(machine().calls_to_fault, 0) > 0) break;
            if (status == rocblas_status_success) {
                EXPECT_THAT(navi.product, testing::Each(2.0F * Handle::deep));
            } else {
                EXPECT_EQ(status, fault == unknown ? rocblas_status_internal_error : rocblas_status_memory_error);
            }
            int current = -1;
            EXPECT_EQ(hipGetLastError(), 0);
            hipGetDevice(&current);
            EXPECT_EQ(current, 0);
            EXPECT_TRUE(navi.multiplies(Handle::deep));
        }
        EXPECT_GT(call, 6) << "a load, a look-up, two allocations, a clearing and a launch";
    }
}

TEST(hip, callers_stale_error_is_neither_ours_nor_taken) {
    Handle navi({"gfx1030"});
    const int stale = hipSetDevice(-1);
    EXPECT_TRUE(navi.multiplies(Handle::deep));
    EXPECT_EQ(hipGetLastError(), machine().version >= 70'000'000 ? stale : 0);
}

TEST(hip, images_that_crash_the_runtime_never_reach_it) {
    const Handle navi({"gfx1030"});
    Elf64_Ehdr header{.e_machine = EM_AMDGPU, .e_shoff = u64{1} << 40, .e_shnum = 1};
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    const std::string cut(reinterpret_cast<const char*>(&header), sizeof(header));
    for (const std::string& image : {"__CLANG_OFFLOAD_BUNDLE__" + std::string(200, '\0'), cut, std::string()}) {
        EXPECT_THAT([&] { navi.device().load(navi.some_kernel(), {image}); },
                    testing::ThrowsMessage<std::exception>(HasSubstr("not a whole")));
    }
}

TEST(hip, special_streams_work_and_unknown_ones_are_refused) {
    Handle navi({"gfx1030"});
    for (const size_t legacy_or_per_thread : {1, 2}) {
        EXPECT_EQ(rocblas_set_stream(navi.handle, reinterpret_cast<hipStream_t>(legacy_or_per_thread)),
                  rocblas_status_success);
        EXPECT_TRUE(navi.multiplies(Handle::deep));
        EXPECT_EQ(anyblas_synchronize(navi.handle), rocblas_status_success);
    }
    EXPECT_EQ(rocblas_set_stream(navi.handle, reinterpret_cast<hipStream_t>(&navi)), rocblas_status_invalid_value);
    EXPECT_EQ(hipGetLastError(), 0);
}

TEST(hip, first_call_can_be_captured_from_rocm_5_3) {
    Handle navi({"gfx1030"});
    auto* stream = static_cast<stand_in::Stream*>(navi.device().create_stream());
    stream->is_capturing = true;
    ASSERT_EQ(rocblas_set_stream(navi.handle, reinterpret_cast<hipStream_t>(stream)), rocblas_status_success);
    const bool captures = machine().version >= 50'300'000;
    EXPECT_EQ(navi.multiply(Handle::deep), captures ? rocblas_status_success : rocblas_status_invalid_value);
    EXPECT_EQ(stream->captured.size(), captures ? 1U : 0U);
    EXPECT_TRUE(navi.gpu().launched.empty());
    EXPECT_FALSE(stream->is_ruined);
    navi.device().destroy_stream(stream);
}

TEST(hip, copies_times_and_knows_its_memory) {
    Handle navi({"gfx1030"});
    Device& device = navi.device();
    void* memory = device.allocate(4);
    char text[] = "ab..cd..";
    device.copy({memory, 2, text, 4, 2, 2}, nullptr);
    device.copy({.to = text, .from = memory, .row_bytes = 4}, nullptr);
    EXPECT_STREQ(text, "abcdcd..");
    EXPECT_TRUE(device.is_device_memory(memory));
    EXPECT_FALSE(device.is_device_memory(text));
    device.release(memory);

    const Event events[] = {device.create_event(), device.create_event()};
    device.record(events[0], nullptr);
    EXPECT_TRUE(navi.multiplies());
    device.record(events[1], nullptr);
    EXPECT_EQ(device.elapsed_microseconds(events[0], events[1]), 1000);
    for (const Event event : events) device.destroy_event(event);
    EXPECT_EQ(hipGetLastError(), 0);
}

// Whether a GPU that has not been used yet, as in a new process, has to compile its first kernel.
bool compiles(const std::string& isa) {
    const Handle fresh({isa});
    const int before = machine().compilations;
    EXPECT_NE(fresh.device().build(fresh.some_kernel()), nullptr);
    return machine().compilations > before;
}

TEST(hip, cache_serves_only_whole_entries_of_the_same_isa) {
    const fs::path entries = cache_root / "hiprtc";
    fs::remove_all(entries);
    EXPECT_TRUE(compiles("gfx1997"));
    EXPECT_FALSE(compiles("gfx1997"));
    EXPECT_EQ(fs::status(entries).permissions(), fs::perms::owner_all);
    const fs::path entry = *fs::directory_iterator(entries);

    fs::resize_file(entry, fs::file_size(entry) - 1);
    CaptureStderr();
    EXPECT_TRUE(compiles("gfx1997"));
    EXPECT_THAT(GetCapturedStderr(), HasSubstr(entry.string() + ": it is cut short or damaged"));
    std::fstream(entry).seekp(static_cast<int>(fs::file_size(entry) / 2)) << "damage";
    EXPECT_TRUE(compiles("gfx1997"));
    EXPECT_FALSE(compiles("gfx1997"));
    EXPECT_TRUE(compiles("gfx1996"));

    fs::permissions(entries, fs::perms::all);
    EXPECT_TRUE(compiles("gfx1997"));
    fs::remove_all(entries);
}

TEST(hip, unwritable_home_only_loses_the_cache) {
    setenv("ANYBLAS_CACHE_DIR", "/dev/null/under/a/file", 1);
    EXPECT_TRUE(compiles("gfx1995"));
    EXPECT_TRUE(compiles("gfx1995"));
    setenv("ANYBLAS_CACHE_DIR", cache_root.c_str(), 1);
}

// Made before the runtime starts, so destroyed after it has gone.
struct LateOwner {
    ~LateOwner() {
        if (handle != nullptr && rocblas_destroy_handle(handle) != rocblas_status_success) std::abort();
    }
    rocblas_handle handle = nullptr;
} late_owner;

TEST(hip, handle_with_scratch_outlives_the_runtime) {
    Handle navi({"gfx1030"});
    EXPECT_TRUE(navi.multiplies(Handle::deep));
    late_owner.handle = navi.handle;
    EXPECT_EQ(rocblas_create_handle(&navi.handle), rocblas_status_success);
}

}  // namespace
}  // namespace anyblas

int main(int argc, char** argv) {
    using namespace anyblas;
    testing::InitGoogleTest(&argc, argv);
    if (argc != 3) {
        std::fputs("usage: anyblas-hip-test MAJOR MINOR, the ROCm release to imitate\n", stderr);
        return 2;
    }
    machine().version = std::stoi(argv[1]) * 10'000'000 + std::stoi(argv[2]) * 100'000;
    machine().gpus.assign(gpu_count, {"gfx1036"});
    machine().run = simulate;
    unsetenv("ANYBLAS_DEVICE");
    setenv("ANYBLAS_CATALOG_DIR", ANYBLAS_TEST_DIRECTORY "/catalog", 1);
    setenv("ANYBLAS_CACHE_DIR", cache_root.c_str(), 1);
    std::filesystem::remove_all(cache_root / "hiprtc");
    return RUN_ALL_TESTS();
}
