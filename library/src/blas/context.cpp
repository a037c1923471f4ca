#include "blas/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "runtime/fork_guard.hpp"
#include "select/selector.hpp"

namespace anyblas {
namespace {

struct ProblemHash {
    size_t operator()(const Problem& problem) const {
        constexpr u64 golden_ratio = 0x9e3779b97f4a7c15;
        u64 hash = reinterpret_cast<u64>(problem.operation) + static_cast<u64>(problem.types.input);
        for (const i64 part : {problem.m, problem.n, problem.k, problem.batch, i64{problem.layout}}) {
            hash = (hash ^ static_cast<u64>(part)) * golden_ratio;
        }
        return hash ^ (hash >> 32);
    }
};

int parameter_or_one(const Solution& solution, std::string_view name) {
    for (const Parameter& parameter : solution.spec.parameters) {
        if (parameter.name == name) return parameter.value;
    }
    return 1;
}

}  // namespace

struct Context::Cache {
    // A program whose sizes never repeat must not grow it for ever.
    static constexpr size_t capacity = 8192;

    // Keyed by the problem and by the index that was forced, or 0.
    std::unordered_multimap<Problem, std::pair<int, Choice>, ProblemHash> choices;
    using Entry = decltype(choices)::value_type;
    // The entries that were found last, which spare a repeated call the hashing. One call may make several choices.
    std::array<const Entry*, 4> recent{};
    size_t oldest = 0;

    const Choice& keep_at_hand(const Entry& entry) {
        recent[oldest] = &entry;
        oldest = (oldest + 1) % recent.size();
        return entry.second.second;
    }
};

Context::Context(Device& device)
    : device_(device),
      selector_(Selector::of(device)),
      scratch_(device),
      cache_(std::make_unique<Cache>()),
      is_host_(is_host_isa(device.info().isa)),
      is_nvidia_(is_nvidia_isa(device.info().isa)) {}

Context::~Context() = default;

Choice Context::choose(Problem problem) { return choose_by_index(problem, 0); }

Choice Context::choose_without_scratch(Problem problem) {
    problem.scratch_limit = 0;
    return choose_within_limit(problem, 0);
}

Choice Context::choose_by_index(Problem problem, int index) {
    problem.scratch_limit = scratch_.available();
    return choose_within_limit(problem, index);
}

std::vector<Candidate> Context::candidates(Problem problem) {
    problem.scratch_limit = scratch_.available();
    return selector_.ranking().candidates(problem);
}

Choice Context::choose_within_limit(const Problem& problem, int index) {
    if (forced != nullptr && forced->problem == problem) index = forced->index;
    if (decisions == nullptr) {
        for (const Cache::Entry* entry : cache_->recent) {
            if (entry != nullptr && entry->first == problem && entry->second.first == index)
                return entry->second.second;
        }
        for (auto [known, end] = cache_->choices.equal_range(problem); known != end; ++known) {
            if (known->second.first == index) return cache_->keep_at_hand(*known);
        }
    }
    // No child of fork can use a GPU, so a fork need not wait for its compiler.
    std::optional<ForkGuard> guard;
    if (is_host_) guard.emplace();
    Decision decision;
    Choice choice;
    do {
        decision = decide(problem, index);
        const Solution& solution = *decision.chosen.plan.solution;
        choice = {decision.chosen.plan,
                  dry_ ? nullptr : selector_.load(solution),
                  {static_cast<u32>(std::clamp<i64>(decision.chosen.plan.blocks, 1, max_blocks)),
                   static_cast<u32>(parameter_or_one(solution, "threads")),
                   static_cast<u32>(decision.chosen.plan.shape.cluster()),
                   static_cast<u32>(decision.chosen.plan.padded_bytes)}};
    } while (!dry_ && choice.kernel == nullptr);

    if (decisions != nullptr) {
        decisions->push_back(std::move(decision));
    } else if (!dry_) {
        if (cache_->choices.size() >= Cache::capacity) *cache_ = {};
        cache_->keep_at_hand(*cache_->choices.emplace(problem, std::pair(index, choice)));
    }
    return choice;
}

Decision Context::decide(const Problem& problem, int index) const {
    if (index == 0) return selector_.decide(problem, decisions != nullptr);
    Decision decision{problem, selector_.ranking().candidates(problem), {}, "the caller named its index"};
    for (const Candidate& candidate : decision.candidates) {
        if (candidate.index != index) continue;
        decision.chosen = candidate;
        return decision;
    }
    throw Error(Failure::bad_value, fmt::format("solution index {} is unknown, or cannot run this problem", index));
}

void Context::start_dry_run() {
    dry_ = true;
    scratch_.start_measuring();
}

i64 Context::stop_dry_run() {
    dry_ = false;
    return scratch_.stop_measuring();
}

}  // namespace anyblas
