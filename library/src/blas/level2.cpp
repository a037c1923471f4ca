#include "blas/level2.hpp"

#include <algorithm>
#include <bit>

#include "blas/head_start.hpp"
#include "blas/level1.hpp"
#include "select/operations/level2.hpp"
#include "select/operations/matvec_staged.hpp"

namespace anyblas {
namespace {

constexpr double cache_bytes = 50 << 20;  // an H100's

Problem problem_of(const Operation& operation, const StoredMatrix& a, i64 batch) {
    return {.operation = &operation,
            .types = Types::all(a.data.type),
            .traits = a.is_triangular() ? Problem::triangular : 0,
            .m = a.rows,
            .n = a.cols,
            .k = a.diagonals(),
            .batch = batch};
}

void note_contiguity(const Matvec& product, Problem& problem) {
    const auto& [alpha, a, x, beta, y, batch, layout, conjugate, has_pointer_arrays] = product;
    const auto is_run = [](const Vector& vector) { return vector.size == 1 || vector.increment == 1; };
    const auto is_small = [](i64 gap, Type type) { return gap >= 0 && gap <= largest_gap_bytes / size_of(type); };
    const i64 padding = a.cols > 1 ? a.pitch - a.rows : 0;
    if (alpha.stride != 0 || beta.stride != 0 || !is_small(padding, a.data.type) || !is_run(x) || !is_run(y)) return;
    problem.gaps.column = padding;

    Problem::Gaps gaps = problem.gaps;
    // Complex elements, too, must be aligned to their size.
    const auto follow_closely = [&](const Batch& data, i64 span, i64 own_padding, u8& gap) {
        const i64 between = product.batch == 1 ? 0 : data.stride - span;
        gap = between;
        return !data.indirect && is_small(between - std::clamp<i64>(between, 0, own_padding), data.type) &&
               (reinterpret_cast<u64>(data.base) & (size_of(data.type) - 1)) == 0;
    };
    const bool is_whole = follow_closely(a.data, matrix_span(problem), padding, gaps.a) &&
                          follow_closely(x.data, x.size, 0, gaps.x) && follow_closely(y.data, y.size, 0, gaps.y);
    problem.traits |= is_whole ? matvec_contiguous : matvec_contiguous_entries;
    if (is_whole) problem.gaps = gaps;
}

Problem problem_of(const Matvec& product) {
    const StoredMatrix& a = product.a;
    Problem problem = problem_of(matvec_operation(), a, product.batch);
    const int bytes = size_of(a.data.type);
    problem.types.output = product.y.data.type;
    if (bytes == 2) problem.types.compute = Type::f32;
    problem.layout = static_cast<int>(product.layout);
    if (a.growth != 0 || a.pitch % patch_rows(bytes) != 0) problem.traits |= Problem::a_unaligned;
    if (!is_general(problem)) return problem;
    if (!product.beta.is_known(0)) problem.traits |= Problem::reads_c;
    note_contiguity(product, problem);
    return problem;
}

TeamShape team_of(const Plan& plan) { return {plan.down_bits, plan.across_bits}; }

MatvecArgs arguments_for(const Matvec& product, const Plan& plan) {
    return {product, team_of(plan), plan.tile, ceil_div(product.y.size, max(plan.tile, 1)), plan.split};
}

ShortMatvecArgs short_arguments_for(const Matvec& product, const Plan& plan) {
    return {product, Divisor(ceil_div(product.y.size, plan.tile)), static_cast<u32>(plan.tile),
            static_cast<u32>(plan.down_bits)};
}

// Tiles that run abreast fetch x once. But memory is faster when a transpose's columns, if many, are swept in order.
bool takes_tiles_abreast(const Matvec& product, u32 tiles) {
    constexpr u32 few_tiles = 16;
    const bool x_stays_cached = product.x.size * size_of(product.x.data.type) < cache_bytes / 3;
    return product.batch == 1 && (product.layout == MatvecLayout::plain || tiles <= few_tiles || !x_stays_cached);
}

DenseMatvecArgs dense_arguments_for(const Matvec& product, const Plan& plan) {
    const u32 team_size = plan.slots * plan.parts, teams = plan.split > 1 ? 1 : level2_threads / team_size;
    const u32 tiles = ceil_div(product.y.size, plan.tile), adders = min(level2_threads / (teams * plan.tile), 32U);
    return {.product = product,
            .by_team_size = Divisor(team_size),
            .by_slots = Divisor(plan.slots),
            .by_split = Divisor(plan.split),
            .by_tiles = Divisor(tiles),
            .by_abreast = Divisor(plan.split > 1 && takes_tiles_abreast(product, tiles) ? tiles : 1),
            .parts = static_cast<u32>(plan.parts),
            .items = static_cast<u32>(product.batch * tiles * plan.split),
            .teams = teams,
            .adder_bits = static_cast<int>(std::bit_width(adders | 1) - 1)};
}

StagedMatvecArgs staged_arguments_for(const Matvec& product, const Problem& problem, const Plan& plan) {
    const StagedSlot slot = staged_slot(problem, plan.tile);
    return {.product = product,
            .by_results = Divisor(product.y.size),
            .results = static_cast<u32>(product.batch * product.y.size),
            .tile = static_cast<u32>(plan.tile),
            .part_bits = static_cast<u32>(plan.down_bits),
            .walk = staged_walk(problem),
            .slot = slot,
            .by_slot = Divisor(slot.packs),
            .by_pieces = Divisor(ceil_div(product.y.size, plan.tile)),
            .entries = static_cast<u32>(ceil_div(plan.tile, product.y.size))};
}

DirectMatvecArgs direct_arguments_for(const Matvec& product, const Problem& problem, const Plan& plan) {
    const StagedWalk walk = staged_walk(problem);
    return {.product = product,
            .by_results = Divisor(product.y.size),
            .results = static_cast<u32>(product.batch * product.y.size),
            .round = static_cast<u32>(plan.blocks * plan.tile),
            .part_bits = static_cast<u32>(plan.down_bits),
            .by_result = walk.by_result,
            .by_term = walk.by_term};
}

// A solver that repeats its product finds a smaller matrix in the cache, unless it was streamed. And a large y crowds
// streamed lines out too early: on an H100 that costs 3%, and up to 40% where y has gaps.
bool streams_matrix(const Matvec& product) {
    constexpr int least_terms = 24;  // for each element of y
    const StoredMatrix& a = product.a;
    const double entries = a.data.indirect || a.data.stride != 0 ? product.batch : 1;
    const double height = min<double>(a.diagonals(), a.is_triangular() ? 0.5 * a.rows : a.rows);
    const double elements = entries * height * a.cols, results = 1.0 * product.batch * product.y.size;
    return elements * size_of(a.data.type) > cache_bytes && elements >= least_terms * results &&
           results * size_of(product.y.data.type) < cache_bytes / 3;
}

void launch_matvec(Context& context, const Choice& choice, const Matvec& product, const Problem& problem,
                   void* partials = nullptr, u32* counters = nullptr) {
    const auto launch = [&](auto args) {
        args.product.a.is_streamed = streams_matrix(product);
        args.product.has_pointer_arrays = product.a.data.indirect && product.a.data.base && product.x.data.base;
        if constexpr (requires { args.partials; }) {
            args.partials = partials;
            args.counters = counters;
        }
        args.head_start = head_start(product);
        context.launch(choice, args);
    };
    const Plan& plan = choice.plan;
    if (plan.is_short) return launch(short_arguments_for(product, plan));
    if (plan.is_staged) return launch(staged_arguments_for(product, problem, plan));
    if (plan.is_direct) return launch(direct_arguments_for(product, problem, plan));
    plan.slots > 0 ? launch(dense_arguments_for(product, plan)) : launch(arguments_for(product, plan));
}

}  // namespace

void matvec(Context& context, const Matvec& product) {
    const Problem problem = problem_of(product);
    const Choice choice = context.choose(problem);
    if (choice.plan.scratch_bytes == 0) return launch_matvec(context, choice, product, problem);

    const Scratch::Lease partials = context.lease(choice.plan.scratch_bytes);
    if (context.is_dry()) return;
    u32* counters = context.counters();
    if (partials && counters) return launch_matvec(context, choice, product, problem, partials.data(), counters);
    launch_matvec(context, context.choose_without_scratch(problem), product, problem);
}

void rank_update(Context& context, const RankUpdate& update) {
    const StoredMatrix& a = update.a;
    const Choice choice = context.choose(problem_of(rank_update_operation(), a, update.batch));
    const TeamShape team = team_of(choice.plan);
    context.launch(choice,
                   RankUpdateArgs{update, team, ceil_div(a.rows, team.down() * patch_rows(size_of(a.data.type))),
                                  ceil_div(a.cols, team.across() * rank_update_patch_cols)});
}

// In place, the tiles of an entry must be taken one after another. From a copy of x they can all run at once.
void multiply_in_place(Context& context, const TriangularSystem& system) {
    const Vector& x = system.x;
    Matvec product{.alpha = Scalar::of(1),
                   .a = system.a,
                   .x = x,
                   .beta = Scalar::of(0),
                   .y = x,
                   .batch = system.batch,
                   .layout = system.transposed ? MatvecLayout::transposed : MatvecLayout::plain,
                   .conjugate = system.conjugate};
    const Problem apart = problem_of(product);
    Problem together = apart;
    together.traits |= matvec_in_place;
    const Choice in_order = context.choose(together);

    MatvecArgs args = arguments_for(product, in_order.plan);
    const i64 bytes = x.size * system.batch * size_of(x.data.type);
    constexpr double copy_microseconds = 4;  // a launch
    if (!context.is_host() && args.tiles > 1 && bytes <= context.scratch().available() &&
        context.choose(apart).plan.microseconds + copy_microseconds < in_order.plan.microseconds) {
        if (const Scratch::Lease lease = context.lease(bytes)) {
            product.x = {{lease.data(), x.size, 0, x.data.type}, x.size};
            copy(context, x, product.x, system.batch);
            return matvec(context, product);
        }
    }
    // An element is overwritten only once no later one needs it: the opposite of a solve's order.
    args.order = system.is_backward() ? 1 : -1;
    context.launch(in_order, args);
}

void solve(Context& context, const TriangularSystem& system) {
    const Choice choice = context.choose(problem_of(solve_operation(), system.a, system.batch));
    const bool cooperates = choice.plan.split > 1 && !context.is_dry();
    SolveArgs args{system, team_of(choice.plan), cooperates ? context.counters() : nullptr};
    const i64 first_mailbox = round_up(1 + system.batch, SolveArgs::mailbox_words);
    if (args.counters && first_mailbox + system.batch * SolveArgs::mailbox_words <= counter_count)
        args.mailboxes = args.counters + first_mailbox;
    context.launch(choice, args);
}

}  // namespace anyblas
