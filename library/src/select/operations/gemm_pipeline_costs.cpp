#include "select/operations/gemm_pipeline_costs.hpp"

namespace anyblas {

// clang-format off
const PipelineCosts wgmma_costs{
    .math = 0.975, .shared = 1.29, .contention = 0.152, .request = 1.18, .crowding = 0.849, .paired_request = 0.747,
    .low_tile_request = 0.0767, .paired_multicast = 0.645, .straddling_along_k = 0.149, .straddling_across_k = 0.19,
    .torn_request = 0.507, .neighbours_request = 0.895, .ragged_request = 0.853, .line = 1.45, .copied_operand = 27.1,
    .copied_line = 2.02, .stage_line = 9.1, .narrow_copy = 1.91, .k_major_copy = 0.598, .second_copy = 0.65,
    .copying_share = 0.49, .latency = 2110, .least_step = 341, .lone_warp = 0.908, .widening = 0, .skipped_padding = 0,
    .epilogue = 762, .epilogue_with_c = 1070, .stored_byte = 0.0555, .c_byte = 0.0758, .unaligned_byte = 0.0183,
    .torn_byte = 0.00908, .unaligned_tile = 611, .unaligned_col = 4.12, .lowered_tile = 3.44, .tall_tile = 1.55,
    .packed_tile = 61.5, .packed_sum = 0.136, .packed_byte = 0.0255, .held_sum = 0, .unhidden = 0.0809,
    .unhidden_load = 0.0815, .turn = 109, .preloaded = 0.12, .least_per_row = 6.11, .least_per_col = 0,
    .loaded_c_byte = 0.16, .last_epilogue = 0.209, .saving = 565, .saved_byte = 0.00987, .tree_level = 1940,
    .tree_byte = 0.0246, .gather = 3960, .gather_byte = 0.0725, .per_share = 35.5, .later_round = 0.91,
    .finisher_turn = 1390, .crowded_partial_byte = 0.1, .cluster_sum = 1820, .cluster_with_c = 2960,
    .cluster_byte = 0.0619, .cluster_draining = 0.741, .start = 2320, .lone_start = 1650, .cluster_start = 33.7,
    .first_line = 0, .wide_cluster = 0.983, .crowded_wave = 0.162, .memory_share = 0.991, .idle_memory = 0.154,
    .written = 0.928, .reread = 0.425, .short_run = 0, .straddling_run = 0.0289, .torn_run = 0.0273, .spilled = 5.48,
    .seam = 123, .drifted_seam = 1.9, .cluster_seam = 0.137, .inner_seam = 1.22, .math_power = 0.0379,
    .request_power = 0.45, .step_power = 286};
const PipelineCosts dmma_costs{
    .math = 0.919, .shared = 0, .contention = 2.06, .request = 0.402, .crowding = 0, .paired_request = 0,
    .low_tile_request = 0, .paired_multicast = 1, .straddling_along_k = 0.384, .straddling_across_k = 0.253,
    .torn_request = 0, .neighbours_request = 1, .ragged_request = 0, .line = 0.435, .copied_operand = 652,
    .copied_line = 5.7, .stage_line = 4.12, .narrow_copy = 1.19, .k_major_copy = 1.25, .second_copy = 0.632,
    .copying_share = 0.0315, .latency = 1600, .least_step = 348, .lone_warp = 1.53, .widening = 0.0731,
    .skipped_padding = 0.364, .epilogue = 866, .epilogue_with_c = 426, .stored_byte = 0.000846, .c_byte = 0.0287,
    .unaligned_byte = 0.0663, .torn_byte = 0.00446, .unaligned_tile = 0, .unaligned_col = 0, .lowered_tile = 0,
    .tall_tile = 1, .packed_tile = 0, .packed_sum = 0, .packed_byte = 0, .held_sum = 0.182, .unhidden = 0.948,
    .unhidden_load = 0, .turn = 0, .preloaded = 0, .least_per_row = 11.2, .least_per_col = 17.6,
    .loaded_c_byte = 0.0441, .last_epilogue = 0, .saving = 6.92, .saved_byte = 0.0697, .tree_level = 1380,
    .tree_byte = 0.00888, .gather = 2720, .gather_byte = 0.0296, .per_share = 28.2, .later_round = 1.09,
    .finisher_turn = 0, .crowded_partial_byte = 0.0285, .cluster_sum = 0, .cluster_with_c = 0, .cluster_byte = 0,
    .cluster_draining = 0, .start = 3780, .lone_start = 521, .cluster_start = 0, .first_line = 3.8, .wide_cluster = 1,
    .crowded_wave = 1.34, .memory_share = 0.822, .idle_memory = 0, .written = 1.04, .reread = 0.078,
    .short_run = 0.00495, .straddling_run = 0.041, .torn_run = 0, .spilled = 11.9, .seam = 10.6, .drifted_seam = 0,
    .cluster_seam = 0.25, .inner_seam = 0, .math_power = 0.554, .request_power = 1.1, .step_power = 165};
// clang-format on

}  // namespace anyblas
