#include "bench/race.hpp"

#include <fmt/core.h>

#include <numeric>

namespace anyblas::clients {
namespace {

// Keeps one call where the peer is very weak from hiding losses in the rest of its class.
constexpr double highest_counted_ratio = 4;

// Such as "gemm_ex bbs TN 1024x1024x1024".
std::string short_name(const Case& test) {
    std::string options, sizes;
    for (const Argument& argument : test.function->arguments) {
        if (argument.field <= Field::diag) {
            options += enum_letter(get(test.call, argument));
        } else if (argument.field <= Field::batch) {
            const char* separator = sizes.empty() ? "" : argument.field == Field::batch ? "*" : "x";
            sizes += fmt::format("{}{}", separator, get(test.call, argument));
        }
    }
    std::string name = std::string(test.function->name).substr(std::size("rocblas"));
    if (const size_t at = name.find("_batched"); at != name.npos && test.call.form == Form::strided) {
        name.erase(at - std::size("strided"), std::size("strided_batched"));
    }
    if (test.function->has(Field::type, &Call::c)) {
        name += fmt::format(" {}>{}", type_name(test.call.a.type), type_name(test.call.c.type));
    }
    return fmt::format("{} {}{}{}", name, options, options.empty() ? "" : " ", sizes);
}

// The kernel that the cost model expects to take longest, and how many others there are.
std::string kernel_summary(const std::vector<Decision>& decisions) {
    if (decisions.empty()) return "-";
    const auto cost = [](const Decision& decision) { return decision.chosen.plan.microseconds; };
    const Plan& plan = std::ranges::max_element(decisions, {}, cost)->chosen.plan;
    return plan.solution->spec.symbol + (plan.split > 1 ? fmt::format(" /{}", plan.split) : "") +
           (decisions.size() > 1 ? fmt::format(" +{}", decisions.size() - 1) : "");
}

// A spreadsheet would take a leading = + - or @ for a formula.
std::string csv_text(std::string_view text) {
    std::string cell = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

}  // namespace

std::string Race::csv(const std::string& device) const {
    std::string text = "class,call,ratio,us,peer_us,device,peer\n";
    for (const Score& score : scores_) {
        text += fmt::format("{},{},{:.4f},{:.2f},{:.2f},{},{}\n", csv_text(score.class_name), csv_text(score.call),
                            score.ratio, score.microseconds, score.peer_microseconds, csv_text(device),
                            csv_text(peer_.name()));
    }
    return text;
}

void Race::print_heading() const {
    fmt::print("peer: {}; ratio is its time over ours\n{:<12} {:>6} {:>10} {:>10} {:>9}  {:<44} {}\n", peer_.name(),
               "class", "ratio", "us", "peer us", "Gflops", "call", "kernel /split +others");
}

void Race::run(const WorkloadCall& call, Operands& operands, const std::vector<Decision>& decisions) {
    std::vector<Caller> callers{library_caller(operands)};
    if (Caller rival = peer_.caller(operands)) callers.push_back(std::move(rival));
    const std::vector<double> times = Stopwatch(operands).race(callers, round_microseconds_);
    std::string ratio = "-", peer_time = "-";
    if (times.size() > 1) {
        scores_.push_back({call.class_name, short_name(call.test), times[1] / times[0], times[0], times[1]});
        ratio = fmt::format("{:.3f}", scores_.back().ratio);
        peer_time = fmt::format("{:.2f}", times[1]);
    }
    fmt::print("{:<12} {:>6} {:>10.2f} {:>10} {:>9.1f}  {:<44} {}\n", call.class_name, ratio, times[0], peer_time,
               operands.model().flops * call.test.call.batch / times[0] / 1e3, short_name(call.test),
               kernel_summary(decisions));
}

void Race::forfeit(const WorkloadCall& call) {
    scores_.push_back({call.class_name, short_name(call.test), 0});
    fmt::print("{:<12} {:>6} {:>31}  {}\n", call.class_name, 0, "FAILED", short_name(call.test));
}

void Race::print_summary() const {
    std::vector<std::string> classes;
    for (const Score& score : scores_) {
        if (std::ranges::find(classes, score.class_name) == classes.end()) classes.push_back(score.class_name);
    }
    fmt::print("\n{:<12} {:>5} {:>8} {:>7} {:>6}\n", "class", "calls", "geomean", "median", "worst");
    for (const std::string& name : classes) {
        std::vector<double> ratios;
        double log_sum = 0;
        const Score* worst = nullptr;
        for (const Score& score : scores_) {
            if (score.class_name != name) continue;
            ratios.push_back(score.ratio);
            log_sum += std::log(std::min(score.ratio, highest_counted_ratio));
            if (!worst || score.ratio < worst->ratio) worst = &score;
        }
        fmt::print("{:<12} {:>5} {:>8.3f} {:>7.3f} {:>6.3f}  {}\n", name.empty() ? "-" : name, ratios.size(),
                   std::exp(log_sum / static_cast<double>(ratios.size())), median(ratios), worst->ratio, worst->call);
    }
}

}  // namespace anyblas::clients
