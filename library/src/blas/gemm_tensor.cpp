#include "blas/gemm_tensor.hpp"

#include "blas/gemm.hpp"
#include "blas/head_start.hpp"
#include "select/operations/gemm_hopper.hpp"

namespace anyblas {
namespace {

constexpr int box_line_bytes = 128;

bool uses_wgmma(const Plan& plan) { return plan.pieces > 0 || size_of(plan.solution->spec.types.input) <= 2; }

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
               column_major ? pitch : 1,
               from.conjugate};
    memory += repacked_bytes(length, lines, batch, type);
    RepackArgs::Operand copy{from, operand, batch};
    if (!from.is_column_major()) copy = {from.transposed(), operand.transposed(), batch};
    copy.from.conjugate = copy.to.conjugate = false;
    // A warp reads one long run, unless the lines are short or the tile is turned.
    const i64 packs = ceil_div(copy.from.rows * size_of(type), 16);
    if (copy.to.is_column_major()) copy.pack_bits += (packs >= 48) + (packs >= 96);
    copy.by_tiles_along = Divisor(ceil_div(packs, 1 << copy.pack_bits));
    copy.by_tiles_across = Divisor(ceil_div(copy.from.cols, RepackArgs::tile_packs >> copy.pack_bits));
    return copy;
}

// A box is `box_lines` of `box_bytes`.
TensorMap describe(const Context& context, const Matrix& matrix, i64 batch, int box_lines,
                   int box_bytes = box_line_bytes) {
    const bool is_column_major = matrix.is_column_major();
    const i64 length = is_column_major ? matrix.rows : matrix.cols, lines = is_column_major ? matrix.cols : matrix.rows;
    const Batch& data = matrix.data;
    const int size = size_of(data.type), unit = min(size, 4), unit_bits = unit / 2;
    const bool is_batched = batch > 1 && data.stride != 0;
    // A stride that is never stepped over must still be valid.
    const auto stride_bytes = [&](i64 stride, bool is_used) { return static_cast<u64>(is_used ? stride * size : 16); };
    TensorShape shape{.address = static_cast<char*>(data.base) + data.offset * size,
                      .element_bytes = unit,
                      .extents = {static_cast<u64>(length * size >> unit_bits), static_cast<u64>(lines),
                                  static_cast<u64>(is_batched ? batch : 1), 1},
                      .stride_bytes = {stride_bytes(matrix.leading_dimension(), lines > 1),
                                       stride_bytes(data.stride, is_batched), 16},
                      .box = {static_cast<u32>(box_bytes >> unit_bits), static_cast<u32>(box_lines)}};
    if (data.indirect) {
        shape.address = reinterpret_cast<void*>(TensorGemmArgs::origin_of(data));
        shape.extents[2] = shape.extents[3] = u64{1} << TensorGemmArgs::address_bits;
        shape.stride_bytes[1] = 16;
        shape.stride_bytes[2] = 16 * shape.extents[2];
    }
    return context.device().encode_tensor_map(shape);
}

// False if its kernel turned out to be missing.
template <class Args>
bool launch_staging(Context& context, const Operation& operation, Types types, i64 tiles, const Args& args) {
    try {
        context.launch(context.choose({.operation = &operation, .types = types, .m = tiles}), args);
        return true;
    } catch (const Error& error) {
        if (error.failure() != Failure::code_refused) throw;
        return false;
    }
}

// How a wgmma kernel moves its operands and its result.
void choose_paths(const Plan& plan, TensorGemmArgs& args) {
    const Gemm& gemm = args.gemm;
    const auto streams = [&](const Matrix& operand, u32 uses) {
        constexpr i64 cached_bytes = 25 << 20;  // half an H100's L2, whose halves may both hold a line
        return uses == 1 && gemm.batch == 1 && operand.rows * operand.cols * size_of(operand.data.type) > cached_bytes;
    };
    args.streams_a = streams(gemm.a, plan.schedule.tiles_n * plan.shape.blocks_n);
    args.streams_b = streams(gemm.b, plan.schedule.tiles_m * plan.shape.blocks_m);
    if (!args.has_a_map || !args.has_b_map) args.head_start = head_start(gemm);
    args.packs_d = size_of(gemm.d.data.type) == 2 && WgmmaShape::packs(gemm.m(), plan.tile_m) && plan.split == 1 &&
                   plan.shape.blocks_m == 1 && gemm.d.col_stride == gemm.m() && gemm.beta.is_known(0);
    // From a lowered tile, a box of D would reach into the one below.
    args.has_d_map &= !args.packs_d && plan.tile_m % WgmmaShape::slab_rows == 0;
}

// B has `lines_per_col` lines for each column of D.
void describe_and_launch(Context& context, const Choice& choice, TensorGemmArgs& args, int lines_per_col = 1) {
    if (context.is_dry()) return;
    const Plan& plan = choice.plan;
    const Gemm& gemm = args.gemm;
    args.shape = plan.shape;
    const bool is_wgmma = uses_wgmma(plan);
    const int box_k = is_wgmma ? box_line_bytes / size_of(gemm.a.data.type) : plan.tile_k;
    // Each of `sharers` blocks loads a part of a tile of `extent` rows or columns, of which the operand has `outer`.
    const auto describe_operand = [&](OperandMaps& maps, const Matrix& operand, bool k_major, i64 outer, int extent,
                                      int sharers) {
        const int lines = (k_major ? extent : box_k) / sharers;
        maps.whole = describe(context, operand, gemm.batch, lines);
        if (k_major && outer % lines != 0)
            maps.edge = describe(context, operand, gemm.batch, static_cast<int>(outer % lines));
        if (!k_major && is_wgmma && extent % WgmmaShape::box_cols != 0)
            maps.edge = describe(context, operand, gemm.batch, lines, box_line_bytes / 2);
    };
    if (args.has_a_map)
        describe_operand(args.a, gemm.a, !gemm.a.is_column_major(), gemm.a.rows, plan.tile_m, plan.shape.blocks_n);
    if (args.has_b_map)
        describe_operand(args.b, gemm.b, gemm.b.is_column_major(), gemm.b.cols, plan.tile_n * lines_per_col,
                         plan.shape.blocks_m);
    if (gemm.adds_mirror) {
        describe_operand(args.mirrored_a, gemm.b, gemm.b.is_column_major(), gemm.b.cols, plan.tile_m, 1);
        describe_operand(args.mirrored_b, gemm.a, !gemm.a.is_column_major(), gemm.a.rows, plan.tile_n, 1);
    }
    if (is_wgmma) choose_paths(plan, args);
    args.has_d_map &= gemm.batch == 1 || gemm.d.data.indirect || gemm.d.data.stride != 0;
    if (args.has_d_map)
        args.d = describe(context, gemm.d, gemm.batch, is_wgmma ? TensorGemmArgs::d_box_cols : plan.tile_n);
    // C takes the copy engine's way only where D can follow.
    args.has_c_map = is_wgmma && args.has_d_map && !gemm.beta.is_known(0) && is_aligned(gemm.c, gemm.batch) &&
                     gemm.m() * size_of(gemm.d.data.type) % 16 == 0;
    if (args.has_c_map)
        args.c = is_in_place(gemm) ? args.d : describe(context, gemm.c, gemm.batch, TensorGemmArgs::d_box_cols);
    const auto sign = [](bool is_negative) { return u64{is_negative} << 63; };
    const bool conjugates_one = gemm.a.conjugate != gemm.b.conjugate;
    args.signs = {.im_im = sign(!conjugates_one), .re_im = sign(conjugates_one), .sum_im = sign(gemm.a.conjugate)};
    context.launch(choice, args);
}

// Each of these takes its operands' place from the front of the scratch, and leaves the rest for partial sums.
bool repack_operands(Context& context, const Plan& plan, const Problem& problem, TensorGemmArgs& args) {
    Gemm& gemm = args.gemm;
    const Type input = gemm.a.data.type;
    auto* memory = static_cast<char*>(args.schedule.partials);
    const GemmLayout layout = repacked_layout(static_cast<GemmLayout>(problem.layout), input);
    RepackArgs repack{gemm.alpha};
    if (plan.repack_a) repack.operands[0] = relocate(gemm.a, !is_a_k_major(layout), gemm.batch, memory);
    if (plan.repack_b) repack.operands[1] = relocate(gemm.b, is_b_k_major(layout), gemm.batch, memory);
    repack.head_start = head_start(repack);
    args.schedule.partials = memory;
    const Types types = size_of(input) > 2  ? Types::all(input)
                        : input == Type::i8 ? Types{input, input, Type::i32}
                                            : Types{Type::f16, Type::f16, Type::f32};
    return launch_staging(context, repack_operation(), types, repack.operands[0].tiles() + repack.operands[1].tiles(),
                          repack);
}

bool split_and_launch(Context& context, const Choice& choice, TensorGemmArgs& args) {
    const Plan& plan = choice.plan;
    const Gemm whole = args.gemm;
    Gemm& gemm = args.gemm;
    const Type input = gemm.a.data.type;
    auto* memory = static_cast<char*>(args.schedule.partials);
    const int parts = is_complex(input) ? 2 : 1;
    const Type piece = plan.pieces == 1 ? Type::f32 : Type::bf16;
    const i64 depth = split_line_bytes(gemm.k(), input, plan.pieces) / size_of(piece);
    SplitArgs split{.alpha = gemm.alpha, .batch = gemm.batch};
    const auto relocate_pieces = [&](SplitArgs::Operand& operand, const Matrix& from, i64 lines) -> Matrix {
        operand = {from, memory};
        memory += split_bytes(lines, from.cols, gemm.batch, input, plan.pieces);
        return {{.base = operand.to, .stride = lines * depth, .type = piece}, lines, depth, depth, 1};
    };
    gemm.a = relocate_pieces(split.operands[0], whole.a, gemm.m());
    gemm.b = relocate_pieces(split.operands[1], whole.b.transposed(), parts * gemm.n()).transposed();
    args.schedule.k_per_share *= parts * plan.pieces;
    args.schedule.partials = memory + split_alphas_bytes(gemm.batch, input);
    const auto launch_split = [&](i64 tiles) {
        return launch_staging(context, split_operation(), Types::all(input), tiles, split);
    };
    if (plan.pieces > 1) {
        split.alphas = memory;
        split.is_first_launch = true;
        if (!launch_split(1)) return false;
        split.is_first_launch = false;
        gemm.alpha = {.address = memory, .stride = 1, .type = input};
    }
    if (!launch_split((split.operands[0].tiles() + split.operands[1].tiles()) * gemm.batch)) return false;
    describe_and_launch(context, choice, args, parts);
    if (plan.pieces == 1) return true;

    // The entries whose values could not be split. Normally there are none, and no tile is touched.
    anyblas::gemm(context,
                  {gemm.alpha.from_entry(gemm.batch), whole.a, whole.b, Scalar::of(1), whole.d, whole.d, whole.batch},
                  input);
    return true;
}

}  // namespace

bool launch_tensor_gemm(Context& context, const Choice& choice, const Problem& problem, const GemmArgs& given) {
    const Plan& plan = choice.plan;
    TensorGemmArgs args{.gemm = given.gemm,
                        .schedule = given.schedule,
                        .has_a_map = plan.repack_a || !problem.has(Problem::a_unaligned),
                        .has_b_map = plan.repack_b || !problem.has(Problem::b_unaligned),
                        .has_d_map = !problem.has(Problem::d_unaligned) &&
                                     (uses_wgmma(plan) ? plan.pieces <= 1 : plan.stages_d && is_in_place(given.gemm))};
    if (plan.pieces > 0) return split_and_launch(context, choice, args);
    if ((plan.repack_a || plan.repack_b) && !repack_operands(context, plan, problem, args)) return false;
    describe_and_launch(context, choice, args);
    return true;
}

}  // namespace anyblas
