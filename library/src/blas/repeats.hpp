// trsm, trmm and symm take up to dozens of launches, and a GEMM that stages its operands several. A program makes the
// same few calls again and again, so a handle keeps their launches, with their arguments and tensor maps.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "args/gemm.hpp"
#include "args/level3.hpp"
#include "blas/scratch.hpp"

namespace anyblas {

class Context;

struct RecordedLaunch {
    Kernel kernel = nullptr;
    Launch launch;
    std::shared_ptr<const void> args;
};

using StructuredCall = DiagonalProductArgs;

struct GemmCall {
    Gemm product;
    Type compute = Type::none;
    int solution_index = 0;
    bool operator==(const GemmCall&) const = default;
};

template <class Operands>
class Repeats {
public:
    // It may use the device only through Context::launch and the scratch, and depend on nothing but its arguments.
    using Routine = void (*)(Context&, const Operands&);

    // Has the effect of routine(context, operands).
    void run(Context& context, Routine routine, const Operands& operands);

private:
    struct Entry {
        Routine routine = nullptr;
        Operands operands;
        Scratch::State scratch;  // that the launches hold for
        std::vector<RecordedLaunch> launches;
    };

    std::array<Entry, 8> entries_;
    size_t oldest_ = 0;
};

}  // namespace anyblas
