// The reader of logic files, as the build uses it and as ANYBLAS_TUNING does.
#include <cstdint>

#include "fuzz/properties.hpp"

using namespace anyblas;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string text(data, data + size);
    const auto read = [&](Outdated outdated) -> std::optional<LogicFile> {
        try {
            return parse_logic(text, "path", "name", outdated);
        } catch (const Error& error) {
            fuzz::check_refusal(error);
            return std::nullopt;
        }
    };
    const std::optional<LogicFile> file = read(Outdated::keep);
    if (!file) return 0;
    fuzz::require(read(Outdated::refuse).has_value() == file->outdated.empty(), "nothing is forgiven in silence");
    fuzz::check_logic({"gfx1010", "", merge_logic({*file}, "gfx1010")});
    return 0;
}
