// Handles, modes, transfers, the workspace and the additions of anyblas.h.
#include <anyblas/anyblas.h>

#include <array>

#include "gtest/support.hpp"

namespace anyblas::clients {
namespace {

constexpr rocblas_status success = rocblas_status_success;
const std::string long_gemm = "-f gemm -r s -m 8 -n 8 -k 4000 --lda 8 ";

TEST(auxiliary, quick_handle_bad_arg) {
    EXPECT_EQ(rocblas_create_handle(nullptr), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_destroy_handle(nullptr), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_set_stream(nullptr, nullptr), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_get_stream(session().handle(), nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(rocblas_get_performance_metric(session().handle(), nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(rocblas_get_device_memory_size(session().handle(), nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(rocblas_set_start_stop_events(nullptr, nullptr, nullptr), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_set_solution_fitness_query(nullptr, nullptr), rocblas_status_invalid_handle);
}

// A new handle has `initial`, and keeps what is set.
template <class T>
void expect_setting(rocblas_status (*set)(rocblas_handle, T), rocblas_status (*get)(rocblas_handle, T*),
                    std::optional<std::type_identity_t<T>> initial, std::type_identity_t<T> changed) {
    rocblas_handle handle = nullptr;
    ASSERT_EQ(rocblas_create_handle(&handle), success);
    T value = changed;
    EXPECT_EQ(get(handle, &value), success);
    EXPECT_EQ(value, initial.value_or(value));
    EXPECT_EQ(set(handle, changed), success);
    EXPECT_EQ(get(handle, &value), success);
    EXPECT_EQ(value, changed);
    EXPECT_EQ(set(nullptr, changed), rocblas_status_invalid_handle);
    EXPECT_EQ(get(nullptr, &value), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_destroy_handle(handle), success);
}

TEST(auxiliary, quick_settings_read_back) {
    expect_setting(rocblas_set_stream, rocblas_get_stream, hipStream_t{}, static_cast<hipStream_t>(session().stream()));
    expect_setting(rocblas_set_pointer_mode, rocblas_get_pointer_mode, rocblas_pointer_mode_host,
                   rocblas_pointer_mode_device);
    expect_setting(rocblas_set_atomics_mode, rocblas_get_atomics_mode, std::nullopt, rocblas_atomics_allowed);
    expect_setting(rocblas_set_atomics_mode, rocblas_get_atomics_mode, std::nullopt, rocblas_atomics_not_allowed);
    expect_setting(rocblas_set_math_mode, rocblas_get_math_mode, rocblas_default_math, rocblas_default_math);
    expect_setting(rocblas_set_performance_metric, rocblas_get_performance_metric, rocblas_default_performance_metric,
                   rocblas_cu_efficiency_performance_metric);
    expect_setting(rocblas_set_batch_alpha_stride, rocblas_get_batch_alpha_stride, 0, 3);
    expect_setting(rocblas_set_batch_beta_stride, rocblas_get_batch_beta_stride, 0, 5);
}

// As C may call it, with a value that the enum cannot hold in C++.
[[gnu::no_sanitize("undefined")]] const char* name_of_status(int status) {
    return reinterpret_cast<const char* (*)(int)>(reinterpret_cast<void (*)()>(rocblas_status_to_string))(status);
}

TEST(auxiliary, quick_status_names) {
    EXPECT_STREQ(rocblas_status_to_string(success), "rocblas_status_success");
    EXPECT_STREQ(rocblas_status_to_string(rocblas_status_size_query_mismatch), "rocblas_status_size_query_mismatch");
    EXPECT_STREQ(rocblas_status_to_string(rocblas_status_arch_mismatch), "rocblas_status_arch_mismatch");
    EXPECT_STREQ(name_of_status(99), "<undefined rocblas_status value>");
}

std::string expect_string(rocblas_status (*get_size)(size_t*), rocblas_status (*get)(char*, size_t)) {
    size_t size = 0;
    EXPECT_EQ(get_size(nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(get_size(&size), success);
    std::string text(size + 1, '?');
    EXPECT_EQ(get(nullptr, size), rocblas_status_invalid_pointer);
    EXPECT_EQ(get(text.data(), size - 1), rocblas_status_invalid_size);
    EXPECT_EQ(get(text.data(), size), success);
    EXPECT_EQ(text.find('\0'), size - 1);
    EXPECT_EQ(text.back(), '?');
    return text.substr(0, size - 1);
}

TEST(auxiliary, quick_version_strings) {
    const std::string version = expect_string(rocblas_get_version_string_size, rocblas_get_version_string);
    EXPECT_TRUE(version.starts_with(
        fmt::format("{}.{}.{}.", ROCBLAS_VERSION_MAJOR, ROCBLAS_VERSION_MINOR, ROCBLAS_VERSION_PATCH)))
        << version;
    expect_string(rocblas_get_commit_hash_string_size, rocblas_get_commit_hash_string);
}

TEST(auxiliary, quick_initialize_then_gemm) {
    rocblas_initialize();
    EXPECT_TRUE(is_right(parse_case("-f gemm -m 3 -n 3 -k 3")));
}

TEST(auxiliary, quick_abort) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(rocblas_abort(), testing::KilledBySignal(SIGABRT), "");
}

// Each of the four forms of a transfer, as (rows, cols, element size, from, its ld, to, its ld).
using Transfer = std::function<rocblas_status(int, int, int, const void*, int, void*, int)>;

template <class Function, class... Last>
Transfer as_matrix(Function function, Last... last) {
    return [=](auto... arguments) { return function(arguments..., last...); };
}
template <class Function, class... Last>
Transfer as_vector(Function function, Last... last) {
    return [=](int, auto... arguments) { return function(arguments..., last...); };
}

void expect_round_trip(const Transfer& set, const Transfer& get, int rows) {
    constexpr int cols = 5, size = 3, count = 128;
    std::array<std::array<char, size>, count> source{}, back{}, expected{};
    for (int i = 0; i < count; ++i) source[i].fill(static_cast<char>(i));
    for (int col = 0; col < cols; ++col) std::copy_n(&source[col * 7], rows, &expected[col * 9]);
    const Memory memory(session(), sizeof source);
    EXPECT_EQ(set(rows, cols, size, &source, 7, memory.data(), 4), success);
    EXPECT_EQ(get(rows, cols, size, memory.data(), 4, &back, 9), success);
    session().synchronize();
    EXPECT_TRUE(back == expected);
    for (const Transfer& transfer : {set, get}) {
        EXPECT_EQ(transfer(rows, 0, -1, nullptr, 0, nullptr, 0), success);
        EXPECT_EQ(transfer(rows, -1, size, nullptr, 4, nullptr, 4), rocblas_status_invalid_size);
        EXPECT_EQ(transfer(rows, cols, 0, nullptr, 4, nullptr, 4), rocblas_status_invalid_size);
        EXPECT_EQ(transfer(rows, cols, size, nullptr, rows - 1, nullptr, 4), rocblas_status_invalid_size);
        EXPECT_EQ(transfer(rows, cols, size, nullptr, 4, nullptr, rows - 1), rocblas_status_invalid_size);
        EXPECT_EQ(transfer(rows, cols, size, nullptr, 4, &back, 4), rocblas_status_invalid_pointer);
        EXPECT_EQ(transfer(rows, cols, size, &source, 4, nullptr, 4), rocblas_status_invalid_pointer);
    }
}

TEST(auxiliary, quick_transfers) {
    auto* const stream = static_cast<hipStream_t>(session().stream());
    expect_round_trip(as_vector(rocblas_set_vector), as_vector(rocblas_get_vector), 1);
    expect_round_trip(as_vector(rocblas_set_vector_64), as_vector(rocblas_get_vector_64), 1);
    expect_round_trip(as_vector(rocblas_set_vector_async, stream), as_vector(rocblas_get_vector_async, stream), 1);
    expect_round_trip(as_vector(rocblas_set_vector_async_64, stream), as_vector(rocblas_get_vector_async_64, stream),
                      1);
    expect_round_trip(as_matrix(rocblas_set_matrix), as_matrix(rocblas_get_matrix), 3);
    expect_round_trip(as_matrix(rocblas_set_matrix_64), as_matrix(rocblas_get_matrix_64), 4);
    expect_round_trip(as_matrix(rocblas_set_matrix_async, stream), as_matrix(rocblas_get_matrix_async, stream), 3);
    expect_round_trip(as_matrix(rocblas_set_matrix_async_64, stream), as_matrix(rocblas_get_matrix_async_64, stream),
                      4);
}

TEST(auxiliary, quick_pointer_to_mode) {
    int on_host = 0;
    const Memory memory(session(), 64);
    EXPECT_EQ(rocblas_pointer_to_mode(memory.data()), rocblas_pointer_mode_device);
    // The host device can use any memory.
    if (session().is_gpu()) {
        EXPECT_EQ(rocblas_pointer_to_mode(&on_host), rocblas_pointer_mode_host);
    }
}

TEST(auxiliary, quick_events_time_a_gemm) {
    Session own;
    Event start = own.device().create_event(), stop = own.device().create_event();
    ASSERT_EQ(
        rocblas_set_start_stop_events(own.handle(), static_cast<hipEvent_t>(start), static_cast<hipEvent_t>(stop)),
        success);
    EXPECT_TRUE(is_right(parse_case(long_gemm), Placement::fenced, {}, own));
    EXPECT_GT(own.device().elapsed_microseconds(start, stop), 0);
    EXPECT_EQ(rocblas_set_start_stop_events(own.handle(), nullptr, nullptr), success);
    own.device().destroy_event(start);
    own.device().destroy_event(stop);
}

TEST(auxiliary, quick_fitness_query_computes_nothing) {
    Session own;
    Operands operands(own, parse_case(long_gemm), Placement::guarded);
    const std::vector<char> before = operands[&Call::c].contents();
    double fitness = 0;
    ASSERT_EQ(rocblas_set_solution_fitness_query(own.handle(), &fitness), success);
    EXPECT_EQ(fitness, std::numeric_limits<double>::lowest());
    EXPECT_EQ(operands.run(), success);
    EXPECT_GT(fitness, std::numeric_limits<double>::lowest());
    EXPECT_TRUE(operands[&Call::c].contents() == before);
    ASSERT_EQ(rocblas_set_solution_fitness_query(own.handle(), nullptr), success);
    EXPECT_EQ(run_and_check(operands).failure, "");
}

TEST(workspace, quick_modes) {
    Session own;
    rocblas_handle handle = own.handle();
    const Memory buffer(own, 1 << 16);
    const auto expect_mode = [&](bool is_managed, bool is_fixed, size_t bytes) {
        size_t size = 0;
        EXPECT_EQ(rocblas_is_managing_device_memory(handle), is_managed);
        EXPECT_EQ(rocblas_is_user_managing_device_memory(handle), is_fixed);
        EXPECT_EQ(rocblas_get_device_memory_size(handle, &size), success);
        EXPECT_TRUE(is_managed || size == bytes) << size;
        EXPECT_TRUE(is_right(parse_case(long_gemm), Placement::guarded, {}, own));
    };
    expect_mode(true, false, 0);
    EXPECT_EQ(rocblas_set_device_memory_size(handle, 4096), success);
    expect_mode(false, true, 4096);
    EXPECT_EQ(rocblas_set_workspace(handle, buffer.data(), 1 << 16), success);
    expect_mode(false, false, 1 << 16);
    EXPECT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
    expect_mode(true, false, 0);
}

TEST(workspace, quick_callers_buffer_of_the_queried_size_is_not_overrun) {
    Session own;
    const Case test = parse_case(long_gemm);
    size_t bytes = 0;
    ASSERT_EQ(rocblas_start_device_memory_size_query(own.handle()), success);
    test.invoke(own.handle(), test.call);
    ASSERT_EQ(rocblas_stop_device_memory_size_query(own.handle(), &bytes), success);
    const std::vector<char> pattern(bytes + 4096, '\xff');
    Memory buffer(own, std::ssize(pattern));
    buffer.write(0, pattern.data(), std::ssize(pattern));
    // At an odd multiple of 16 bytes, as a caller's allocator may hand out.
    ASSERT_EQ(rocblas_set_workspace(own.handle(), buffer.data() + 16, bytes), success);
    EXPECT_TRUE(is_right(test, Placement::guarded, {}, own));
    std::vector<char> now(pattern.size());
    buffer.read(0, now.data(), std::ssize(now));
    std::fill_n(&now[16], bytes, '\xff');
    EXPECT_TRUE(now == pattern);
    EXPECT_EQ(rocblas_set_workspace(own.handle(), nullptr, 0), success);
}

TEST(workspace, quick_size_query) {
    Session own;
    rocblas_handle handle = own.handle();
    size_t bytes = 1;
    const auto offer = [&](size_t first, size_t second) {
        return rocblas_set_optimal_device_memory_size_impl(handle, 2, first, second);
    };
    EXPECT_EQ(offer(1, 1), rocblas_status_size_query_mismatch);
    EXPECT_EQ(rocblas_stop_device_memory_size_query(handle, nullptr), rocblas_status_size_query_mismatch);
    EXPECT_FALSE(rocblas_is_device_memory_size_query(handle));
    EXPECT_EQ(rocblas_start_device_memory_size_query(handle), success);
    EXPECT_EQ(rocblas_start_device_memory_size_query(handle), rocblas_status_size_query_mismatch);
    EXPECT_TRUE(rocblas_is_device_memory_size_query(handle));
    EXPECT_EQ(offer(1, 65), rocblas_status_size_increased);
    EXPECT_EQ(offer(128, 64), rocblas_status_size_unchanged);
    EXPECT_EQ(rocblas_stop_device_memory_size_query(handle, nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(rocblas_stop_device_memory_size_query(handle, &bytes), success);
    EXPECT_EQ(bytes, 192U);
}

TEST(workspace, quick_borrowing) {
    Session own;
    rocblas_device_malloc_base* loan = nullptr;
    EXPECT_EQ(rocblas_device_malloc_alloc(nullptr, &loan, 0), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_device_malloc_alloc(own.handle(), nullptr, 0), rocblas_status_invalid_pointer);
    EXPECT_EQ(rocblas_device_malloc_alloc(own.handle(), &loan, 0), rocblas_status_invalid_size);
    ASSERT_EQ(rocblas_device_malloc_alloc(own.handle(), &loan, 3, size_t{65}, size_t{0}, size_t{4096}), success);
    EXPECT_TRUE(rocblas_device_malloc_success(loan));
    void* pieces[3] = {};
    for (size_t i = 0; i < 3; ++i) EXPECT_EQ(rocblas_device_malloc_get(loan, i, &pieces[i]), success);
    EXPECT_EQ(pieces[1], nullptr);
    EXPECT_EQ(pieces[2], static_cast<char*>(pieces[0]) + 128);

    const std::vector<char> kept(4096, 'k');
    std::vector<char> now(4096);
    EXPECT_EQ(anyblas_memcpy(own.handle(), pieces[2], kept.data(), kept.size()), success);
    EXPECT_TRUE(is_right(parse_case(long_gemm), Placement::guarded, {}, own));
    EXPECT_EQ(anyblas_memcpy(own.handle(), now.data(), pieces[2], now.size()), success);
    EXPECT_TRUE(now == kept);
    EXPECT_EQ(rocblas_device_malloc_free(loan), success);
    EXPECT_EQ(rocblas_device_malloc_free(nullptr), success);
}

TEST(workspace, quick_borrowing_from_a_fixed_size) {
    Session own;
    ASSERT_EQ(rocblas_set_device_memory_size(own.handle(), 1024), success);
    rocblas_device_malloc_base* loan = nullptr;
    void* piece = nullptr;
    ASSERT_EQ(rocblas_device_malloc_alloc(own.handle(), &loan, 1, size_t{1024}), success);
    EXPECT_EQ(rocblas_device_malloc_ptr(loan, &piece), success);
    EXPECT_NE(piece, nullptr);
    EXPECT_EQ(rocblas_device_malloc_free(loan), success);
    EXPECT_EQ(rocblas_device_malloc_alloc(own.handle(), &loan, 1, size_t{1025}), rocblas_status_memory_error);
    EXPECT_FALSE(rocblas_device_malloc_success(loan));
}

TEST(workspace, quick_default_size_serves_the_next_handle) {
    rocblas_device_malloc_set_default_memory_size(1 << 20);
    Session own;
    size_t size = 0;
    EXPECT_EQ(rocblas_get_device_memory_size(own.handle(), &size), success);
    EXPECT_GE(size, 1U << 20);
}

TEST(additions, quick_devices_and_memory) {
    int count = 0;
    anyblas_device_info info{};
    ASSERT_EQ(anyblas_get_device_count(&count), success);
    ASSERT_EQ(anyblas_get_device_info(count - 1, &info), success);
    EXPECT_STREQ(info.id, "host");
    EXPECT_EQ(anyblas_get_device_info(count, &info), rocblas_status_invalid_value);

    rocblas_handle handle = nullptr;
    EXPECT_NE(anyblas_create_handle(&handle, "no such device"), success);
    ASSERT_EQ(anyblas_create_handle(&handle, session().info().id.c_str()), success);
    ASSERT_EQ(anyblas_get_handle_device(handle, &info), success);
    EXPECT_EQ(info.isa, session().info().isa);
    void* memory = nullptr;
    const float factors[] = {3, 5, 0}, one = 1, zero = 0;
    float product = 0;
    ASSERT_EQ(anyblas_malloc(handle, &memory, sizeof factors), success);
    auto* const on_device = static_cast<float*>(memory);
    EXPECT_EQ(anyblas_memcpy(handle, memory, factors, sizeof factors), success);
    EXPECT_EQ(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, 1, 1, 1, &one, on_device, 1,
                            on_device + 1, 1, &zero, on_device + 2, 1),
              success);
    EXPECT_EQ(anyblas_synchronize(handle), success);
    EXPECT_EQ(anyblas_memcpy(handle, &product, on_device + 2, sizeof product), success);
    EXPECT_EQ(product, 15);
    EXPECT_EQ(anyblas_free(handle, memory), success);
    EXPECT_EQ(rocblas_destroy_handle(handle), success);
}

}  // namespace
}  // namespace anyblas::clients
