#include "info/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "select/logic.hpp"

namespace anyblas::clients {
namespace {

// What a plan chooses beyond its solution and split.
std::string details_of(const Plan& plan) {
    const WgmmaShape& shape = plan.shape;
    std::string details;
    if (plan.solution->kernel->name == "gemm_wgmma") details += fmt::format(" tile {}x{}", shape.height, shape.width);
    if (shape.cluster() > 1)
        details += fmt::format(" cluster {}x{}x{}", shape.blocks_m, shape.blocks_n, shape.blocks_k);
    return details + (plan.repack_a || plan.repack_b ? " (repacks)" : "");
}

void print_candidate(const Candidate& candidate, bool is_chosen) {
    const Plan& plan = candidate.plan;
    fmt::print("  {} {:>8} {:>12.1f} {:>6} {:>8} {:>10}  {}{}\n", is_chosen ? '*' : ' ', candidate.index,
               plan.microseconds, plan.split, plan.blocks, plan.scratch_bytes, plan.solution->spec.symbol,
               details_of(plan));
}

void print_decision(const Decision& decision, i64 repeats, i64 most_candidates) {
    fmt::print("\n{}{}\n", to_string(decision.problem), repeats > 1 ? fmt::format(", {} times", repeats) : "");
    fmt::print("    {:>8} {:>12} {:>6} {:>8} {:>10}  kernel\n", "index", "modelled us", "split", "blocks", "scratch");
    i64 left_out = 0;
    for (i64 rank = 0; const Candidate& candidate : decision.candidates) {
        const bool is_chosen = candidate.index == decision.chosen.index;
        if (rank++ < most_candidates || is_chosen) {
            print_candidate(candidate, is_chosen);
        } else {
            ++left_out;
        }
    }
    if (left_out > 0) fmt::print("    and {} slower ones\n", left_out);

    const Solution& solution = *decision.chosen.plan.solution;
    fmt::print("  chosen: {}", solution.kernel->name);
    for (const auto& [name, value] : solution.spec.parameters) fmt::print(" {}={}", name, value);
    fmt::print("\n  from:   {}\n  why:    {}\n", solution.file, decision.reason);
}

}  // namespace

void print_decisions(std::span<const Decision> decisions, i64 most_candidates) {
    if (decisions.empty()) fmt::print("\nThis call runs no kernel.\n");
    for (const Decision& decision : decisions) {
        const auto is_same = [&](const Decision& other) { return other.problem == decision.problem; };
        if (&*std::ranges::find_if(decisions, is_same) != &decision) continue;
        print_decision(decision, std::ranges::count_if(decisions, is_same), most_candidates);
    }
}

}  // namespace anyblas::clients
