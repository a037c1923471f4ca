// Builds new solutions for the device, and keeps them in a side catalog.
#pragma once

#include <deque>
#include <optional>
#include <set>

#include "common/session.hpp"
#include "select/catalog.hpp"
#include "toolchain.hpp"
#include "tune/results.hpp"

namespace anyblas::clients {

class Workshop {
public:
    explicit Workshop(Session& session);
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;
    ~Workshop();

    // The host's kernels take their parameters at run time. A GPU's need clang, or on AMD hipRTC.
    bool has_compiler() const { return session_.is_host() || toolchain_ || has_hiprtc(); }
    // Makes these usable, as far as they compile and load. Returns the names of those that are.
    std::set<std::string> build(const std::vector<Solution>& wanted, const std::function<void()>& poll);
    bool has_built(const Solution& solution) const { return built_.contains(solution.spec.symbol); }

    // Takes over the side catalog of that tuning file, if it has one that this release can use.
    void adopt(const std::string& tuning_path, bool with_progress);
    // With the winners that were built here, and the list of searched problems; empty if there is neither.
    std::string side_catalog(const Results& results) const;

    // The problems for which new tiles have been sought. They are the side catalog's sizes, which no library reads.
    bool was_searched(const Problem& problem) const { return searched_.contains(to_string(problem)); }
    void set_searched(const Result& result, bool is_searched);

private:
    struct Built {
        Solution solution;
        Module code;  // empty if the device builds it itself
    };

    bool has_hiprtc() const { return session_.is_gpu() && !session_.is_cuda(); }
    std::optional<Built> compile(Solution solution) const;
    bool loads(const Built& built);
    Catalog catalog_of(const std::set<std::string>& symbols) const;

    Session& session_;
    std::optional<Toolchain> toolchain_;
    std::map<std::string, Built> built_;
    std::set<std::string> failed_;
    std::map<std::string, SizeEntry> searched_;
    std::deque<std::string> images_;  // a runtime may keep their addresses
};

}  // namespace anyblas::clients
