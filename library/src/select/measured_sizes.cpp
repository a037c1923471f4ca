#include "select/measured_sizes.hpp"

#include <algorithm>

#include "select/operations/level2.hpp"

namespace anyblas {
namespace {

constexpr double too_far = std::numeric_limits<double>::infinity();

std::pair<const Operation*, int> key_of(const Problem& problem) {
    return {problem.operation, size_of(problem.types.input)};
}

// Types of one width and kind run at one speed, so f16's measurements serve bf16.
bool runs_alike(Type a, Type b) { return size_of(a) == size_of(b) && is_complex(a) == is_complex(b); }

// Between problems of one operation: 0 for the very same; roughly, the doublings between the two.
double distance(const Problem& a, const Problem& b) {
    constexpr double farthest_ratio = 1.6818, other_types = 0.01, other_layout = 0.3, other_details = 0.3;
    constexpr u32 details = Problem::reads_c | Problem::d_unaligned | Problem::a_straddles | Problem::b_straddles |
                            Problem::pointer_array | Problem::whole_words | matvec_contiguous |
                            matvec_contiguous_entries;
    constexpr std::array sizes{&Problem::m, &Problem::n, &Problem::k, &Problem::batch};
    for (const auto size : sizes) {
        if (max(a.*size, b.*size) > farthest_ratio * min(a.*size, b.*size)) return too_far;
    }
    const u32 other_traits = a.traits ^ b.traits;
    if ((other_traits & ~details) != 0) return too_far;
    // GEMM's layouts are one job; those of the other operations are different ones, such as copy and axpy.
    if (a.layout != b.layout && a.operation->name != "gemm") return too_far;
    if (!runs_alike(a.types.input, b.types.input) || !runs_alike(a.types.output, b.types.output)) return too_far;
    double sum = (a.types != b.types ? other_types : 0) + (a.layout != b.layout ? other_layout : 0) +
                 (other_traits != 0 ? other_details : 0);
    for (const auto size : sizes) sum += log_ratio(a.*size, b.*size);
    return sum;
}

}  // namespace

MeasuredSizes::MeasuredSizes(std::span<const SizeEntry> entries, const Ranking& ranking)
    : entries_(entries), ranking_(ranking), baselines_(entries.size()) {
    for (size_t index = 0; index < entries.size(); ++index) indices_[key_of(entries[index].problem)].push_back(index);
}

std::optional<MeasuredSizes::Match> MeasuredSizes::find(const Problem& problem) const {
    const auto similar = indices_.find(key_of(problem));
    if (similar == indices_.end()) return std::nullopt;
    size_t nearest = 0;
    double least = too_far;
    for (const size_t index : similar->second) {
        if (const double gap = distance(problem, entries_[index].problem); gap < least) {
            least = gap;
            nearest = index;
        }
    }
    const auto winner = least < too_far ? ranking_.nearest_to_winner(entries_[nearest], problem) : std::nullopt;
    if (!winner) return std::nullopt;

    // A slightly larger size can start another wave of tiles. The model sees such cliffs, so the entry holds as long
    // as the model thinks no worse of its winner here than where it was measured.
    constexpr double tolerance = 1.02;
    if (least > 0 && ranking_.fastest(problem, winner->plan.microseconds / (tolerance * baseline_of(nearest).regret)))
        return std::nullopt;
    if (least > 0 && idles_units(nearest, problem, winner->plan)) return std::nullopt;
    return Match{*winner, &entries_[nearest], least == 0};
}

bool MeasuredSizes::idles_units(size_t index, const Problem& problem, const Plan& plan) const {
    constexpr double far_fewer = 0.7;
    const Problem& there = entries_[index].problem;
    if (problem.m < there.m || problem.n < there.n || problem.batch < there.batch) return false;
    return plan.blocks < far_fewer * baseline_of(index).blocks;
}

const MeasuredSizes::Baseline& MeasuredSizes::baseline_of(size_t index) const {
    Baseline& baseline = baselines_[index];
    if (baseline.regret > 0) return baseline;
    Problem there = entries_[index].problem;
    there.scratch_limit = managed_scratch_bytes;
    const auto winner = ranking_.nearest_to_winner(entries_[index], there);
    const auto favourite = ranking_.fastest(there);
    // The regret comes last, as it tells other threads that both are known.
    baseline.blocks = winner ? winner->plan.blocks : 0;
    baseline.regret = winner && favourite ? winner->plan.microseconds / favourite->plan.microseconds : 1;
    return baseline;
}

}  // namespace anyblas
