// A head start shows in no result, but must ask only for memory that the call may read.
#include "blas/head_start.hpp"

#include <gtest/gtest.h>

namespace anyblas {
namespace {

constexpr i64 length = 1 << 20;

class head_start_of : public testing::Test {
protected:
    Vector vector_at(i64 first, i64 size = length, i64 stride = 0) {
        return {{memory_.data(), stride, first, Type::f64}, size};
    }

    // Whether it asks for something, and only for that many elements from `first`.
    bool lies_within(const HeadStart::Operand& operand, i64 first, i64 count) const {
        const char* start = reinterpret_cast<const char*>(memory_.data() + first);
        return operand.bytes > 0 && operand.start >= start &&
               operand.start + i64{operand.bytes} * HeadStart::blocks <= start + count * sizeof(f64);
    }
    static bool is_empty(const HeadStart& start) { return start.operands[0].bytes + start.operands[1].bytes == 0; }

    std::vector<f64> memory_ = std::vector<f64>(2 * length + 3);
};

TEST_F(head_start_of, quick_a_map_is_what_it_reads) {
    MapArgs map{.kind = MapKind::axpy, .x = vector_at(1), .y = vector_at(length + 3)};
    EXPECT_TRUE(lies_within(head_start(map).operands[0], 1, length));
    EXPECT_TRUE(lies_within(head_start(map).operands[1], length + 3, length));
    map.kind = MapKind::copy;
    EXPECT_EQ(head_start(map).operands[1].bytes, 0);
    map.x.increment = -1;
    EXPECT_TRUE(is_empty(head_start(map)));
}

TEST_F(head_start_of, quick_a_map_is_empty_if_only_the_device_knows_whether_it_reads) {
    const Vector x = vector_at(0), y = vector_at(length);
    EXPECT_TRUE(is_empty(head_start(MapArgs{.kind = MapKind::axpy, .x = x, .y = y, .alpha = {.address = &x}})));
    EXPECT_TRUE(is_empty(head_start(MapArgs{.kind = MapKind::rotate, .x = x, .y = y, .rotm = x.data})));
}

TEST_F(head_start_of, quick_a_batch_takes_only_narrow_gaps_along) {
    const auto of_asum = [](const Vector& x) { return head_start(ReduceArgs{x, x, length / 128}); };
    Vector x = vector_at(0, 120, 128);
    EXPECT_TRUE(lies_within(of_asum(x).operands[0], 0, length - 8));
    EXPECT_EQ(of_asum(x).operands[1].bytes, 0);
    EXPECT_TRUE(is_empty(of_asum(vector_at(0, 120, 256))));
    EXPECT_TRUE(is_empty(of_asum(vector_at(length, 120, -128))));
    x.data.indirect = true;
    EXPECT_TRUE(is_empty(of_asum(x)));
}

}  // namespace
}  // namespace anyblas
