// What Hopper's GEMMs share: a warpgroup of producers fills a ring of stages, which the other warps consume.
#pragma once

#include "generic/gemm_output.hpp"
#include "nvidia/gemm_gather.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

template <int Stages>
struct RingBarriers {
    PhaseBarrier full[Stages], empty[Stages];

    // Every thread calls it, before a barrier. Each barrier takes some 50 cycles, so `Warps` from `first_warp` share
    // them.
    template <int Warps>
    void initialise(u32 producers, u32 consumers, int stages = Stages, int first_warp = 0) {
        const int warp = warp_index() - first_warp;
        if (warp < 0 || warp >= Warps || !is_elected()) return;
        ANYBLAS_NO_UNROLL
        for (int i = warp; i < 2 * stages; i += Warps)
            (i % 2 == 0 ? full : empty)[i / 2].initialise(i % 2 == 0 ? producers : consumers);
        PhaseBarrier::publish();
    }
};

// One side's position in the ring. It carries on from tile to tile, so a tile's loads overlap the epilogue before it.
template <int Stages>
class Ring {
public:
    explicit Ring(RingBarriers<Stages>& barriers, u32 stages = Stages) : barriers_(barriers), stages_(stages) {}

    u32 stage() const { return stage_; }
    u32 previous_stage() const { return (stage_ == 0 ? stages_ : stage_) - 1; }
    PhaseBarrier& full() const { return barriers_.full[stage_]; }
    PhaseBarrier& empty() const { return barriers_.empty[stage_]; }

    void wait_until_empty() const { empty().wait(lap_ ^ 1); }
    void wait_until_full() const { full().wait(lap_); }

    void advance() {
        if (++stage_ == stages_) {
            stage_ = 0;
            lap_ ^= 1;
        }
    }
    void skip(u32 steps) {
        lap_ ^= (stage_ + steps) / stages_ % 2;
        stage_ = (stage_ + steps) % stages_;
    }

private:
    RingBarriers<Stages>& barriers_;
    u32 stages_, stage_ = 0, lap_ = 0;
};

struct Idle {
    void operator()(const GemmWork&) const {}
};

// The items of one of `count` blocks, or clusters, which take a schedule's places in rounds.
class Turns {
public:
    Turns(const GemmSchedule& schedule, u32 index, u32 count)
        : schedule_(schedule), index_(index), count_(count), seat_(index) {}

    bool is_first() const { return round_start_ == 0; }
    bool is_over() const { return round_start_ + seat_ >= schedule_.items; }

    // An uneven split lists all long shares before the short ones.
    u32 item() const {
        const u32 place = round_start_ + seat_;
        if (!is_uneven()) return place;
        const u32 slot = place - schedule_.whole_tiles, long_shares = count_ - schedule_.finishers;
        return slot < long_shares ? place + schedule_.by_long_shares.divide(slot).quotient
                                  : schedule_.whole_tiles + (slot - long_shares + 1) * schedule_.split - 1;
    }

    // Where a triangular operand makes each round shorter than the last, every other one is dealt out backwards.
    // Otherwise everyone moves on a seat, or in a batch the same blocks could get the thin tiles at the edge every
    // time.
    void advance(bool tapers = false) {
        round_start_ += is_uneven() ? uneven_stride() : count_;
        const bool has_whole_tiles_for_all = round_start_ + count_ <= schedule_.whole_tiles;
        if (tapers) {
            seat_ = count_ - 1 - seat_;
        } else if (!has_whole_tiles_for_all) {
            seat_ = index_;
        } else {
            seat_ = seat_ + 1 < count_ ? seat_ + 1 : 0;
        }
    }

private:
    bool is_uneven() const { return schedule_.finishers != 0 && round_start_ >= schedule_.whole_tiles; }
    // A long share is its block's last item; the finishers go on among themselves.
    u32 uneven_stride() const { return index_ + schedule_.finishers < count_ ? schedule_.items : schedule_.finishers; }

    const GemmSchedule& schedule_;
    u32 index_, count_, seat_, round_start_ = 0;
};

// Calls visit(work) for each of this block's items once the stream's earlier kernels have ended, and meanwhile(work)
// for the first before that.
template <class Compute, int TileM, int TileN, class Visit, class Meanwhile = Idle>
void for_each_work(const Gemm& gemm, const GemmSchedule& schedule, Visit visit, Meanwhile meanwhile = {}) {
    const bool tapers = gemm.a_fill != Fill::full || gemm.b_fill != Fill::full;
    ANYBLAS_NO_UNROLL
    for (Turns turns(schedule, block_index(), block_count()); !turns.is_over(); turns.advance(tapers)) {
        GemmWork work = locate_work(gemm, schedule, turns.item(), TileM, TileN);
        if (turns.is_first()) {
            meanwhile(work);
            take_over_from_earlier_kernels();
        }
        work = unless_alpha_is_zero<Compute>(gemm, schedule, work);
        if (work.is_needed) visit(work);
    }
}

// Turns the operands' majorness into constants: visit<a is k-major, b is k-major>(). Only the short main loop is
// compiled four times, so one kernel serves every layout at full speed.
template <int Layout, class Visit>
void with_majorness(const Gemm& gemm, Visit visit) {
    constexpr auto layout = static_cast<GemmLayout>(Layout);
    if constexpr (layout != GemmLayout::any) {
        visit.template operator()<is_a_k_major(layout), is_b_k_major(layout)>();
    } else if (gemm.a.is_column_major()) {
        gemm.b.is_column_major() ? visit.template operator()<false, true>() : visit.template operator()<false, false>();
    } else {
        gemm.b.is_column_major() ? visit.template operator()<true, true>() : visit.template operator()<true, false>();
    }
}

// Where a thread's sum lies in a warpgroup's tile, when the wgmma sums of `Slabs` of 64 rows alternate four at a time.
template <int Slabs = 1>
TilePlace wgmma_place(u32 thread, u32 sum) {
    return {static_cast<int>(sum / 4 % Slabs * 64 + thread / 32 * 16 + sum / 2 % 2 * 8 + thread % 32 / 4),
            static_cast<int>(sum / 4 / Slabs * 8 + thread % 4 * 2 + sum % 2)};
}

// The place that a thread names for its warp's transposed fragments, in a box of 64 rows by 16 columns of 16-bit
// values.
inline u32 fragments_offset(u32 thread) {
    const u32 lane = thread % wave_size;
    return swizzled(lane / 16 * 8 + lane % 8, thread / wave_size * 32 + lane / 8 % 2 * 16);
}

// Starts a tile of C on its way into L2, so that the epilogue does not wait for memory.
template <class Output, int Rows, int Threads>
void prefetch_c(const Gemm& gemm, i64 entry, i64 row, i64 col, int cols, int rank) {
    constexpr int per_line = line_bytes / sizeof(Output), lines = ceil_div(Rows, per_line);
    const Output* c = gemm.c.data.entry<Output>(entry);
    ANYBLAS_NO_UNROLL
    for (u32 line = rank; line < lines * cols; line += Threads) {
        const i64 i = row + line % lines * per_line, j = col + line / lines;
        if (i < gemm.m() && j < gemm.n()) prefetch_into_l2(c + i + j * gemm.c.col_stride);
    }
}

}  // namespace anyblas::gpu
