#include "blas/gemm_tensor.hpp"

#include "select/operations/gemm_hopper.hpp"

namespace anyblas {
namespace {

constexpr int box_line_bytes = 128;

// Moves `operand` to `memory`, and returns the copy that will put it there.
RepackArgs::Operand relocate(Matrix& operand, bool column_major, i64 batch, char*& memory) {
    const Type type = operand.data.type;
    if (!operand.data.indirect && operand.data.stride == 0) batch = 1;
    const i64 length = column_major ? operand.rows : operand.cols, lines = column_major ? operand.cols : operand.rows;
    const i64 pitch = repacked_pitch(length, type);
    const Matrix from = operand;
    operand = {{.base = memory, .stride = batch > 1 ? pitch * lines : 0, .type = type},
               from.rows,
               from.cols,
               column_major ? 1 : pitch,
               column_major ? pitch : 1};
    memory += repacked_bytes(length, lines, batch, type);
    if (from.is_column_major()) return {from, operand, batch};
    return {from.transposed(), operand.transposed(), batch};
}

// A box is one line of 128 bytes by `box_lines`.
TensorMap describe(const Context& context, const Matrix& matrix, i64 batch, int box_lines) {
    const Matrix lines = matrix.is_column_major() ? matrix : matrix.transposed();
    const Batch& data = lines.data;
    const int size = size_of(data.type), unit = min(size, 4);
    const bool is_batched = batch > 1 && data.stride != 0;
    // A stride that is never stepped over must still be valid.
    const auto stride_bytes = [&](i64 stride, bool is_used) { return static_cast<u64>(is_used ? stride * size : 16); };
    return context.device().encode_tensor_map(
        {.address = static_cast<char*>(data.base) + data.offset * size,
         .element_bytes = unit,
         .extents = {static_cast<u64>(lines.rows * size / unit), static_cast<u64>(lines.cols),
                     static_cast<u64>(is_batched ? batch : 1)},
         .stride_bytes = {stride_bytes(lines.col_stride, lines.cols > 1), stride_bytes(data.stride, is_batched)},
         .box = {static_cast<u32>(box_line_bytes / unit), static_cast<u32>(box_lines)}});
}

}  // namespace

bool launch_tensor_gemm(Context& context, const Choice& choice, const Problem& problem, const GemmArgs& given) {
    const Plan& plan = choice.plan;
    const Type input = problem.types.input;
    const bool is_wgmma = size_of(input) <= 2;
    TensorGemmArgs args{.gemm = given.gemm,
                        .schedule = given.schedule,
                        .has_a_map = plan.repack_a || !problem.has(Problem::a_unaligned),
                        .has_b_map = plan.repack_b || !problem.has(Problem::b_unaligned),
                        .has_d_map = is_wgmma && !problem.has(Problem::d_unaligned)};
    Gemm& gemm = args.gemm;

    if (plan.repack_a || plan.repack_b) {
        const GemmLayout layout = wgmma_layout(static_cast<GemmLayout>(problem.layout), input);
        auto* memory = static_cast<char*>(args.schedule.partials);
        RepackArgs repack{gemm.alpha};
        if (plan.repack_a) repack.operands[0] = relocate(gemm.a, !is_a_k_major(layout), gemm.batch, memory);
        if (plan.repack_b) repack.operands[1] = relocate(gemm.b, is_b_k_major(layout), gemm.batch, memory);
        args.schedule.partials = memory;
        const Types bytes = input == Type::i8 ? Types{input, input, Type::i32} : Types{Type::f16, Type::f16, Type::f32};
        try {
            const i64 tiles = repack.operands[0].tiles() + repack.operands[1].tiles();
            context.launch(context.choose({.operation = &repack_operation(), .types = bytes, .m = tiles}), repack);
        } catch (const Error& error) {
            if (error.failure() != Failure::code_refused) throw;
            return false;
        }
    }
    if (context.is_dry()) return true;

    const int cluster = static_cast<int>(choice.launch.cluster),
              box_k = is_wgmma ? box_line_bytes / size_of(input) : plan.tile_k;
    if (args.has_a_map)
        args.a = describe(context, gemm.a, gemm.batch, gemm.a.is_column_major() ? box_k : plan.tile_m / cluster);
    if (args.has_b_map)
        args.b = describe(context, gemm.b, gemm.batch, (gemm.b.is_column_major() ? plan.tile_n : box_k) / cluster);
    if (gemm.batch > 1 && gemm.d.data.stride == 0) args.has_d_map = false;
    if (args.has_d_map) args.d = describe(context, gemm.d, gemm.batch, min(plan.tile_n, TensorGemmArgs::d_box_cols));
    const auto sign = [](bool is_negative) { return u64{is_negative} << 63; };
    args.signs[1] = sign(gemm.a.conjugate);
    args.signs[2] = sign(gemm.a.conjugate == gemm.b.conjugate);
    args.signs[3] = sign(gemm.b.conjugate);
    context.launch(choice, args);
    return true;
}

}  // namespace anyblas
