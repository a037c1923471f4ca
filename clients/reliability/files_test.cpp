// Catalogs, tuning files and the kernel cache: missing, damaged, too new, shared, or cut off while being written.
#include <anyblas/anyblas.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "reliability/process.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/error.hpp"
#include "select/catalog.hpp"

namespace anyblas::reliability {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using Damage = std::function<void(std::string&)>;

std::vector<std::pair<std::string, Damage>> common_damage() {
    return {{"empty", [](std::string& file) { file.clear(); }},
            {"cut in half", [](std::string& file) { file.resize(file.size() / 2); }},
            {"a byte short", [](std::string& file) { file.pop_back(); }},
            {"a byte long", [](std::string& file) { file += '\n'; }},
            {"zeroed", [](std::string& file) { file.assign(file.size(), '\0'); }},
            {"first bit flipped", [](std::string& file) { file.front() ^= 1; }},
            {"middle bit flipped", [](std::string& file) { file[file.size() / 2] ^= 16; }},
            {"last bit flipped", [](std::string& file) { file.back() ^= 64; }}};
}

void write_damaged(const fs::path& path, std::string bytes, const Damage& damage) {
    damage(bytes);
    write_whole_file(path, bytes, {.mode = 0600});
}

// What two handles say as they get the right results.
std::vector<std::string> warnings_of_right_results(const Environment& environment) {
    const auto body = [] {
        for (const int order : {5, 70}) EXPECT_EQ(Work(order).run(), rocblas_status_success);
    };
    return lines_of(in_child(body, environment));
}

TEST(catalog, that_is_unusable_gives_one_warning_and_right_results) {
    const TemporaryDirectory catalogs;
    const fs::path path = catalogs / "cpu-generic.catalog";
    const auto expect_fallback = [&](const std::string& cause) {
        EXPECT_THAT(
            warnings_of_right_results({{"ANYBLAS_DEVICE", "host:generic"}, {"ANYBLAS_CATALOG_DIR", catalogs.path()}}),
            ElementsAre(AllOf(HasSubstr("uses generic kernels"), HasSubstr(path), HasSubstr(cause))));
    };
    expect_fallback("there is no");
    const std::string whole = read_file(ANYBLAS_CATALOGS "/cpu-generic.catalog");
    for (const auto& [name, damage] : common_damage()) {
        SCOPED_TRACE(name);
        write_damaged(path, whole, damage);
        expect_fallback("damaged");
    }
    write_damaged(path, whole, [](std::string& file) {
        constexpr std::string_view key = "anyblas_catalog";
        file[file.find(key) + key.size()] = catalog_format + 1;
        seal(file);
    });
    expect_fallback("newer than this anyBLAS");
    write_whole_file(path, read_file(ANYBLAS_CATALOGS "/cpu-avx2.catalog"));
    expect_fallback("another ISA");
    fs::remove(path);
    fs::create_directory(path);
    expect_fallback("directory");
}

TEST(catalog, is_refused_whichever_bit_is_flipped) {
    std::string bytes = read_file(ANYBLAS_FORMAT_1 "/gfx1010.catalog");
    for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
        bytes[bit / 8] ^= 1 << bit % 8;
        EXPECT_THROW(parse_catalog(bytes), Error) << bit;
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    EXPECT_NO_THROW(parse_catalog(bytes));
}

TEST(tuning_file, that_is_unusable_is_reported_and_skipped) {
    const TemporaryDirectory files;
    const fs::path path = files / "tuning.yaml";
    const auto expect_skipped = [&](const std::string& cause) {
        EXPECT_THAT(warnings_of_right_results({{"ANYBLAS_TUNING", path}}),
                    ElementsAre(AllOf(HasSubstr("ignoring"), HasSubstr(path), HasSubstr(cause))));
    };
    expect_skipped("No such file");
    const std::map<std::string, std::string> causes = {
        {"{format: 1, targets: [gfx1010], origin: {kind: modelled}}", "targets do not include cpu-"},
        {"{format: 2, targets: [cpu-*], novelty: 1}", "format 2 is newer"},
        {"{format: 1, targets: [cpu-*], orig", ".yaml:1: "},
        {"\"two\\nlines\": 1\nformat: 1", "unknown key 'two?lines'"},
        {"", "empty"}};
    for (const auto& [text, cause] : causes) {
        write_whole_file(path, text);
        expect_skipped(cause);
    }

    write_whole_file(path, "{format: 1, targets: [cpu-*], origin: {kind: modelled}}");
    for (const auto& [name, damage] : common_damage()) {
        write_damaged(side_catalog_path(path), read_file(ANYBLAS_FORMAT_1 "/cpu-generic.catalog"), damage);
        EXPECT_THAT(warnings_of_right_results({{"ANYBLAS_TUNING", path}}),
                    ElementsAre(AllOf(HasSubstr(side_catalog_path(path)), HasSubstr("damaged"))));
    }
}

void multiply_on_simulator() {
    rocblas_handle handle = nullptr;
    ASSERT_EQ(anyblas_create_handle(&handle, "sim:gfx1010"), rocblas_status_success);
    EXPECT_EQ(Work(5).multiply(handle), rocblas_status_success);
    rocblas_destroy_handle(handle);
}

// The simulator's cache is that of hipRTC, but this machine would run its code.
TEST(cache, file_that_is_unusable_gives_one_warning_and_is_compiled_again) {
    const TemporaryDirectory cache;
    const Environment environment{{"ANYBLAS_CACHE_DIR", cache.path()}};
    const Child racers[] = {Child(multiply_on_simulator, environment), Child(multiply_on_simulator, environment)};
    for (const Child& racer : racers) EXPECT_THAT(racer.wait(), testing::FieldsAre(0, "", testing::_, testing::_));
    ASSERT_EQ(files_in(cache / "simulator").size(), 1U);
    const fs::path path = files_in(cache / "simulator").front();
    const std::string whole = read_file(path);

    const std::pair<std::string, Damage> causes[] = {{"damaged", [](std::string& file) { file.resize(5000); }},
                                                     {"damaged", [](std::string& file) { file[3000] ^= 1; }},
                                                     {"newer", [](std::string& file) {
                                                          ++file[file.size() - seal_bytes - 1];
                                                          seal(file);
                                                      }}};
    for (const auto& [cause, damage] : causes) {
        write_damaged(path, whole, damage);
        EXPECT_THAT(lines_of(in_child(multiply_on_simulator, environment)),
                    ElementsAre(AllOf(HasSubstr(path), HasSubstr(cause))));
        EXPECT_EQ(in_child(multiply_on_simulator, environment), "");
    }
}

TEST(cache, never_serves_a_damaged_file_or_that_of_another_key) {
    const TemporaryDirectory cache;
    const fs::path path = cache_file(cache.path(), "key");
    ASSERT_TRUE(write_cached(cache.path(), "key", "value"));
    EXPECT_EQ(read_cached(cache.path(), "key"), "value");
    const std::string whole = read_file(path);
    const auto expect_refused = [&] {
        EXPECT_THAT(lines_of(in_child([&] { EXPECT_EQ(read_cached(cache.path(), "key"), std::nullopt); })),
                    ElementsAre(HasSubstr(path)));
    };
    for (const auto& [name, damage] : common_damage()) {
        write_damaged(path, whole, damage);
        expect_refused();
    }
    ASSERT_TRUE(write_cached(cache.path(), "another key", "value"));
    fs::rename(cache_file(cache.path(), "another key"), path);
    expect_refused();
    write_whole_file(path, whole);
    fs::permissions(path, fs::perms::all);
    expect_refused();
    write_whole_file(path, whole, {.mode = 0600});
    if (chown(path.c_str(), geteuid() + 1, -1) == 0) expect_refused();  // only root can give a file away
}

TEST(cache, is_private_whatever_the_umask) {
    const TemporaryDirectory home;
    const Environment environment{{"ANYBLAS_CACHE_DIR", ""}, {"XDG_CACHE_HOME", ""}, {"HOME", home.path()}};
    const auto write = [] {
        umask(0);
        const std::optional<fs::path> directory = cache_directory("area");
        ASSERT_TRUE(directory && write_cached(*directory, "key", "value"));
    };
    in_child(write, environment);
    int entries = 0;
    for (const auto& entry : fs::recursive_directory_iterator(home.path())) {
        EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
        ++entries;
    }
    EXPECT_EQ(entries, 4);

    for (const fs::path& opened : {home / ".cache/anyblas", home / ".cache/anyblas/area"}) {
        fs::permissions(opened, fs::perms::all);
        const auto ask_twice = [] { EXPECT_FALSE(cache_directory("area") || cache_directory("area")); };
        EXPECT_THAT(lines_of(in_child(ask_twice, environment)), ElementsAre(HasSubstr("another user could change it")));
        fs::permissions(opened, fs::perms::owner_all);
    }
}

TEST(cache, holds_only_whole_files_when_its_writers_are_killed) {
    const TemporaryDirectory cache;
    const std::string value(300000, 'x');
    const auto write_and_read = [&] {
        for (int turn = 0;; ++turn) {
            const std::string key = std::to_string(turn % 3);
            if (!write_cached(cache.path(), key, value) || read_cached(cache.path(), key) != value) return;
        }
    };
    for (int round = 0; round < 30; ++round) {
        const Child writers[] = {Child(write_and_read), Child(write_and_read), Child(write_and_read)};
        std::this_thread::sleep_for(std::chrono::microseconds(3000 + 700 * round));
        for (const Child& writer : writers) writer.kill();
        for (const Child& writer : writers) EXPECT_TRUE(WIFSIGNALED(writer.wait().status)) << "it saw a broken file";
    }
    EXPECT_FALSE(files_in(cache.path()).empty());
    for (const fs::path& file : files_in(cache.path())) EXPECT_TRUE(is_sealed(read_file(file))) << file;
}

// A limit on the size of files ends the writer in the very middle, with a signal or, as on a full disk, an error.
TEST(whole_file, is_absent_or_unchanged_if_its_writer_stops_halfway) {
    const TemporaryDirectory files;
    write_whole_file(files / "old", "as it was");
    for (const auto action : {SIG_DFL, SIG_IGN}) {
        for (const char* name : {"new", "old"}) {
            const Child writer([&] {
                const rlimit most{5000, 5000}, no_core{};
                setrlimit(RLIMIT_FSIZE, &most);
                setrlimit(RLIMIT_CORE, &no_core);
                signal(SIGXFSZ, action);
                EXPECT_THROW(write_whole_file(files / name, std::string(10000, 'x')), Error);
            });
            EXPECT_EQ(writer.wait().status & 0x7f, action == SIG_DFL ? SIGXFSZ : 0);
            EXPECT_THAT(files_in(files.path()), ElementsAre(files / "old"));
        }
    }
    EXPECT_THROW(write_whole_file(files / "old", "other", {.replaces = false}), Error);
    EXPECT_EQ(read_file(files / "old"), "as it was");
}

}  // namespace
}  // namespace anyblas::reliability
