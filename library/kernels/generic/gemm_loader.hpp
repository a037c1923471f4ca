// Walks one operand of a GEMM along k, a tile at a time, with the block's threads sharing the loads.
#pragma once

#include "args/gemm.hpp"
#include "primitives/gpu.hpp"

namespace anyblas::gpu {

// Which index of an operand is contiguous in memory: k, or the other one (m of A, n of B).
enum class Major { outer, k, any };

constexpr Major major_of_a(int layout) {
    if (static_cast<GemmLayout>(layout) == GemmLayout::any) return Major::any;
    return is_a_k_major(static_cast<GemmLayout>(layout)) ? Major::k : Major::outer;
}
constexpr Major major_of_b(int layout) {
    if (static_cast<GemmLayout>(layout) == GemmLayout::any) return Major::any;
    return is_b_k_major(static_cast<GemmLayout>(layout)) ? Major::k : Major::outer;
}

// An operand as `extent` by k, whichever of A and B it is.
template <class T>
struct GemmOperand {
    const T* data;
    i64 extent, pitch;
    bool k_major, conjugate;

    static GemmOperand a(const Gemm& gemm, i64 entry) { return of(gemm.a, entry, gemm.m(), !gemm.a.is_column_major()); }
    static GemmOperand b(const Gemm& gemm, i64 entry) { return of(gemm.b, entry, gemm.n(), gemm.b.is_column_major()); }

private:
    static GemmOperand of(const Matrix& matrix, i64 entry, i64 extent, bool k_major) {
        return {matrix.data.entry<T>(entry), extent, matrix.leading_dimension(), k_major, matrix.conjugate};
    }
};

// A tile is `Outer` by `Depth`, and lies in memory as lines of contiguous elements. Each thread has `count` packs, at
// the same place in evenly spaced lines. With a `Stack` above 1 they are neighbouring lines where k runs across the
// lines, and at least that many if the tile allows.
template <class T, int Outer, int Depth, int Threads, Major Majorness, int Stack = 1>
class TileCursor {
public:
    static constexpr int width = max(1, min(min(pack_width<T>, Outer* Depth / Threads / Stack), min(Outer, Depth)));
    static constexpr int count = ceil_div(Outer * Depth, width* Threads);
    static_assert(Outer % width == 0 && Depth % width == 0);

    TileCursor(const GemmOperand<T>& operand, i64 outer, i64 k)
        : k_major_(operand.k_major), outer_left_(min<i64>(Outer, operand.extent - outer)), pitch_(operand.pitch) {
        const T* corner = operand.data + (is_k_major() ? outer * pitch_ + k : outer + k * pitch_);
        aligned_ = is_pack_aligned<width>(corner, pitch_);
        address_ = corner + along() + line(0) * pitch_;
    }

    bool is_k_major() const { return Majorness == Major::any ? k_major_ : Majorness == Major::k; }
    int along() const { return thread_index() % packs_per_line() * width; }
    int line(int pack) const {
        return thread_index() / packs_per_line() * (is_stacked() ? count : 1) + pack * line_step();
    }
    // With fewer packs in a tile than threads, some threads have none.
    bool has(int pack) const { return count * width * Threads == Outer * Depth || line(pack) < line_count(); }
    int line_step() const {
        return is_stacked() ? 1 : is_k_major() ? Threads / (Depth / width) : Threads / (Outer / width);
    }
    i64 address_step() const { return line_step() * pitch_; }
    const T* address(int pack) const { return address_ + pack * address_step(); }

    bool is_aligned() const { return aligned_; }
    // Whether all of the tile is inside the operand, given how much of k is left.
    bool is_whole(i64 k_left) const { return outer_left_ == Outer && k_left >= Depth; }
    // Whether each pack is all inside the operand or all outside.
    bool cuts_no_pack(i64 k_left) const { return (is_k_major() ? min<i64>(k_left, Depth) : outer_left_) % width == 0; }
    // How many of a pack's elements are inside the operand; it may be negative or more than `width`.
    int inside(int pack, i64 k_left) const {
        const int depth = min<i64>(k_left, Depth);
        return line(pack) < (is_k_major() ? outer_left_ : depth) ? (is_k_major() ? depth : outer_left_) - along() : 0;
    }

    void advance() { address_ += is_k_major() ? Depth : Depth * pitch_; }

private:
    static constexpr bool spaces_lines_evenly(int length) { return Threads % (length / width) == 0; }
    static_assert(Majorness == Major::outer || spaces_lines_evenly(Depth));
    static_assert(Majorness == Major::k || spaces_lines_evenly(Outer));

    // Unsigned, and selecting between constants, so that dividing by them is a shift.
    u32 packs_per_line() const { return is_k_major() ? Depth / width : Outer / width; }
    bool is_stacked() const { return Stack > 1 && !is_k_major(); }
    int line_count() const { return is_k_major() ? Outer : Depth; }

    bool k_major_, aligned_;
    int outer_left_;
    i64 pitch_;
    const T* address_;
};

// Stages tiles through registers, so that the loads of the next one overlap the arithmetic on this one.
template <class T, int Outer, int Depth, int Threads, Major Majorness, int Stack = 1>
class TileLoader {
    using Cursor = TileCursor<T, Outer, Depth, Threads, Majorness, Stack>;

public:
    static constexpr int width = Cursor::width, count = Cursor::count;
    // Packs wait as whole words: taking narrow elements apart would wait for the load.
    using Word = typename Words<Pack<T, width>>::Word;

    TileLoader(const GemmOperand<T>& operand, i64 outer, i64 k)
        : cursor_(operand, outer, k), conjugate_(operand.conjugate) {}

    bool is_next_whole(i64 k_left) const { return cursor_.is_aligned() && cursor_.is_whole(k_left); }
    void fetch_whole() {
        ANYBLAS_UNROLL
        for (int i = 0; i < Cursor::count; ++i) {
            if (cursor_.has(i)) packs_[i] = load_word(i);
        }
        cursor_.advance();
    }

    // Loads the next tile. What lies outside the operand, or past `k_left`, reads as zero.
    void fetch(i64 k_left) {
        if (cursor_.is_aligned() && cursor_.cuts_no_pack(k_left)) {
            ANYBLAS_UNROLL
            for (int i = 0; i < Cursor::count; ++i) packs_[i] = cursor_.inside(i, k_left) > 0 ? load_word(i) : Word{};
        } else {
            ANYBLAS_UNROLL
            for (int i = 0; i < Cursor::count; ++i) {
                const int inside = cursor_.inside(i, k_left);
                Pack<T, width> pack;
                ANYBLAS_UNROLL
                for (int j = 0; j < width; ++j) pack.at[j] = j < inside ? load(cursor_.address(i) + j) : T{};
                packs_[i] = __builtin_bit_cast(Word, pack);
            }
        }
        cursor_.advance();
    }

    // Hands over the fetched packs: along_outer(outer, k, pack) or along_k(outer, k, pack), by the way they run.
    template <class AlongOuter, class AlongK>
    void deliver(AlongOuter along_outer, AlongK along_k) const {
        if (cursor_.is_k_major()) {
            for_each_pack([&](int line, const auto& pack) { along_k(line, cursor_.along(), pack); });
        } else {
            for_each_pack([&](int line, const auto& pack) { along_outer(cursor_.along(), line, pack); });
        }
    }
    // Likewise as bare words, and a whole stack at once: across_k(outer, k, words) or along_k(outer, k, word).
    template <class AcrossK, class AlongK>
    void deliver_stacked(AcrossK across_k, AlongK along_k) const {
        static_assert(Stack > 1 && !is_complex_v<T> && Depth % count == 0);
        if (cursor_.is_k_major()) {
            ANYBLAS_UNROLL
            for (int i = 0; i < count; ++i) {
                if (cursor_.has(i)) along_k(cursor_.line(i), cursor_.along(), packs_[i]);
            }
        } else if (cursor_.has(0)) {
            across_k(cursor_.along(), cursor_.line(0), packs_);
        }
    }

private:
    Word load_word(int pack) const { return load_global(reinterpret_cast<const Word*>(cursor_.address(pack))); }

    template <class Visit>
    void for_each_pack(Visit visit) const {
        ANYBLAS_UNROLL
        for (int i = 0; i < Cursor::count; ++i) {
            auto pack = __builtin_bit_cast(Pack<T, width>, packs_[i]);
            ANYBLAS_UNROLL
            for (T& element : pack.at) element = conjugate_if(conjugate_, element);
            if (cursor_.has(i)) visit(cursor_.line(i), pack);
        }
    }

    Cursor cursor_;
    bool conjugate_;
    Word packs_[Cursor::count];
};

// The double-buffered main loop: stage(buffer) moves both loaders' tiles into shared memory, multiply(buffer) uses
// them. It ends with a barrier, so the buffers are free for the next work item.
template <int Depth, class LoaderA, class LoaderB, class Stage, class Multiply>
void double_buffer(LoaderA& a, LoaderB& b, i64 depth, Stage stage, Multiply multiply) {
    a.fetch(depth);
    b.fetch(depth);
    int buffer = 0;
    ANYBLAS_NO_UNROLL
    for (i64 left = depth; left > 0; buffer ^= 1) {
        stage(buffer);
        barrier();
        left -= Depth;
        // One test for both, or AMD's compiler waits for A's loads before it starts B's.
        if (a.is_next_whole(left) && b.is_next_whole(left)) {
            a.fetch_whole();
            b.fetch_whole();
        } else if (left > 0) {
            a.fetch(left);
            b.fetch(left);
        }
        multiply(buffer);
    }
    barrier();
}

}  // namespace anyblas::gpu
