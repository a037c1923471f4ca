// What a routine needs in order to run: a device, a stream, scratch, and kernels chosen by the selector.
#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "blas/repeats.hpp"
#include "blas/scratch.hpp"
#include "runtime/device.hpp"
#include "select/decision.hpp"

namespace anyblas {

class Selector;

// A plan with its kernel loaded.
struct Choice {
    Plan plan;
    Kernel kernel = nullptr;
    Launch launch;

    int parameter(std::string_view name) const { return plan.solution->parameter(name); }
};

// Serves one thread at a time, like the handle that owns it.
class Context {
public:
    explicit Context(Device& device);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    Device& device() const { return device_; }
    bool is_host() const { return is_host_; }
    // Only NVIDIA's copy engine does. Elsewhere a choice must not vary with where malloc happens to put an operand.
    bool minds_cache_lines() const { return is_nvidia_; }
    Selector& selector() const { return selector_; }
    Scratch& scratch() { return scratch_; }

    Stream stream = nullptr;
    // While set, every choice is recorded here.
    std::vector<Decision>* decisions = nullptr;
    const ForcedChoice* forced = nullptr;
    // While set, every launch is kept here too.
    std::vector<RecordedLaunch>* recording = nullptr;

    // The best plan within the scratch that is available; a repeated problem costs one look-up and no lock.
    Choice choose(Problem problem);
    // The best plan that needs no scratch, for when an allocation has failed.
    Choice choose_without_scratch(Problem problem);
    // The plan with that Candidate::index. Throws Failure::bad_value if it is unknown or cannot run the problem.
    Choice choose_by_index(Problem problem, int index);
    std::vector<Candidate> candidates(Problem problem);

    template <class Args>
    void launch(const Choice& choice, const Args& args) {
        if (recording) [[unlikely]]
            recording->push_back({choice.kernel, choice.launch, std::make_shared<const Args>(args)});
        if (!dry_) device_.launch(choice.kernel, choice.launch, &args, stream);
    }
    template <class Call>
    void run_or_repeat(void (*routine)(Context&, const Call&), const std::type_identity_t<Call>& call) {
        std::get<Repeats<Call>>(repeats_).run(*this, routine, call);
    }

    Scratch::Lease lease(i64 bytes) { return scratch_.lease(bytes, stream); }
    u32* counters() { return scratch_.counters(stream); }

    // In a dry run routines choose as usual but nothing is loaded, allocated or launched, and no operand may be
    // touched. It answers workspace queries and explains calls.
    bool is_dry() const { return dry_; }
    void start_dry_run();
    // Returns the scratch that the run would have needed.
    i64 stop_dry_run();

private:
    struct Cache;

    Choice choose_within_limit(const Problem& problem, int index);
    Decision decide(const Problem& problem, int index) const;

    Device& device_;
    Selector& selector_;
    Scratch scratch_;
    std::unique_ptr<Cache> cache_;
    std::tuple<Repeats<StructuredCall>, Repeats<GemmCall>> repeats_;
    bool is_host_, is_nvidia_;
    bool dry_ = false;
};

}  // namespace anyblas
