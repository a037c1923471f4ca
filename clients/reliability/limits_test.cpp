// A file past a limit is refused quickly and in little memory.
#include "reliability/process.hpp"
#include "runtime/error.hpp"
#include "select/catalog.hpp"

namespace anyblas::reliability {
namespace {

std::string repeated(std::string_view text, size_t times) {
    std::string all;
    for (size_t i = 0; i < times; ++i) all += text;
    return all;
}

// A refusal takes a fraction of this time, which must hold on a busy machine too.
void expect_refusal(const std::string& cause, const std::function<void()>& read) {
    const double idle = Child([] {}).wait().mebibytes;
    const Outcome outcome =
        Child([&] { EXPECT_THAT(read, testing::ThrowsMessage<Error>(testing::HasSubstr(cause))); }).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.said;
    EXPECT_LT(outcome.seconds, 3) << cause;
    EXPECT_LT(outcome.mebibytes - idle, 128) << cause;
    fmt::print("{:.2f} s, {:.0f} MiB: {}\n", outcome.seconds, outcome.mebibytes - idle, cause);
}

void expect_logic_refused(const std::string& cause, const std::string& text) {
    const TemporaryDirectory files;
    write_whole_file(files / "logic.yaml", text);
    expect_refusal(cause, [&] { read_logic(files / "logic.yaml", "", Outdated::keep); });
}

TEST(limits, of_logic_files) {
    expect_refusal("limit of 4 MiB", [] { read_logic("/dev/zero", ""); });
    expect_logic_refused("levels of nesting", repeated("[", 290'000));
    expect_logic_refused("levels of nesting", repeated("- ", 2'000'000));
    expect_logic_refused("punctuation", repeated("[", 4'000'000));
    expect_logic_refused("punctuation", "[" + repeated("a,", 2'000'000));
    expect_logic_refused("200000 values", "[" + repeated("a,", 290'000) + "]");
    expect_logic_refused("200000 values", "[" + repeated("{a},", 99'000) + "]");
    expect_logic_refused("200000 values", repeated("---\n", 290'000));
    expect_logic_refused("bytes in one value", "format: " + repeated("1", 4'000'000));
    expect_logic_refused("not YAML", ",");
}

TEST(limits, of_aliases) {
    std::string billion = "a0: &a0 x\n", tower = billion;
    for (int level = 1; level < 10; ++level) {
        billion += fmt::format("a{0}: &a{0} [{1}x]\n", level, repeated(fmt::format("*a{}, ", level - 1), 100));
        tower += fmt::format("a{0}: &a{0} [*a{1}]\n", level, level - 1);
    }
    expect_logic_refused("counting what aliases stand for", billion);
    expect_logic_refused("levels of nesting", tower);
    expect_logic_refused("inside what it stands for", "&a [*a]");
    expect_logic_refused(
        "32768 solutions",
        fmt::format("{{format: 1, targets: cpu-*, origin: {{kind: modelled}}, solutions: {{a: {{kernel: "
                    "gemm_host, types: [{}sss], layouts: [{}NN]}}}}}}",
                    repeated("sss, ", 9000), repeated("NN, ", 9000)));
}

// A sealed catalog whose index is this msgpack.
std::string catalog_around(const std::string& index) {
    const std::string frame = compress(index);
    std::string file =
        "\x83\xaf"
        "anyblas_catalog\x01\xa5index\xc6";
    for (const int shift : {24, 16, 8, 0}) file += static_cast<char>(frame.size() >> shift);
    file += frame + "\xa4seal\xc4\x08" + std::string(seal_bytes, '\0');
    seal(file);
    return file;
}

TEST(limits, of_catalogs) {
    const TemporaryDirectory files;
    write_whole_file(files / "sparse", "");
    fs::resize_file(files / "sparse", size_t{1} << 36);
    expect_refusal("limit of 256 MiB", [&] { read_file(files / "sparse", largest_catalog); });

    const std::string long_list = "\xdc\x7f\xff", full_list = long_list + repeated("\xc0", 0x7fff);
    const std::pair<std::string, std::string> causes[] = {
        {"limit on entries", "\xdd\xff\xff\xff\xff"},
        {"limit on entries", catalog_around("\xdf\xff\xff\xff\xff")},
        {"limit on entries", catalog_around(long_list + repeated(full_list, 400))},
        {"nesting", catalog_around(repeated("\x91", 1'000'000))},
        {"limit of 16 MiB", catalog_around(std::string(17 * mebibyte, '\0'))}};
    for (const auto& [cause, bytes] : causes) expect_refusal(cause, [&bytes = bytes] { parse_catalog(bytes); });
}

}  // namespace
}  // namespace anyblas::reliability
