#include "blas/gemm.hpp"

#include <algorithm>

#include "args/gemm_resident.hpp"
#include "args/gemm_small.hpp"
#include "blas/gemm_as_matvec.hpp"
#include "blas/gemm_tensor.hpp"
#include "blas/head_start.hpp"
#include "blas/level2.hpp"
#include "select/operations/gemm.hpp"
#include "select/ranking.hpp"
#include "select/selector.hpp"

namespace anyblas {
namespace {

bool has_row_major_output(const Gemm& product) {
    return !product.d.is_column_major() || (!product.c.is_column_major() && product.d.col_stride == 1);
}

bool drops_out(const Gemm& product) { return product.k() == 0 || product.alpha.is_known(0); }

// Kernels want a column-major D, and no operands where the product drops out.
Gemm normalised(Gemm product) {
    if (has_row_major_output(product)) {
        const Gemm given = product;
        product.a = given.b.transposed();
        product.b = given.a.transposed();
        product.c = given.c.transposed();
        product.d = given.d.transposed();
        product.fill = transposed(given.fill);
        product.a_fill = transposed(given.b_fill);
        product.b_fill = transposed(given.a_fill);
    }
    if (drops_out(product)) {
        product.alpha = Scalar::of(0);
        product.a.cols = product.b.rows = 0;
        product.a_fill = product.b_fill = Fill::full;
    }
    return product;
}

// Has a bit set wherever the address of some line has one.
u64 address_bits(const Matrix& matrix, i64 batch) {
    const Batch& data = matrix.data;
    const u64 size = size_of(data.type);
    const u64 start = data.indirect ? 0 : reinterpret_cast<u64>(data.base),
              step = batch > 1 && !data.indirect ? data.stride : 0;
    const u64 pitch = (matrix.is_column_major() ? matrix.cols : matrix.rows) > 1 ? matrix.leading_dimension() : 0;
    const u64 bits = (start + data.offset * size) | pitch * size | step * size;
    return data.base != nullptr && static_cast<i64>(step) >= 0 ? bits : ~u64{0};
}

bool has_whole_words(const Gemm& product) {
    const int size = size_of(product.a.data.type);
    if (size >= 4) return false;
    const u64 starts = address_bits(product.a, product.batch) | address_bits(product.b, product.batch);
    const auto line_bytes = [&](const Matrix& matrix) {
        return (matrix.is_column_major() ? matrix.rows : matrix.cols) * size;
    };
    const u64 pitches = (product.a.leading_dimension() | product.b.leading_dimension()) * size;
    return starts % 16 != 0 && (starts | pitches | line_bytes(product.a) | line_bytes(product.b)) % 4 == 0;
}

Problem problem_of(const Context& context, const Gemm& product, Type compute) {
    const auto unless = [](bool condition, u32 trait) { return condition ? 0 : trait; };
    const auto alignment_of = [&](const Matrix& operand, u32 unaligned, u32 straddles) {
        const u64 bits = address_bits(operand, product.batch);
        return bits % 16 == 0 ? unless(!context.minds_cache_lines() || bits % 128 == 0, straddles) : unaligned;
    };
    return {.operation = &gemm_operation(),
            .types = {product.a.data.type, product.d.data.type, compute},
            .layout = static_cast<int>(gemm_layout(!product.a.is_column_major(), !product.b.is_column_major())),
            .traits = alignment_of(product.a, Problem::a_unaligned, Problem::a_straddles) |
                      alignment_of(product.b, Problem::b_unaligned, Problem::b_straddles) |
                      unless(!context.minds_cache_lines() || !has_whole_words(product), Problem::whole_words) |
                      unless(!product.a.data.indirect && !product.b.data.indirect, Problem::pointer_array) |
                      unless(product.a_fill == Fill::full, Problem::a_tapers) |
                      unless(product.b_fill == Fill::full, Problem::b_tapers) |
                      unless(!product.adds_mirror, Problem::adds_mirror) |
                      unless(!product.may_split, Problem::may_split) |
                      unless(!product.may_use_tf32, Problem::may_use_tf32) |
                      unless(is_aligned(product.d, product.batch), Problem::d_unaligned) |
                      unless(product.beta.is_known(0), Problem::reads_c) |
                      unless(product.fill == Fill::full, Problem::triangular),
            .m = product.m(),
            .n = product.n(),
            .k = product.k(),
            .batch = product.batch};
}

// Kernels do not loop over what a grid cannot hold: the values hoisted out of such a loop cost AMD 25 registers.
template <class Args>
void launch_in_slices(Context& context, const Choice& choice, Args& args, u32& first_block) {
    args.head_start = head_start(args.gemm);
    Choice slice = choice;
    do {
        slice.launch.blocks = std::clamp<i64>(choice.plan.blocks - first_block, 1, max_blocks);
        context.launch(slice, args);
        args.head_start = {};
        first_block += max_blocks;
    } while (first_block < choice.plan.blocks);
}

// `operand` is outer by k.
SmallGemmArgs::Walk walk_of(const Matrix& operand, i64 batch) {
    const bool k_major = !operand.is_column_major();
    const i64 length = k_major ? operand.cols : operand.rows, lines = k_major ? operand.rows : operand.cols;
    const int wide = SmallGemmArgs::wide_load(size_of(operand.data.type));
    const bool is_wide = length % wide == 0 && is_aligned(operand, batch, wide * size_of(operand.data.type));
    const i64 loads = max<i64>(is_wide ? length / wide : length, 1);
    return {Divisor(loads), Divisor(loads * max<i64>(lines, 1)), operand.leading_dimension(), k_major, is_wide};
}

void run_small(Context& context, const Gemm& product, const Choice& choice) {
    const Plan& plan = choice.plan;
    const SmallGemmLayout layout(product.m(), product.n(), product.k(), plan.tile_m, plan.tile_n,
                                 size_of(plan.solution->spec.types.compute));
    SmallGemmArgs args{product,
                       layout,
                       walk_of(product.a, product.batch),
                       walk_of(product.b.transposed(), product.batch),
                       Divisor(layout.patches_m * layout.patches_n),
                       Divisor(layout.patches_m),
                       plan.entries_per_block};
    launch_in_slices(context, choice, args, args.first_block);
}

void run_resident(Context& context, const Gemm& product, const Problem& problem, const Choice& choice) {
    constexpr int warp_size = 32;
    const int cols = choice.plan.tile_n, threads = static_cast<int>(choice.launch.threads);
    const ResidentLayout layout(product.m(), cols, product.k(), static_cast<GemmLayout>(problem.layout),
                                size_of(problem.types.input), threads / warp_size);
    const auto lanes = [&](const ResidentLayout::Panel& panel) { return Divisor(std::clamp(panel.packs, 1, threads)); };
    ResidentGemmArgs args{product,         layout,         cols, Divisor(ceil_div(product.n(), cols)),
                          lanes(layout.a), lanes(layout.b)};
    launch_in_slices(context, choice, args, args.first_block);
}

// Halves the batch, else the longer side of D. Operands that are cut into pieces are better halved along k, as then
// neither is cut twice.
void run_in_halves(Context& context, Gemm product, Type compute, bool has_pieces) {
    constexpr i64 least_halved_k = 2048;
    product.a_fill = product.b_fill = Fill::full;
    Gemm first = product, second = product;
    const auto cut = [&](i64 extent) { return round_up(ceil_div(extent, 2), 256); };
    if (product.batch > 1) {
        first.batch = ceil_div(product.batch, 2);
        second.batch -= first.batch;
        for (Matrix* matrix : {&second.a, &second.b, &second.c, &second.d})
            matrix->data = matrix->data.from_entry(first.batch);
        for (Scalar* scalar : {&second.alpha, &second.beta}) *scalar = scalar->from_entry(first.batch);
    } else if (has_pieces && product.k() >= least_halved_k) {
        const i64 depth = cut(product.k());
        first.a.cols = first.b.rows = depth;
        second.a = product.a.block(0, depth, product.m(), product.k() - depth);
        second.b = product.b.block(depth, 0, product.k() - depth, product.n());
        second.beta = Scalar::of(1);
        second.c = product.d;
    } else if (product.m() >= product.n()) {
        const i64 rows = cut(product.m());
        for (Matrix* matrix : {&first.a, &first.c, &first.d}) matrix->rows = rows;
        for (Matrix* matrix : {&second.a, &second.c, &second.d})
            *matrix = matrix->block(rows, 0, product.m() - rows, matrix->cols);
    } else {
        const i64 cols = cut(product.n());
        for (Matrix* matrix : {&first.b, &first.c, &first.d}) matrix->cols = cols;
        for (Matrix* matrix : {&second.b, &second.c, &second.d})
            *matrix = matrix->block(0, cols, matrix->rows, product.n() - cols);
    }
    gemm(context, first, compute);
    if (!context.is_dry()) gemm(context, second, compute);  // it is no larger, so it would tell nothing new
}

// False if the plan's scratch could not be allocated, or filled.
bool run(Context& context, const Gemm& product, const Problem& problem, const Choice& choice) {
    if (choice.plan.in_halves) {
        run_in_halves(context, product, problem.types.compute, choice.plan.pieces > 0);
        return true;
    }
    if (choice.plan.entries_per_block > 0) {
        run_small(context, product, choice);
        return true;
    }
    if (choice.plan.is_resident) {
        run_resident(context, product, problem, choice);
        return true;
    }
    GemmArgs args{product, choice.plan.schedule};
    args.schedule.is_reversed = product.a_fill == Fill::lower || product.b_fill == Fill::upper;
    args.schedule.keeps_d = product.beta.is_known(1) && !product.real_diagonal && is_in_place(product);
    Scratch::Lease scratch;
    if (choice.plan.scratch_bytes > 0) {
        scratch = context.lease(choice.plan.scratch_bytes);
        args.schedule.partials = scratch.data();
        args.schedule.counters = context.counters();
        if (!scratch || args.schedule.counters == nullptr) return false;
    }
    if (choice.plan.solution->kernel->uses_tensor_maps) return launch_tensor_gemm(context, choice, problem, args);
    launch_in_slices(context, choice, args, args.schedule.first_item);
    return true;
}

void run_or_fall_back(Context& context, const Gemm& normal, const Problem& problem, const Choice& choice) {
    if (!run(context, normal, problem, choice)) run(context, normal, problem, context.choose_without_scratch(problem));
}

void run_staged(Context& context, const GemmCall& call) {
    const Problem problem = problem_of(context, call.product, call.compute);
    run_or_fall_back(context, call.product, problem, context.choose_by_index(problem, call.solution_index));
}

void run_normal(Context& context, const Gemm& normal, Type compute, int solution_index) {
    if ((normal.m() == 1 || normal.n() == 1) && solution_index <= 0 && !context.is_host()) {
        if (const auto product = as_matvec(normal, compute)) return matvec(context, *product);
    }
    const Problem problem = problem_of(context, normal, compute);
    // A forced kernel need not be able to run an empty sum.
    const int index = normal.k() > 0 ? max(solution_index, 0) : 0;
    const Choice choice = context.choose_by_index(problem, index);
    if (choice.plan.repack_a || choice.plan.repack_b)
        return context.run_or_repeat(run_staged, {normal, compute, index});
    run_or_fall_back(context, normal, problem, choice);
}

}  // namespace

bool is_aligned(const Matrix& matrix, i64 batch, u64 bytes) { return (address_bits(matrix, batch) & (bytes - 1)) == 0; }

void gemm(Context& context, const Gemm& product, Type compute, int solution_index) {
    if (product.m() == 0 || product.n() == 0 || product.batch == 0) return;
    // Most products are normal already, and a copy is a tenth of a small call's cost.
    if (!has_row_major_output(product) && !drops_out(product))
        return run_normal(context, product, compute, solution_index);
    run_normal(context, normalised(product), compute, solution_index);
}

bool gemm_with_mirror(Context& context, const Gemm& product) {
    const Type type = product.d.data.type;
    Gemm normal = normalised(product);
    normal.adds_mirror = true;
    const auto is_mapped = [&](const Matrix& operand) {
        return !operand.data.indirect && is_aligned(operand, product.batch);
    };
    const auto can_run = [](const Solution* solution) { return solution->kernel->adds_mirrors; };
    if (normal.k() == 0 || normal.a.is_column_major() == normal.b.is_column_major() || !is_mapped(normal.a) ||
        !is_mapped(normal.b) ||
        std::ranges::none_of(context.selector().ranking().solutions_for(&gemm_operation(), type), can_run))
        return false;
    try {
        run_normal(context, normal, type, 0);
        return true;
    } catch (const Error& error) {
        if (error.failure() != Failure::code_refused) throw;
        return false;
    }
}

std::vector<int> gemm_solutions(Context& context, const Gemm& product, Type compute) {
    std::vector<int> indices;
    for (const Candidate& candidate : context.candidates(problem_of(context, normalised(product), compute))) {
        indices.push_back(candidate.index);
    }
    return indices;
}

std::vector<int> gemm_solutions(Context& context, Types types) {
    std::vector<int> indices;
    const std::span<const Solution> solutions = context.selector().solutions();
    for (size_t position = 0; position < solutions.size(); ++position) {
        if (solutions[position].operation == &gemm_operation() && serves(solutions[position].spec.types, types)) {
            indices.push_back(candidate_index(position, 1));
        }
    }
    return indices;
}

}  // namespace anyblas
