#include "host/gemm_blocks.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/thread_pool.hpp"

namespace anyblas::host {
namespace {

constexpr i64 cache_line = 64, page_bytes = 4096;
constexpr i64 level_1_bytes = 32 << 10;
// Runs that the hardware's prefetcher follows at one time, with room to spare.
constexpr i64 streams = 16;
// Up to here, packing A costs more than it saves.
constexpr i64 few_columns = 32;

// The size of the fewest equal blocks of at most about `limit`.
i64 even_block(i64 total, i64 limit, i64 grain) {
    if (total <= limit) return total;
    return round_up(ceil_div(total, ceil_div(total, max(limit / grain, i64{1}) * grain)), grain);
}

Update block_of(const Update& whole, i64 row, i64 col, i64 rows, i64 cols, i64 element_bytes) {
    Update block = whole;
    block.rows = rows;
    block.cols = cols;
    if (block.c) block.c += row * element_bytes + col * whole.c_pitch;
    block.d += row * element_bytes + col * whole.d_pitch;
    block.diagonal += col - row;
    return block;
}

bool is_outside_fill(const Update& whole, i64 row, i64 col, i64 rows, i64 cols) {
    if (whole.fill == Fill::full) return false;
    return whole.fill == Fill::lower ? row + rows <= whole.diagonal + col : row >= whole.diagonal + col + cols;
}

// For the blocks of k after the first.
void accumulate_in_d(Update& result) {
    result.beta = {1, 0};
    result.c = result.d;
    result.c_pitch = result.d_pitch;
}

}  // namespace

// One pass over a product whose D can hold sums between blocks of k, or that has only one such block.
class BlockedGemm::Sweep {
public:
    Sweep(const BlockedGemm& gemm, const Product& product, bool bare_sums)
        : gemm_(gemm),
          parts_(gemm.parts_),
          product_(product),
          bare_sums_(bare_sums),
          d_bytes_(bare_sums ? gemm.sum_bytes_ : gemm.output_bytes_),
          b_is_k_major_(product.b.step == gemm.input_bytes_),
          tile_(choose_tile()),
          tile_rows_(tile_.vectors * gemm.vector_rows_) {
        choose_blocks();
    }

    i64 buffer_bytes() const { return a_buffer_bytes_ + b_buffer_bytes_; }

    void run(char* buffer) {
        a_buffer_ = buffer;
        b_buffer_ = buffer + a_buffer_bytes_;
        const i64 m = product_.result.rows, n = product_.result.cols;
        for (i64 col = 0; col < n; col += block_cols_) {
            const i64 cols = min(block_cols_, n - col);
            result_ = product_.result;
            for (i64 at = 0; at < product_.depth; at += block_depth_) {
                first_step_ = at;
                depth_ = min(block_depth_, product_.depth - at);
                b_ = product_.b.from(col, at);
                if (packs_b_) pack_b(cols);
                for (i64 row = 0; row < m; row += block_rows_) {
                    const i64 rows = min(block_rows_, m - row);
                    if (is_outside_fill(result_, row, col, rows, cols)) continue;
                    a_ = product_.a.from(row, at);
                    pack_a(rows);
                    multiply_block(row, col, rows, cols);
                }
                accumulate_in_d(result_);
            }
        }
    }

private:
    // The tall tile loads less for each product. The wide one passes over A less often, which counts with few columns.
    TileShape choose_tile() const {
        const i64 m = product_.result.rows, n = product_.result.cols;
        const bool has_few_columns = n > parts_.tall.cols && n <= few_columns;
        return m <= parts_.wide.vectors * gemm_.vector_rows_ || has_few_columns ? parts_.wide : parts_.tall;
    }

    // Packing pays when the copy is used many times. An operand that is used a few times is read where it lies; if
    // its steps along k are far apart, only a few at a time, so that each is a stream for the prefetcher.
    void choose_blocks() {
        const i64 m = product_.result.rows, n = product_.result.cols, k = product_.depth;
        const Operand &a = product_.a, &b = product_.b;
        const bool is_complex = gemm_.reals_ == 2;
        const bool a_is_small = a.step * k <= level_1_bytes, b_is_small = b.step * k <= level_1_bytes;
        const bool a_is_dense = a.step <= 8 * cache_line, b_is_dense = b.step <= 8 * cache_line;

        is_small_ = (m * k + k * n + m * n) * gemm_.sum_bytes_ <= 8 * level_1_bytes;
        packs_a_ = gemm_.widens_ || is_complex || (a.pitch != gemm_.input_bytes_ && m > 1) ||
                   n > (a_is_small ? 3 : 1) * few_columns;
        // Columns that lie whole pages apart share their level 1 sets, and a low tile cannot hide the misses.
        const bool b_collides = b.pitch % page_bytes == 0 && tile_.vectors <= 2 && m >= 32 * tile_rows_;
        packs_b_ = gemm_.widens_ || b_collides ||
                   (!b_is_k_major_ && (is_complex || (!b_is_small && m > (is_small_ ? 4 : 2) * tile_rows_)));

        const bool streams_a = !packs_a_ && !a_is_small && !a_is_dense && !is_small_;
        const bool streams_b = !packs_b_ && !b_is_k_major_ && !b_is_small && !b_is_dense && !is_small_;
        block_depth_ = streams_a || streams_b ? even_block(k, streams, 1) : even_block(k, gemm_.block_depth_, 16);
        if (gemm_.narrows_ && !bare_sums_) block_depth_ = k;

        const i64 a_row_bytes = block_depth_ * gemm_.sum_bytes_ * gemm_.reals_;
        // With few columns the block is used at once, and the level 1 cache is the better place for it.
        const i64 a_bytes = packs_a_ && n <= tile_.cols ? level_1_bytes : gemm_.blocking_.a_bytes;
        block_rows_ = even_block(m, streams_a ? level_1_bytes / a_row_bytes * 2 : a_bytes / a_row_bytes, tile_rows_);
        a_buffer_bytes_ =
            round_up((packs_a_ ? block_rows_ + gemm_.vector_rows_ : tile_rows_) * a_row_bytes, cache_line);
        // A prefetch past the end of an operand may walk the page tables, which a small product would feel.
        a_lookahead_ = a_is_small ? 0 : streams_a ? 2 * tile_rows_ * gemm_.input_bytes_ : 16 * a.step;

        block_cols_ = n;
        if (!packs_b_) return;
        b_is_packed_along_k_ = b_is_k_major_ || is_complex;
        // Each run is followed by room for the zeros that complete its last vector.
        packed_b_pitch_ = round_up(block_depth_ * gemm_.sum_bytes_, cache_line) | cache_line;
        b_panel_bytes_ = tile_.cols * packed_b_pitch_ + cache_line;
        // A single block of A uses each panel of B once, so B need not leave the level 2 cache.
        const i64 b_bytes = m <= block_rows_ && m * 8 < n ? gemm_.blocking_.a_bytes / 2 : gemm_.blocking_.b_bytes;
        block_cols_ = even_block(n, b_bytes / packed_b_pitch_, tile_.cols);
        b_buffer_bytes_ = ceil_div(block_cols_, tile_.cols) * b_panel_bytes_;
    }

    // Avoids a last panel of one vector, which has too few sums to hide the latency of an addition.
    i64 panel_rows(i64 left) const {
        if (left <= tile_rows_) return left;
        const bool leaves_one_vector = tile_.vectors > 2 && left <= tile_rows_ + gemm_.vector_rows_;
        return leaves_one_vector ? tile_rows_ - gemm_.vector_rows_ : tile_rows_;
    }
    int vectors_of(i64 rows) const { return ((rows - 1) >> std::countr_zero<u64>(gemm_.vector_rows_)) + 1; }
    i64 column_bytes(i64 rows) const { return vectors_of(rows) * gemm_.vector_rows_ * gemm_.sum_bytes_; }

    // Tiles read whole vectors of A, so a ragged panel is always packed.
    bool is_packed(i64 rows) const { return packs_a_ || (rows & (gemm_.vector_rows_ - 1)) != 0; }
    char* a_panel(i64 row) const { return a_buffer_ + (packs_a_ ? row * depth_ * gemm_.sum_bytes_ * gemm_.reals_ : 0); }

    void pack_a(i64 rows) const {
        if (!is_packed(rows)) return;
        const bool is_k_major = a_.pitch != gemm_.input_bytes_;
        const i64 stretch = is_k_major || !packs_a_ ? depth_ : streams;
        for (i64 at = 0; at < depth_; at += stretch) {
            const i64 depth = min(stretch, depth_ - at);
            for (i64 row = 0, height = 0; row < rows; row += height) {
                height = panel_rows(rows - row);
                if (!is_packed(height)) continue;
                const char* from = a_.from(row, at).data;
                const i64 step = column_bytes(height) * gemm_.reals_;
                char* to = a_panel(row) + at * step;
                if (is_k_major) {
                    const i64 lookahead = row + height < rows ? gemm_.vector_rows_ * a_.pitch : 0;
                    parts_.transpose({from, a_.pitch, depth, height, to, step, lookahead});
                } else {
                    parts_.copy({from, a_.step, height, depth, to, step, at + depth < depth_ ? streams * a_.step : 0});
                }
                if (parts_.expand) parts_.expand(to, step / 2, depth, a_.conjugate, b_.conjugate);
            }
        }
    }

    void pack_b(i64 cols) const {
        const i64 tile_cols = tile_.cols, stretch = b_is_k_major_ ? depth_ : streams;
        const i64 step = b_is_packed_along_k_ ? gemm_.sum_bytes_ : tile_cols * gemm_.sum_bytes_;
        for (i64 at = 0; at < depth_; at += stretch) {
            const i64 depth = min(stretch, depth_ - at);
            char* to = b_buffer_ + at * step;
            for (i64 col = 0; col < cols; col += tile_cols, to += b_panel_bytes_) {
                const char* from = b_.from(col, at).data;
                const i64 width = min(tile_cols, cols - col);
                if (b_is_k_major_) {
                    const i64 lookahead = col + width < cols ? tile_cols * b_.pitch : 0;
                    parts_.copy({from, b_.pitch, depth, width, to, packed_b_pitch_, lookahead});
                } else if (b_is_packed_along_k_) {
                    parts_.transpose({from, b_.step, width, depth, to, packed_b_pitch_});
                } else {
                    parts_.copy({from, b_.step, width, depth, to, step, 4 * cache_line});
                }
            }
        }
    }

    void multiply_block(i64 first_row, i64 first_col, i64 rows, i64 cols) const {
        const i64 real_bytes = gemm_.sum_bytes_ >> (gemm_.reals_ - 1), tile_cols = tile_.cols;
        Tile tile;
        tile.depth = depth_ * gemm_.reals_;
        const bool has_triangle =
            result_.fill != Fill::full || product_.a_fill != Fill::full || product_.b_fill != Fill::full;
        tile.b = packs_b_ ? b_buffer_ : b_.data;
        const bool along_k = packs_b_ ? b_is_packed_along_k_ : b_is_k_major_;
        tile.b_step = along_k ? real_bytes : packs_b_ ? tile_cols * real_bytes : b_.step;
        tile.b_pitch = !packs_b_ ? b_.pitch : along_k ? packed_b_pitch_ : real_bytes;
        const i64 panel_pitch = packs_b_ ? b_panel_bytes_ : tile_cols * b_.pitch;
        const i64 upcoming_pitch = packs_b_ ? packed_b_pitch_ : b_.pitch;

        for (i64 col = 0; col < cols; col += tile_cols) {
            const i64 width = min(tile_cols, cols - col);
            // Each tile fetches a part of the next panel of B.
            i64 upcoming_left = min(tile_cols, cols - col - width);
            const char* next_panel = upcoming_left > 0 ? tile.b + panel_pitch : tile.b;
            tile.upcoming = is_small_ ? nullptr : next_panel;
            const auto fetch_further = [&] {
                if (tile.upcoming && --upcoming_left > 0) tile.upcoming += upcoming_pitch;
            };
            for (i64 row = 0, height = 0; row < rows; row += height) {
                height = panel_rows(rows - row);
                if (is_outside_fill(result_, first_row + row, first_col + col, height, width)) continue;
                const bool packed = is_packed(height);
                tile.a = packed ? a_panel(row) : a_.from(row, 0).data;
                tile.a_step = packed ? column_bytes(height) : a_.step;
                tile.a_lookahead = packed ? 6 * tile.a_step : a_lookahead_;
                if (has_triangle) {
                    multiply_trimmed(tile, first_row + row, first_col + col, height, width);
                } else {
                    multiply_tile(tile, first_row + row, first_col + col, height, width);
                }
                fetch_further();
                if (height != tile_rows_ || rows - row < 3 * height) continue;
                // A short k would notice the setting up of each tile, and in most only the addresses differ.
                const auto multiply = parts_.multiply[tile_.vectors - 1][width - 1];
                const i64 a_bytes = a_panel(height) - a_panel(0), d_bytes = height * d_bytes_;
                const i64 end = end_of_like_tiles(first_row + row, first_col + col, width, first_row + rows - height);
                for (; first_row + row + 2 * height <= end; row += height) {
                    tile.a += a_bytes;
                    tile.d += d_bytes;
                    if (tile.c) tile.c += d_bytes;
                    multiply(tile);
                    fetch_further();
                }
            }
            tile.b = next_panel;
        }
    }

    // The row, `limit` at most, down to which whole tiles from `row` on are packed, untrimmed and plain.
    i64 end_of_like_tiles(i64 row, i64 col, i64 cols, i64 limit) const {
        if (!packs_a_ || product_.a_fill != Fill::full || product_.b_fill != Fill::full) return row;
        if (!is_plain(row, col, tile_rows_, cols)) return row;
        const bool ignores_diagonal = result_.fill == Fill::full && !result_.real_diagonal;
        const i64 diagonal = result_.diagonal + col;
        return ignores_diagonal || row >= diagonal + cols ? limit : min(limit, diagonal);
    }

    // Leaves out the vectors that lie outside a triangular result, and the steps where a triangular operand has zeros.
    void multiply_trimmed(Tile& tile, i64 row, i64 col, i64 rows, i64 cols) const {
        const i64 whole_vectors = -gemm_.vector_rows_, diagonal = result_.diagonal + col - row;
        const i64 above = result_.fill == Fill::lower ? max<i64>(diagonal, 0) & whole_vectors : 0;
        if (result_.fill == Fill::upper) rows = min(rows, (diagonal + cols + gemm_.vector_rows_ - 1) & whole_vectors);

        const Fill a_fill = product_.a_fill, b_fill = product_.b_fill;
        const i64 first = a_fill == Fill::upper ? row : b_fill == Fill::lower ? col : 0;
        const i64 end = a_fill == Fill::lower ? row + rows : b_fill == Fill::upper ? col + cols : product_.depth;
        const i64 skipped = std::clamp<i64>(first - first_step_, 0, depth_ - 1) * gemm_.reals_;
        tile.depth = std::clamp<i64>(end - first_step_, 0, depth_) * gemm_.reals_ - skipped;
        tile.a += skipped * tile.a_step + above * gemm_.sum_bytes_;
        const char* whole_b = std::exchange(tile.b, tile.b + skipped * tile.b_step);
        multiply_tile(tile, row + above, col, rows - above, cols);
        tile.b = whole_b;
    }

    void multiply_tile(Tile& tile, i64 row, i64 col, i64 rows, i64 cols) const {
        const int vectors = vectors_of(rows);
        const auto multiply = parts_.multiply[vectors - 1][cols - 1];
        if (is_plain(row, col, rows, cols)) {
            tile.alpha = result_.alpha.re;
            tile.beta = result_.beta.re;
            tile.c = result_.c ? result_.c + row * d_bytes_ + col * result_.c_pitch : nullptr;
            tile.d = result_.d + row * d_bytes_ + col * result_.d_pitch;
            tile.c_pitch = result_.c_pitch;
            tile.d_pitch = result_.d_pitch;
            tile.last_lanes = rows * gemm_.reals_ - (vectors - 1) * parts_.lanes;
            return multiply(tile);
        }
        alignas(cache_line) char sums[max_tile_bytes];
        tile.alpha = 1;
        tile.beta = 0;
        tile.d = sums;
        tile.d_pitch = column_bytes(rows);
        tile.last_lanes = parts_.lanes;
        multiply(tile);
        parts_.update(block_of(result_, row, col, rows, cols, d_bytes_), sums, tile.d_pitch);
    }

    // Whether a tile can go from the registers straight to D.
    bool is_plain(i64 row, i64 col, i64 rows, i64 cols) const {
        if (bare_sums_) return true;
        if (gemm_.narrows_ || gemm_.is_integer_ || result_.alpha.im != 0 || result_.beta.im != 0) return false;
        if (result_.fill == Fill::full && !result_.real_diagonal) return true;
        return row + rows <= result_.diagonal + col || row >= result_.diagonal + col + cols;
    }

    const BlockedGemm& gemm_;
    const GemmParts& parts_;
    const Product& product_;
    const bool bare_sums_;
    const i64 d_bytes_;
    const bool b_is_k_major_;
    const TileShape tile_;
    const i64 tile_rows_;

    bool is_small_ = false, packs_a_ = false, packs_b_ = false, b_is_packed_along_k_ = false;
    i64 block_rows_ = 0, block_cols_ = 0, block_depth_ = 0;
    i64 a_lookahead_ = 0, packed_b_pitch_ = 0, b_panel_bytes_ = 0;
    i64 a_buffer_bytes_ = 0, b_buffer_bytes_ = 0;
    char *a_buffer_ = nullptr, *b_buffer_ = nullptr;

    // The block in hand.
    Operand a_, b_;
    i64 first_step_ = 0, depth_ = 0;
    Update result_;
};

BlockedGemm::BlockedGemm(const GemmParts& parts, Types types, Blocking blocking)
    : parts_(parts),
      blocking_(blocking),
      input_bytes_(size_of(types.input)),
      output_bytes_(size_of(types.output)),
      sum_bytes_(size_of(types.compute)),
      reals_(is_complex(types.compute) ? 2 : 1),
      vector_rows_(parts.lanes / reals_),
      block_depth_(std::clamp<i64>(blocking.depth, 32, max_block_depth) / reals_),
      widens_(types.input != types.compute),
      narrows_(types.output != types.compute),
      is_integer_(types.compute == Type::i32) {}

Product BlockedGemm::part(const Product& whole, i64 row, i64 col, i64 rows, i64 cols) const {
    return {whole.a.from(row, 0), whole.b.from(col, 0), whole.depth,
            block_of(whole.result, row, col, rows, cols, output_bytes_)};
}

void BlockedGemm::run(const Product& product) const {
    if (product.depth == 0) return update(product.result, nullptr, 0);
    if (suits_dots(product)) return run_dots(product);
    if (narrows_ && product.depth > block_depth_) return run_through_sums(product);
    Sweep sweep(*this, product, false);
    sweep.run(thread_buffer(sweep.buffer_bytes()));
}

void BlockedGemm::sum_into(char* sums, const Product& product) const {
    const Product bare = as_sums(sums, product);
    if (suits_dots(bare)) return run_dots(bare);
    Sweep sweep(*this, bare, true);
    sweep.run(thread_buffer(sweep.buffer_bytes()));
}

Product BlockedGemm::as_sums(char* sums, const Product& product) const {
    const Update& result = product.result;
    return {product.a,
            product.b,
            product.depth,
            {.rows = result.rows,
             .cols = result.cols,
             .d = sums,
             .d_pitch = result.rows * sum_bytes_,
             .fill = result.fill,
             .diagonal = result.diagonal}};
}

// A narrow D is rounded once, so the sums of each block wait in a buffer until k is done.
void BlockedGemm::run_through_sums(const Product& product) const {
    constexpr i64 side = 1024;
    const i64 m = product.result.rows, n = product.result.cols;
    const i64 block_rows = even_block(m, side, parts_.wide.vectors * vector_rows_),
              block_cols = even_block(n, side, parts_.wide.cols);
    for (i64 col = 0; col < n; col += block_cols) {
        for (i64 row = 0; row < m; row += block_rows) {
            const i64 rows = min(block_rows, m - row), cols = min(block_cols, n - col);
            if (is_outside_fill(product.result, row, col, rows, cols)) continue;
            const Product block = part(product, row, col, rows, cols);
            Product bare = as_sums(nullptr, block);
            Sweep sweep(*this, bare, true);
            char* buffer = thread_buffer(sweep.buffer_bytes() + rows * cols * sum_bytes_);
            bare.result.d = buffer + sweep.buffer_bytes();
            sweep.run(buffer);
            update(block.result, bare.result.d, bare.result.d_pitch);
        }
    }
}

// Transposing A for only a few columns would cost more than the product.
bool BlockedGemm::suits_dots(const Product& product) const {
    const i64 n = product.result.cols;
    return !widens_ && reals_ == 1 && product.a.step == input_bytes_ && product.b.step == input_bytes_ &&
           product.result.fill == Fill::full && product.depth >= 4 * parts_.lanes &&
           (n <= 2 * max_dot_cols || product.result.rows <= dot_rows);
}

void BlockedGemm::run_dots(const Product& product) const {
    constexpr i64 block_rows = 16 * dot_rows, block_depth = 8192;
    const i64 m = product.result.rows, n = product.result.cols;
    const i64 dot_cols = parts_.dots[max_dot_cols - 1] ? max_dot_cols : max_dot_cols / 2;
    alignas(cache_line) char sums[block_rows * 2 * max_dot_cols * sizeof(f64)];
    const i64 sums_pitch = block_rows * sum_bytes_;
    Update result = product.result;
    for (i64 at = 0; at < product.depth; at += block_depth, accumulate_in_d(result)) {
        const i64 depth = min(block_depth, product.depth - at);
        for (i64 first_col = 0; first_col < n; first_col += 2 * max_dot_cols) {
            for (i64 first_row = 0; first_row < m; first_row += block_rows) {
                const i64 rows = min(block_rows, m - first_row), cols = min<i64>(2 * max_dot_cols, n - first_col);
                for (i64 row = 0; row < rows; row += dot_rows) {
                    for (i64 col = 0; col < cols; col += dot_cols) {
                        parts_.dots[min(dot_cols, cols - col) - 1](
                            {depth, static_cast<int>(min<i64>(dot_rows, rows - row)),
                             product.a.from(first_row + row, at).data, product.b.from(first_col + col, at).data,
                             sums + row * sum_bytes_ + col * sums_pitch, product.a.pitch, product.b.pitch, sums_pitch});
                    }
                }
                update(block_of(result, first_row, first_col, rows, cols, sum_bytes_), sums, sums_pitch);
            }
        }
    }
}

}  // namespace anyblas::host
