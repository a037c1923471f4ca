#include "blas/repeats.hpp"

#include <algorithm>

#include "blas/context.hpp"

namespace anyblas {
namespace {

class Recording {
public:
    Recording(Context& context, std::vector<RecordedLaunch>& launches) : context_(context) {
        context.recording = &launches;
    }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { context_.recording = nullptr; }

private:
    Context& context_;
};

}  // namespace

template <class Operands>
void Repeats<Operands>::run(Context& context, Routine routine, const Operands& operands) {
    if (context.is_host() || context.is_dry() || context.decisions || context.forced || context.recording ||
        context.scratch().is_leased())
        return routine(context, operands);

    const auto known = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.routine == routine && entry.operands == operands; });
    // Most calls never come again, and are not worth recording.
    if (known == entries_.end()) {
        entries_[oldest_] = {routine, operands};
        oldest_ = (oldest_ + 1) % entries_.size();
        return routine(context, operands);
    }

    const Scratch::State scratch = context.scratch().state(context.stream);
    if (known->scratch == scratch) {
        for (const auto& [kernel, launch, args] : known->launches)
            context.device().launch(kernel, launch, args.get(), context.stream);
        return;
    }
    // If the routine allocates, or tries to, the state moves on and these launches are never used.
    std::vector<RecordedLaunch> launches;
    const Recording recording(context, launches);
    routine(context, operands);
    known->scratch = scratch;
    known->launches = std::move(launches);
}

template class Repeats<StructuredCall>;
template class Repeats<GemmCall>;

}  // namespace anyblas
