// How operands reach wgmma. One warp has the copy engine fill a ring of stages with A, and another with B. The blocks
// of a cluster each load a part of what they share. A third warp works out the coming tiles for the consumers, whose
// every instruction between two main loops leaves the tensor cores idle.
#pragma once

#include "generic/gemm_loader.hpp"
#include "nvidia/gemm_wgmma_addend.hpp"
#include "nvidia/gemm_wgmma_copy.hpp"
#include "nvidia/unaligned_load.hpp"

namespace anyblas::gpu {

template <class Compute>
struct WgmmaJob {
    GemmWork work;
    int steps;    // -1 once there is no more work
    int c_steps;  // that follow those; see WgmmaAddend
    Compute alpha, beta;
    bool reads_c;    // from memory
    bool has_d_map;  // that reaches this entry
    MapEntry d_entry;
    TilePlace size;  // of what lies inside D
};

// A stage is `Slices` one line deep in k, each with the lines of A and then those of B. B has `LinesPerCol` lines for
// each column of D.
template <class Input, class Output, class Compute, int TileM, int Slices, int RingBytes, int LinesPerCol = 1>
class WgmmaFeed {
public:
    static constexpr int slice_k = line_bytes / sizeof(Input), tile_k = Slices * slice_k;
    // An operand that is not k-major comes in boxes of 64 rows or columns, which is also the size of a k-major slab.
    static constexpr int box_bytes = 64 * line_bytes;
    static constexpr u32 slice_bytes(int width, bool b_k_major) {
        return (TileM + WgmmaShape::room_for(width, b_k_major) * LinesPerCol) * line_bytes;
    }

    using Job = WgmmaJob<Compute>;
    static constexpr int jobs_ahead = 4;

    // Its owner aligns it to swizzle_bytes. That here would pad it, and two blocks would no longer fit in a unit.
    struct Shared {
        u8 stages[RingBytes];
        RingBarriers<WgmmaShape::most_stages> barriers;
        Job jobs[jobs_ahead];
        RingBarriers<jobs_ahead> job_barriers;
    };

    WgmmaFeed(const TensorGemmArgs& args, Shared& shared)
        : args_(args),
          shape_(args.shape),
          shared_(shared),
          first_empty_(computed_here(lane_index() < shape_.sharers()
                                         ? shared.barriers.empty[0].address_in_block(first_sharer() + lane_index())
                                         : 0)) {}

    // Every thread calls it first. The block has `Consumers` warps, of which `readers` read each stage.
    template <int Consumers, bool ThreadsCopy = false>
    void open(int readers) const {
        if (!ThreadsCopy && thread_index() == 0) {
            prefetch_map(args_.a.whole);
            prefetch_map(args_.b.whole);
        }
        if (thread_index() == 3 * wave_size && args_.has_d_map) prefetch_map(args_.d);
        if (thread_index() == 3 * wave_size && args_.has_c_map) prefetch_map(args_.c);
        shared_.job_barriers.template initialise<4>(1, Consumers);
        shared_.barriers.template initialise<Consumers>(ThreadsCopy ? warpgroup_size : 2, readers * shape_.sharers(),
                                                        shape_.stages, 4);
        barrier();
        if (shape_.cluster() > 1) arrive_in_cluster();
    }

    Ring<WgmmaShape::most_stages> ring() const { return Ring(shared_.barriers, shape_.stages); }
    u32 address_of(u32 stage, u32 slice_bytes) const {
        return shared_address(shared_.stages) + stage * Slices * slice_bytes;
    }

    WgmmaAddend<Output, Compute, TileM> addend() const {
        return WgmmaAddend<Output, Compute, TileM>(Slices * slice_bytes());
    }
    u32 address_of(u32 stage) const { return address_of(stage, slice_bytes()); }

    // A stage is free once every warp of every block that shares its loads has left it.
    void release(u32 stage) const {
        if (first_empty_ != 0) PhaseBarrier::arrive_at(first_empty_ + stage * sizeof(PhaseBarrier));
    }

    // Each consumer calls it. Calls visit(job, steps) for each of this block's tiles.
    template <class Visit>
    void for_each_job(Visit visit) const {
        start();
        ANYBLAS_NO_UNROLL
        for (Ring<jobs_ahead> queue(shared_.job_barriers);; queue.advance()) {
            queue.wait_until_full();
            const Job& job = shared_.jobs[queue.stage()];
            const int steps = shuffle(job.steps, 0);
            if (steps < 0) return;
            visit(job, steps);
            warp_barrier();
            if (lane_index() == 0) queue.empty().arrive();
        }
    }

    // The first warpgroup calls it.
    void produce() const {
        const int warp = warp_index();
        if (warp < 2) return feed(warp == 0 ? side_a() : side_b());
        warp == 2 ? announce_jobs() : start();
    }

    // In place of produce(), for operands that have no maps. There is no cluster.
    void produce_by_threads() const {
        const Gemm& gemm = args_.gemm;
        const bool announces = warp_index() == 2;
        Ring<jobs_ahead> queue(shared_.job_barriers);
        auto ring = this->ring();
        for_each_work([&](const GemmWork& work) {
            if (announces) announce(queue, job_of(work, 0));
            if (work.depth == 0) return;
            const WgmmaCopier<Input> a(gemm.a, work.entry, work.row, TileM),
                b(gemm.b.transposed(), work.entry, work.col, shape_.width);
            ANYBLAS_NO_UNROLL
            for (int k = work.k_begin, end = k + work.depth; k < end; ring.advance()) {
                u32 to = address_of(ring.stage());
                ring.wait_until_empty();
                ANYBLAS_NO_UNROLL
                for (int slice = 0; slice < Slices; ++slice, k += slice_k, to += slice_bytes()) {
                    a.copy(to, k);
                    b.copy(to + TileM * line_bytes, k);
                }
                ring.full().arrive_after_copies();
            }
            if (work.share == 0 && !(gemm.beta.get<Compute>(work.entry) == Compute{}))
                prefetch_c<Output, TileM, warpgroup_size>(gemm, work.entry, work.row, work.col, shape_.width,
                                                          thread_index());
        });
        release_later_kernels();
        if (announces) announce(queue, {.steps = -1});
        finish_async_copies();
    }

private:
    u32 slice_bytes() const { return slice_bytes(shape_.width, args_.gemm.b.is_column_major()); }

    void start() const {
        if (shape_.cluster() > 1) wait_for_cluster();
        wait_for_earlier_kernels();
    }

    // Calls visit(work) for each of this cluster's items, with the corner of this block's own tile, and
    // meanwhile(work) for the first before the stream's earlier kernels have ended.
    template <class Visit, class Meanwhile = Idle>
    void for_each_work(Visit visit, Meanwhile meanwhile = {}) const {
        const GemmSchedule& schedule = args_.schedule;
        const int sharer_bits = __builtin_ctz(shape_.sharers());
        Turns turns(schedule, block_index() >> sharer_bits, block_count() >> sharer_bits);
        ANYBLAS_NO_UNROLL
        for (; !turns.is_over(); turns.advance()) {
            GemmWork work = locate_work<false>(args_.gemm, schedule, turns.item(), shape_.height * shape_.blocks_m,
                                               shape_.width * shape_.blocks_n);
            work.row += rank_m() * shape_.height;
            work.col += rank_n() * shape_.width;
            if (turns.is_first()) {
                meanwhile(work);
                start();
            }
            work = unless_alpha_is_zero<Compute>(args_.gemm, schedule, work);
            if (work.is_needed) visit(work);
        }
    }

    // The same for all blocks of a cluster.
    int c_steps_of(const GemmWork& work) const {
        const Gemm& gemm = args_.gemm;
        if (!args_.has_c_map || work.shares > 1 || work.depth == 0 || gemm.beta.get<Compute>(work.entry) == Compute{} ||
            !MapEntry::of<Output>(gemm.c.data, work.entry).is_reachable ||
            !MapEntry::of<Output>(gemm.d.data, work.entry).is_reachable)
            return 0;
        const int steps = addend().steps(shape_.width);
        return steps < shape_.stages ? steps : 0;
    }

    TilePlace size_inside(const GemmWork& work) const {
        return {min<int>(args_.gemm.m() - work.row, shape_.height), min<int>(args_.gemm.n() - work.col, shape_.width)};
    }

    Job job_of(const GemmWork& work, int c_steps) const {
        const Gemm& gemm = args_.gemm;
        const MapEntry entry = MapEntry::of<Output>(gemm.d.data, work.entry);
        const Compute beta = gemm.beta.get<Compute>(work.entry);
        return {work,
                (static_cast<int>(work.depth) + tile_k - 1) / tile_k,
                c_steps,
                gemm.alpha.get<Compute>(work.entry),
                beta,
                c_steps == 0 && !(beta == Compute{}),
                args_.has_d_map && entry.is_reachable,
                entry,
                size_inside(work)};
    }

    void announce(Ring<jobs_ahead>& queue, const Job& job) const {
        queue.wait_until_empty();
        if (is_elected()) {
            shared_.jobs[queue.stage()] = job;
            queue.full().arrive();
        }
        queue.advance();
    }

    void announce_jobs() const {
        Ring<jobs_ahead> queue(shared_.job_barriers);
        for_each_work([&](const GemmWork& work) { announce(queue, job_of(work, c_steps_of(work))); });
        announce(queue, {.steps = -1});
    }

    // One operand's part of a slice.
    struct Side {
        bool is_a, k_major;
        u32 offset;
        int extent;                // rows or columns
        int own_first, own_lines;  // of each box, those that this block loads
        u16 blocks;                // that receive them; 0 for this one alone
        bool is_streamed;
    };

    // 1, 2 or 4 blocks share their loads.
    u32 first_sharer() const { return rank_in_cluster() & -shape_.sharers(); }
    u32 rank_m() const { return rank_in_cluster() & (shape_.blocks_m - 1); }
    u32 rank_n() const { return rank_in_cluster() >> __builtin_ctz(shape_.blocks_m) & (shape_.blocks_n - 1); }

    Side side_a() const {
        const bool k_major = !args_.gemm.a.is_column_major();
        const int own_lines = (k_major ? shape_.height : slice_k) >> __builtin_ctz(shape_.blocks_n);
        const u32 row_of_blocks = shape_.blocks_m == 1 ? (1 << shape_.blocks_n) - 1 : 0b101 << rank_m();
        return {true,
                k_major,
                0,
                shape_.height,
                static_cast<int>(rank_n() * own_lines),
                own_lines,
                static_cast<u16>(shape_.blocks_n > 1 ? row_of_blocks << first_sharer() : 0),
                args_.streams_a};
    }
    Side side_b() const {
        const bool k_major = args_.gemm.b.is_column_major();
        const int extent = shape_.width * LinesPerCol,
                  own_lines = (k_major ? extent : slice_k) >> __builtin_ctz(shape_.blocks_m);
        const u32 column_of_blocks = ((1 << shape_.blocks_m) - 1) << rank_n() * shape_.blocks_m;
        return {false,
                k_major,
                TileM * line_bytes,
                extent,
                static_cast<int>(rank_m() * own_lines),
                own_lines,
                static_cast<u16>(shape_.blocks_m > 1 ? column_of_blocks << first_sharer() : 0),
                args_.streams_b};
    }

    // An operand's rows or columns for one tile. `inside` of them exist.
    struct Strip {
        MapEntry entry;
        int outer, inside;
    };
    Strip strip_of(const Side& side, const GemmWork& work) const {
        const Gemm& gemm = args_.gemm;
        const int outer = side.is_a ? work.row : work.col * LinesPerCol;
        return {side.is_a ? MapEntry::of<Input>(gemm.a.data, work.entry) : MapEntry::of<Input>(gemm.b.data, work.entry),
                outer, max(min(static_cast<int>(side.is_a ? gemm.a.rows : gemm.b.cols) - outer, side.extent), 0)};
    }

    void prefetch(const Side& side, const GemmWork& work) const {
        const Gemm& gemm = args_.gemm;
        // Only memory could tell where an entry of a pointer array lies, or whether alpha is 0.
        if (gemm.a.data.indirect || gemm.b.data.indirect || gemm.alpha.address != nullptr || !is_elected()) return;
        const Strip strip = strip_of(side, work);
        constexpr int slices = 2;
        ANYBLAS_NO_UNROLL
        for (int k = work.k_begin, end = k + min<int>(work.depth, slices * slice_k); k < end; k += slice_k)
            for_each_box(side, strip, k, [](u32, const TensorMap& map, BoxPlace at) { prefetch_box(map, at); });
    }

    void feed(const Side& side) const {
        const Gemm& gemm = args_.gemm;
        auto ring = this->ring();
        const auto feed_tile = [&](const GemmWork& work) {
            if (work.depth == 0) return;
            const Strip strip = strip_of(side, work);
            int unfetched_cols =
                side.is_a && work.share == 0 && !(gemm.beta.get<Compute>(work.entry) == Compute{}) ? shape_.width : 0;
            ANYBLAS_NO_UNROLL
            for (int k = work.k_begin, end = k + work.depth; k < end; k += tile_k, ring.advance()) {
                const u32 to = address_of(ring.stage()) + side.offset;
                ring.wait_until_empty();
                if (!strip.entry.is_reachable) copy_slowly(side, to, work.entry, strip.outer, k);
                if (is_elected())
                    strip.entry.is_reachable ? load(side, strip, k, to, ring.full()) : ring.full().arrive();
                // C comes into the cache over the last steps: any sooner, the operands would push it out again.
                if (constexpr int cols = 32; unfetched_cols > 0 && end - k <= 2 * unfetched_cols / cols * tile_k) {
                    prefetch_c<Output, TileM, wave_size>(gemm, work.entry, work.row,
                                                         work.col + shape_.width - unfetched_cols,
                                                         min(cols, unfetched_cols), lane_index());
                    unfetched_cols -= cols;
                }
            }
            if (args_.has_c_map) feed_c(side, work, ring);
        };
        for_each_work(feed_tile, [&](const GemmWork& first) { prefetch(side, first); });
        // No sooner, so that what the next kernel prefetches fills the gap between the two.
        release_later_kernels();
        // A block's barriers must outlive the other blocks' arrivals on them.
        ANYBLAS_NO_UNROLL
        for (int left = shape_.sharers() > 1 ? shape_.stages : 0; left > 0; --left, ring.advance())
            ring.wait_until_empty();
    }

    void feed_c(const Side& side, const GemmWork& work, Ring<WgmmaShape::most_stages>& ring) const {
        ANYBLAS_NO_UNROLL
        for (int step = 0, steps = c_steps_of(work); step < steps; ++step, ring.advance()) {
            ring.wait_until_empty();
            if (!is_elected()) continue;
            if (side.is_a) {
                ring.full().arrive();
            } else {
                const BoxPlace tile{static_cast<int>(work.row), static_cast<int>(work.col),
                                    MapEntry::of<Output>(args_.gemm.c.data, work.entry)};
                addend().load(args_.c, tile, size_inside(work), step, address_of(ring.stage()), ring.full());
            }
        }
    }

    // Calls use(offset in the operand's part of a slice, map, place) for each box that this block loads.
    template <class Use>
    void for_each_box(const Side& side, const Strip& strip, int k, Use use) const {
        const OperandMaps& maps = side.is_a ? args_.a : args_.b;
        const auto box = [&](int first, bool is_edge, int along, int line) {
            use((first + side.own_first) * line_bytes, is_edge ? maps.edge : maps.whole,
                BoxPlace{along, line + side.own_first, strip.entry});
        };
        if (side.k_major) {
            if (side.own_first < strip.inside) box(0, side.own_first + side.own_lines > strip.inside, k, strip.outer);
            return;
        }
        ANYBLAS_NO_UNROLL
        for (int first = 0; first < strip.inside; first += 64)
            box(first, first + 64 > side.extent, strip.outer + first, k);
    }

    void load(const Side& side, const Strip& strip, int k, u32 to, PhaseBarrier& landed) const {
        const int lines = side.k_major ? strip.inside : min((strip.inside + 63) & -64, side.extent);
        landed.arrive_expecting(Slices * line_bytes * lines);
        ANYBLAS_UNROLL
        for (int slice = 0; slice < Slices; ++slice, k += slice_k, to += slice_bytes()) {
            for_each_box(side, strip, k, [&](u32 offset, const TensorMap& map, BoxPlace at) {
                if (side.blocks != 0) return load_box(to + offset, map, at, landed, side.blocks);
                side.is_streamed ? stream_box(to + offset, map, at, landed) : load_box(to + offset, map, at, landed);
            });
        }
    }

    // For an entry of a pointer array that the copy engine cannot reach. The warp fills this block's whole part.
    void copy_slowly(const Side& side, u32 to, i64 entry, int outer, int k) const {
        const Matrix& matrix = side.is_a ? args_.gemm.a : args_.gemm.b;
        const int length = matrix.is_column_major() ? matrix.rows : matrix.cols;
        const int lines = matrix.is_column_major() ? matrix.cols : matrix.rows;
        const u32 thread = computed_here(lane_index()), byte = thread % 8 * 16;
        u8* stage = shared_.stages + (to - shared_address(shared_.stages));
        ANYBLAS_NO_UNROLL
        for (int slice = 0; slice < Slices; ++slice, k += slice_k, stage += slice_bytes()) {
            ANYBLAS_NO_UNROLL
            for (int i = thread / 8; i < WgmmaShape::room_for(side.extent, side.k_major); i += 4) {
                const int line = side.k_major ? outer + i : k + i % 64;
                const int start = (side.k_major ? k : outer + i / 64 * 64) + byte / sizeof(Input);
                Pack<u32, 4> words{};
                if (line < lines)
                    words = load_anywhere(matrix.data.entry<Input>(entry) + line * matrix.leading_dimension(), start,
                                          length);
                write_pack(reinterpret_cast<u32*>(stage + swizzled(i, byte)), words);
            }
        }
        order_with_copy_engine();
        warp_barrier();
    }

    const TensorGemmArgs& args_;
    const WgmmaShape& shape_;
    Shared& shared_;
    u32 first_empty_;  // in the block that this lane tells; 0 for none
};

}  // namespace anyblas::gpu
