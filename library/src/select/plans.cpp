#include "select/plans.hpp"

#include <algorithm>

namespace anyblas {
namespace {

// Ties go to the later solution, which comes from the more specific logic.
bool is_better(const Candidate& a, const Candidate& b) {
    return std::pair(a.plan.microseconds, b.index) < std::pair(b.plan.microseconds, a.index);
}

}  // namespace

void Plans::add(Plan plan) {
    if (plan.scratch_bytes > scratch_limit_ || !wants(plan.split, plan.microseconds)) return;
    plan.solution = solution_;
    const Candidate offered{plan, candidate_index(position_, plan.split)};
    const auto rival = keeps_each_split_ ? std::ranges::find(kept_, offered.index, &Candidate::index) : kept_.begin();
    if (rival == kept_.end()) {
        kept_.push_back(offered);
    } else if (gap_of(plan.split) < gap_ || is_better(offered, *rival)) {
        *rival = offered;
    } else {
        return;
    }
    if (keeps_each_split_) return;
    gap_ = gap_of(plan.split);
    ceiling_ = plan.microseconds;
}

std::vector<Candidate> Plans::ranked() && {
    std::ranges::sort(kept_, is_better);
    return std::move(kept_);
}

}  // namespace anyblas
