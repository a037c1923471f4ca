#include "select/bounded_yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace anyblas {
namespace {

using YAML::anchor_t;
using YAML::Mark;

// Follows the parser's events, and throws at the first that passes a limit.
class Meter final : public YAML::EventHandler {
public:
    explicit Meter(const YamlLimits& limits) : limits_(limits) {}

    void OnDocumentStart(const Mark& mark) override {
        // After a stray comma, yaml-cpp 0.7 finds empty documents in the same place for ever.
        if (mark.pos == document_start_) throw YAML::Exception(mark, "this is not YAML");
        document_start_ = mark.pos;
        anchored_.clear();
    }
    void OnDocumentEnd() override {}

    void OnNull(const Mark& mark, anchor_t anchor) override { add(mark, anchor, {}); }
    void OnScalar(const Mark& mark, const std::string& tag, anchor_t anchor, const std::string& text) override {
        check(mark, tag.size() + text.size(), limits_.text_bytes, "bytes in one value");
        // Readers copy an alias's text, so long text counts for more.
        constexpr size_t bytes_per_value = 128;
        add(mark, anchor, {1 + (tag.size() + text.size()) / bytes_per_value, 0});
    }
    void OnAlias(const Mark& mark, anchor_t anchor) override {
        const auto found = anchored_.find(anchor);
        if (found == anchored_.end()) throw YAML::Exception(mark, "an alias may not be inside what it stands for");
        add(mark, YAML::NullAnchor, found->second);
    }
    void OnSequenceStart(const Mark& mark, const std::string& tag, anchor_t anchor,
                         YAML::EmitterStyle::value) override {
        open(mark, tag, anchor);
    }
    void OnMapStart(const Mark& mark, const std::string& tag, anchor_t anchor, YAML::EmitterStyle::value) override {
        open(mark, tag, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    static void check(const Mark& mark, size_t count, size_t limit, const char* what) {
        if (count > limit) throw YAML::Exception(mark, fmt::format("it passes the limit of {} {}", limit, what));
    }

private:
    struct Extent {
        size_t values = 1, depth = 0;
    };
    struct Collection {
        anchor_t anchor;
        size_t values_before, depth = 1;
    };

    void add(const Mark& mark, anchor_t anchor, Extent extent) {
        check(mark, values_ += extent.values, limits_.values, "values, counting what aliases stand for");
        check(mark, open_.size() + extent.depth, limits_.depth, "levels of nesting");
        note(anchor, extent);
    }
    void note(anchor_t anchor, Extent extent) {
        if (anchor != YAML::NullAnchor) anchored_[anchor] = extent;
        if (!open_.empty()) open_.back().depth = std::max(open_.back().depth, extent.depth + 1);
    }
    void open(const Mark& mark, const std::string& tag, anchor_t anchor) {
        check(mark, tag.size(), limits_.text_bytes, "bytes in one value");
        add(mark, YAML::NullAnchor, {1, 1});
        open_.push_back({anchor, values_ - 1});
    }
    void close() {
        const Collection closed = open_.back();
        open_.pop_back();
        note(closed.anchor, {values_ - closed.values_before, closed.depth});
    }

    YamlLimits limits_;
    int document_start_ = -1;
    size_t values_ = 0;
    std::vector<Collection> open_;
    std::map<anchor_t, Extent> anchored_;
};

}  // namespace

std::vector<YAML::Node> load_yaml(std::string text, const YamlLimits& limits) {
    // YAML lets a lone CR end a line, but yaml-cpp does not. In UTF-16 a zero follows it.
    for (size_t at = text.find('\r'); at != text.npos; at = text.find('\r', at + 1)) {
        if (at + 1 == text.size() || (text[at + 1] != '\n' && text[at + 1] != '\0')) text[at] = '\n';
    }
    // The parser queues every token between two brackets before its first event, so those are bounded beforehand.
    constexpr std::string_view token_starts = "[]{},:?&*!'\"\n";
    const size_t marks = std::ranges::count_if(text, [&](char c) { return token_starts.find(c) != token_starts.npos; });
    Meter::check({}, marks, limits.values * 3 / 2, "punctuation marks and lines");

    std::istringstream stream(text);
    YAML::Parser parser(stream);
    Meter meter(limits);
    while (parser.HandleNextDocument(meter)) continue;

    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    return documents;
}

std::string describe(const std::string& path, const YAML::Exception& error) {
    constexpr size_t longest = 400;
    std::string cause = error.msg.substr(0, longest);
    std::ranges::replace_if(cause, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, '?');
    return fmt::format("{}:{}: {}", path, std::max(error.mark.line, 0) + 1, cause);
}

}  // namespace anyblas
