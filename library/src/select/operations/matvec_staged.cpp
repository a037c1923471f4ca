#include "select/operations/matvec_staged.hpp"

#include <numeric>

#include "select/operations/matvec_general_costs.hpp"

namespace anyblas {
namespace {

class StagedModel : GeneralMatvecModel {
public:
    StagedModel(const Problem& problem, const Solution& solution, const Machine& machine)
        : GeneralMatvecModel(problem, solution, machine, general_matvec_costs.staged),
          by_entry_(solution.parameter("by_entry") != 0),
          threads_(solution.parameter("threads")),
          shared_bytes_(solution.parameter("shared_kib") * 1024),
          bytes_(size_of(problem.types.input)),
          terms_(staged_walk(problem).in_packs ? patch_rows(bytes_) : 1) {}

    void offer_all(Plans& plans) const {
        const i64 largest = largest_tile(), all = results * problem.batch;
        if (largest <= 0) return;
        const bool in_pieces = by_entry_ && largest < results;
        const i64 grain = in_pieces || (transposed && !by_entry_) ? 1 : results;
        const i64 even = round_up(ceil_div(all, machine.compute_units * occupancy), grain);
        for (int bits = 0; bits <= bits_to_cover(length, std::max(terms_, 2), most_part_bits); ++bits) {
            const i64 round = threads_ >> bits;
            const i64 tile = std::min({largest, all, std::max(even, round / grain * grain)});
            if (in_pieces) {
                offer(bits, even_piece(tile), plans);
                continue;
            }
            offer(bits, tile, plans);
            if (const i64 whole = tile / round * round / grain * grain; whole > 0 && whole < tile)
                offer(bits, whole, plans);
        }
    }

private:
    // The most results whose operands fit in shared memory.
    i64 largest_tile() const {
        constexpr int skew_bytes = 3 * 32;  // a run starts in a fresh pack, and anywhere in it
        const bool reads_y = problem.has(Problem::reads_c);
        const auto [padding, after_a, after_x, after_y] = problem.gaps;
        const i64 room = (shared_bytes_ - skew_bytes) / bytes_;
        const i64 entries = room / (matrix_span(problem) + after_a + length + after_x + reads_y * (results + after_y));
        const i64 column = column_pitch(problem) + reads_y;
        if (by_entry_) {
            const i64 slots =
                entries == 0 ? 0 : shared_bytes_ / (staged_slot(problem, results).packs * 16 + StagedSlot::run_bytes);
            if (slots > 0 || !transposed) return slots * results;
            return std::min((room - StagedSlot::run_bytes / bytes_ - length) / column, results);
        }
        if (!transposed) return entries * results;
        if (problem.batch == 1) return std::max(entries * results, (room - length) / column);
        // A tile that starts anywhere may cross into one more entry than its results would fill.
        const i64 crossing = std::max(after_a - padding, 0) + length + after_x + reads_y * after_y;
        return std::max(entries * results, (room - length - crossing) * results / (results * column + crossing));
    }

    // The results in each of an entry's pieces: whole sectors of y where there is room.
    i64 even_piece(i64 most) const {
        return std::min(round_up(ceil_div(results, ceil_div(results, most)), cache_sector_bytes / bytes_), most);
    }

    void offer(int part_bits, i64 tile, Plans& plans) const {
        const bool is_piece = by_entry_ && tile < results;
        Plan plan{
            .blocks = is_piece ? ceil_div(results, tile) * problem.batch : ceil_div(results * problem.batch, tile),
            .down_bits = part_bits,
            .tile = static_cast<int>(tile),
            .is_staged = true};
        if (plan.blocks > max_blocks) return;
        plan.microseconds = microseconds(plan, demand_of(part_bits, tile));
        plans.add(plan);
    }

    MatvecDemand demand_of(int part_bits, i64 tile) const {
        const int parts = 1 << part_bits,
                  skew = by_entry_ || tile * bytes_ % cache_sector_bytes == 0 ? 0 : patch_rows(bytes_);
        const double lanes = round_up((tile + skew) * parts, 32), rounds = std::ceil(lanes / threads_);
        const double reads = ceil_div(length, terms_ * parts);
        const int width = patch_rows(bytes_);
        const bool is_loose = by_entry_ && has_many_ends(tile / results, width, threads_);
        const double per_pack = overhead.load + is_loose * general_matvec_costs.loose_element * width;
        const double staging = overhead.item + per_pack * shared_bytes_ / 16 / threads_;
        const double per_round =
            overhead.result + sum_instructions * part_bits + reads * (overhead.step + term_instructions * terms_);
        return {.steps = rounds,
                .instructions = threads_ * staging + lanes * per_round,
                .cache_lines = lanes * reads * (bank_conflicts(parts) + 1) * terms_ * bytes_ / 128,
                .chain = staging + rounds * per_round};
    }

    // The lanes that read A together take short runs. The power of two in the distance between those decides how many
    // fall on the same banks.
    double bank_conflicts(i64 parts) const {
        const i64 banks = 128 / (terms_ * bytes_), sums = std::max<i64>(banks / parts, 1);
        const auto conflicts = [&](i64 run, i64 distance) {
            return std::max(1.0, 1.0 * std::gcd(distance, banks) / run);
        };
        const i64 pitch = column_pitch(problem);
        if (transposed) return conflicts(parts, pitch / terms_);
        return results < sums ? conflicts(results * parts, matrix_span(problem) + problem.gaps.a)
                              : conflicts(sums, pitch);
    }

    bool by_entry_;
    int threads_, shared_bytes_;
    int bytes_;
    int terms_;  // that a lane reads at a time
};

void plan_staged(const Problem& problem, const Solution& solution, const Machine& machine, Plans& plans) {
    if (!problem.has(solution.parameter("by_entry") != 0 ? matvec_contiguous_entries : matvec_contiguous)) return;
    if (counts_results_in_31_bits(problem)) StagedModel(problem, solution, machine).offer_all(plans);
}

}  // namespace

StagedWalk staged_walk(const Problem& problem) {
    const u32 pitch = column_pitch(problem), width = patch_rows(size_of(problem.types.input));
    if (problem.layout == static_cast<int>(MatvecLayout::plain)) return {.by_result = 1, .by_term = pitch};
    const bool shares_runs = problem.batch > 1 && problem.has(matvec_contiguous);
    const i64 strides = shares_runs ? (matrix_span(problem) + problem.gaps.a) | (problem.m + problem.gaps.x) : 0;
    return {.by_result = pitch, .by_term = 1, .in_packs = problem.m >= width && (pitch | strides) % width == 0};
}

StagedSlot staged_slot(const Problem& problem, i64 tile) {
    const bool is_plain = problem.layout == static_cast<int>(MatvecLayout::plain);
    const i64 columns = is_plain ? problem.n : std::min(problem.n, tile);
    return StagedSlot((columns - 1) * column_pitch(problem) + problem.m, is_plain ? columns : problem.m,
                      is_plain ? problem.m : columns, size_of(problem.types.input), problem.has(Problem::reads_c));
}

KernelTemplate staged_matvec_kernel() {
    return {.name = "matvec_staged",
            .header = "generic/matvec_staged.hpp",
            .template_name = "StagedMatvecKernel",
            .types = "sss ddd ccc zzz",
            .parameters = {{"shared_kib", 1, 64}, {"threads", 64, 1024}, {"by_entry", 0, 1, 0}},
            .plan = plan_staged};
}

}  // namespace anyblas
