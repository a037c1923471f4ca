#include "blas/gemm.hpp"

#include <algorithm>

#include "blas/gemm_tensor.hpp"
#include "select/operations/gemm.hpp"
#include "select/ranking.hpp"
#include "select/selector.hpp"

namespace anyblas {
namespace {

// Kernels want a column-major D, and no operands where the product drops out.
Gemm normalised(Gemm product) {
    if (!product.d.is_column_major() || (!product.c.is_column_major() && product.d.col_stride == 1)) {
        product = {product.alpha, product.b.transposed(),   product.a.transposed(),
                   product.beta,  product.c.transposed(),   product.d.transposed(),
                   product.batch, transposed(product.fill), product.real_diagonal};
    }
    if (product.k() == 0 || product.alpha.is_known(0)) {
        product.alpha = Scalar::of(0);
        product.a.cols = product.b.rows = 0;
    }
    return product;
}

bool is_aligned(const Matrix& matrix, i64 batch) {
    const Batch& data = matrix.data;
    const u64 size = size_of(data.type);
    const u64 bits = (reinterpret_cast<u64>(data.base) + data.offset * size) | matrix.leading_dimension() * size |
                     (batch > 1 ? data.stride * size : 0);
    return data.base != nullptr && !data.indirect && (batch == 1 || data.stride >= 0) && bits % 16 == 0;
}

Problem problem_of(const Gemm& product, Type compute) {
    const auto unless = [](bool condition, u32 trait) { return condition ? 0 : trait; };
    return {.operation = &gemm_operation(),
            .types = {product.a.data.type, product.d.data.type, compute},
            .layout = static_cast<int>(gemm_layout(!product.a.is_column_major(), !product.b.is_column_major())),
            .traits = unless(is_aligned(product.a, product.batch), Problem::a_unaligned) |
                      unless(is_aligned(product.b, product.batch), Problem::b_unaligned) |
                      unless(is_aligned(product.d, product.batch), Problem::d_unaligned) |
                      unless(product.beta.is_known(0), Problem::reads_c) |
                      unless(product.fill == Fill::full, Problem::triangular),
            .m = product.m(),
            .n = product.n(),
            .k = product.k(),
            .batch = product.batch};
}

GemmSchedule schedule_of(const Gemm& product, const Choice& choice) {
    const Plan& plan = choice.plan;
    const i64 tiles_m = ceil_div(product.m(), plan.tile_m), tiles_n = ceil_div(product.n(), plan.tile_n);
    return {.tiles_m = static_cast<u32>(tiles_m),
            .tiles_n = static_cast<u32>(tiles_n),
            .split = static_cast<u32>(plan.split),
            .whole_tiles = plan.whole_tiles,
            .items = plan.whole_tiles + (tiles_m * tiles_n * product.batch - plan.whole_tiles) * plan.split,
            .k_per_share = ceil_div(ceil_div(product.k(), plan.tile_k), plan.split) * plan.tile_k};
}

// Halves the batch, else the longer side of D.
void run_in_halves(Context& context, const Gemm& product, Type compute) {
    Gemm first = product, second = product;
    const auto cut = [&](i64 extent) { return round_up(extent / 2, 256); };
    if (product.batch > 1) {
        first.batch = product.batch / 2;
        second.batch -= first.batch;
        for (Matrix* matrix : {&second.a, &second.b, &second.c, &second.d})
            matrix->data = matrix->data.from_entry(first.batch);
        for (Scalar* scalar : {&second.alpha, &second.beta}) *scalar = scalar->from_entry(first.batch);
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
    gemm(context, second, compute);
}

// False if the plan's scratch could not be allocated, or filled.
bool run(Context& context, const Gemm& product, const Problem& problem, const Choice& choice) {
    if (choice.plan.in_halves) {
        run_in_halves(context, product, problem.types.compute);
        return true;
    }
    GemmArgs args{product, schedule_of(product, choice)};
    Scratch::Lease scratch;
    if (choice.plan.scratch_bytes > 0) {
        scratch = context.lease(choice.plan.scratch_bytes);
        args.schedule.partials = scratch.data();
        args.schedule.counters = context.counters();
        if (!scratch || args.schedule.counters == nullptr) return false;
    }
    if (choice.plan.solution->kernel->uses_tensor_maps) return launch_tensor_gemm(context, choice, problem, args);
    // Kernels do not loop over what a grid cannot hold: the values hoisted out of such a loop cost AMD 25 registers.
    Choice slice = choice;
    do {
        slice.launch.blocks = std::clamp<i64>(choice.plan.blocks - args.schedule.first_item, 1, max_blocks);
        context.launch(slice, args);
        args.schedule.first_item += max_blocks;
    } while (args.schedule.first_item < choice.plan.blocks);
    return true;
}

}  // namespace

void gemm(Context& context, const Gemm& product, Type compute, int solution_index) {
    if (product.m() == 0 || product.n() == 0 || product.batch == 0) return;
    const Gemm normal = normalised(product);
    const Problem problem = problem_of(normal, compute);
    // A forced kernel need not be able to run an empty sum.
    const Choice choice = context.choose_by_index(problem, normal.k() > 0 ? max(solution_index, 0) : 0);
    if (!run(context, normal, problem, choice)) run(context, normal, problem, context.choose_without_scratch(problem));
}

std::vector<int> gemm_solutions(Context& context, const Gemm& product, Type compute) {
    std::vector<int> indices;
    for (const Candidate& candidate : context.candidates(problem_of(normalised(product), compute))) {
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
