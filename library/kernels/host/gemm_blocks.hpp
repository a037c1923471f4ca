// One thread's part of a GEMM: the loops that cut it into blocks for the caches, and those into tiles.
#pragma once

#include "host/gemm_parts.hpp"

namespace anyblas::host {

// A, or the transpose of B: `pitch` bytes between rows and `step` bytes along k.
struct Operand {
    const char* data = nullptr;
    i64 pitch = 0, step = 0;
    bool conjugate = false;

    Operand from(i64 row, i64 depth) const { return {data + row * pitch + depth * step, pitch, step, conjugate}; }
};

struct Product {
    Operand a, b;
    i64 depth = 0;
    Update result;
    Fill a_fill = Fill::full, b_fill = Fill::full;  // as in Gemm
};

// What a solution sets.
struct Blocking {
    i64 depth = 0;    // in reals
    i64 a_bytes = 0;  // of a packed block of A, which should stay in the level 2 cache
    i64 b_bytes = 0;  // of a packed block of B
};

class BlockedGemm {
public:
    BlockedGemm(const GemmParts& parts, Types types, Blocking blocking);

    void run(const Product& product) const;
    // Writes the bare sums, in the compute type and with no gaps between columns. Those outside the fill are not set.
    void sum_into(char* sums, const Product& product) const;
    void update(const Update& result, const char* sums, i64 pitch) const { parts_.update(result, sums, pitch); }

    Product part(const Product& whole, i64 row, i64 col, i64 rows, i64 cols) const;
    i64 vector_rows() const { return vector_rows_; }
    i64 tile_cols() const { return parts_.wide.cols; }

private:
    class Sweep;

    Product as_sums(char* sums, const Product& product) const;
    void run_through_sums(const Product& product) const;
    bool suits_dots(const Product& product) const;
    void run_dots(const Product& product) const;

    GemmParts parts_;
    Blocking blocking_;
    i64 input_bytes_, output_bytes_, sum_bytes_;
    int reals_;  // in an element
    i64 vector_rows_, block_depth_;
    bool widens_, narrows_, is_integer_;
};

}  // namespace anyblas::host
