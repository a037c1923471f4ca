// What the tuner has measured, as a logic file that a later run can carry on from.
#pragma once

#include <map>

#include "runtime/device.hpp"
#include "select/decision.hpp"

namespace anyblas::clients {

struct Result {
    Problem problem;
    Solution solution;
    int split = 1;
    double gflops = 0;  // 0 where there is no such count

    bool is(const Candidate& candidate) const {
        return candidate.plan.solution->spec.symbol == solution.spec.symbol && candidate.plan.split == split;
    }
};

class Results {
public:
    // More would pass the limits of the logic reader.
    static constexpr size_t most = 6'000;

    explicit Results(DeviceInfo device) : device_(std::move(device)) {}

    // Throws unless the tuner wrote the file, on this device, so that nothing else is ever replaced.
    void resume(const std::string& path);
    std::string logic_text() const;

    void add(Result result);
    const Result* find(const Problem& problem) const;
    const std::map<std::string, Result>& all() const { return results_; }

private:
    DeviceInfo device_;
    std::map<std::string, Result> results_;
};

}  // namespace anyblas::clients
