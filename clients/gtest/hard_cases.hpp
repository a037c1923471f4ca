// For inputs that broke other BLAS libraries, and whose results are known without a reference.
#pragma once

#include "gtest/support.hpp"

namespace anyblas::clients {

using Values = std::vector<Value>;
using Inputs = std::vector<std::pair<Slot, Values>>;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

// What a bench line leaves in `output`, over all entries, given these inputs. See `fill`.
inline Values result_of(const std::string& line, const Inputs& inputs, Slot output) {
    Operands operands(session(), parse_case(line), Placement::guarded);
    const i64 batch = operands.source().call.batch;
    for (const auto& [slot, values] : inputs) fill(operands[slot], values, batch);
    EXPECT_EQ(operands.run(), rocblas_status_success) << line;
    for (const Operand& operand : operands.all()) EXPECT_EQ(operand.stray_write(), "") << line;
    return results(operands[output], batch);
}

inline Case with_ones(const std::string& line) {
    Case test = parse_case(line);
    test.data = Data::ones;
    return test;
}

// Every element of the output, when all inputs are ones.
inline testing::AssertionResult gives_all(const std::string& line, Slot output, double expected) {
    Operands operands(session(), with_ones(line));
    if (const rocblas_status status = operands.run())
        return testing::AssertionFailure() << rocblas_status_to_string(status);
    const std::string failure = find_other_than(operands, output, expected);
    return failure.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << failure;
}

}  // namespace anyblas::clients
