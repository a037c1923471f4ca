// The record of one choice, for anyblas-info, the tuner and the tests.
#pragma once

#include <string>
#include <vector>

#include "select/solution.hpp"

namespace anyblas {

struct Candidate {
    Plan plan;
    int index = 0;  // as gemm_ex's solution_index
};

// The tuner's way to run one candidate, however deep in a routine its problem arises.
struct ForcedChoice {
    Problem problem;
    int index = 0;
};

struct Decision {
    Problem problem;
    std::vector<Candidate> candidates;  // fastest first, by the cost model
    Candidate chosen;
    std::string reason;  // a sentence, with the file that decided
};

}  // namespace anyblas
