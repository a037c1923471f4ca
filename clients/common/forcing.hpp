// Overrides the selector, however deep in a routine a problem arises.
#pragma once

#include "blas/context.hpp"
#include "common/session.hpp"

namespace anyblas::clients {

// While it lives, the problem is run by the candidate that was last selected.
class Forcing {
public:
    Forcing(Session& session, const Problem& problem)
        : context_(*anyblas_private_context(session.handle())), choice_{problem} {
        context_.forced = &choice_;
    }
    Forcing(const Forcing&) = delete;
    Forcing& operator=(const Forcing&) = delete;
    ~Forcing() { context_.forced = nullptr; }

    void select(const Candidate& candidate) { choice_.index = candidate.index; }

private:
    Context& context_;
    ForcedChoice choice_;
};

}  // namespace anyblas::clients
