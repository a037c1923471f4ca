// What Hopper's GEMMs share: a warpgroup of producers fills a ring of stages, which the other warps consume.
#pragma once

#include "generic/gemm_output.hpp"
#include "generic/gemm_schedule.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

template <int Stages>
struct RingBarriers {
    PhaseBarrier full[Stages], empty[Stages];

    void initialise(u32 producers, u32 consumers) {
        for (int stage = 0; stage < Stages; ++stage) {
            full[stage].initialise(producers);
            empty[stage].initialise(consumers);
        }
    }
};

// One side's position in the ring. It carries on from tile to tile, so a tile's loads overlap the epilogue before it.
template <int Stages>
class Ring {
public:
    explicit Ring(RingBarriers<Stages>& barriers) : barriers_(barriers) {}

    u32 stage() const { return stage_; }
    PhaseBarrier& full() const { return barriers_.full[stage_]; }
    PhaseBarrier& empty() const { return barriers_.empty[stage_]; }
    PhaseBarrier& previous_empty() const { return barriers_.empty[(stage_ == 0 ? Stages : stage_) - 1]; }

    void wait_until_empty() const { empty().wait(lap_ ^ 1); }
    void wait_until_full() const { full().wait(lap_); }

    void advance() {
        if (++stage_ == Stages) {
            stage_ = 0;
            lap_ ^= 1;
        }
    }
    void skip(u32 steps) {
        lap_ ^= (stage_ + steps) / Stages % 2;
        stage_ = (stage_ + steps) % Stages;
    }

private:
    RingBarriers<Stages>& barriers_;
    u32 stage_ = 0, lap_ = 0;
};

// Calls visit(work) for each of this block's items, with the rows of its own part of a cluster's tile.
template <class Compute, int TileM, int TileN, int Cluster = 1, class Visit>
void for_each_work(const Gemm& gemm, const GemmSchedule& schedule, Visit visit) {
    ANYBLAS_NO_UNROLL
    for (u32 item = block_index() / Cluster; item < schedule.items; item += block_count() / Cluster) {
        GemmWork work = find_work<Compute, TileM * Cluster, TileN>(gemm, schedule, item);
        if constexpr (Cluster > 1) work.row += rank_in_cluster() * TileM;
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

// Starts a tile of C on its way into L2, so that the epilogue does not wait for memory.
template <class Output, class Compute, int Rows, int Cols, int Threads>
void prefetch_c(const Gemm& gemm, const GemmWork& work, i64 row, int rank) {
    if (work.share != 0 || gemm.beta.get<Compute>(work.entry) == Compute{}) return;
    constexpr int per_line = line_bytes / sizeof(Output), lines = ceil_div(Rows, per_line);
    const Output* c = gemm.c.data.entry<Output>(work.entry);
    ANYBLAS_NO_UNROLL
    for (u32 line = rank; line < lines * Cols; line += Threads) {
        const i64 i = row + line % lines * per_line, j = work.col + line / lines;
        if (i < gemm.m() && j < gemm.n()) prefetch_into_l2(c + i + j * gemm.c.col_stride);
    }
}

}  // namespace anyblas::gpu
