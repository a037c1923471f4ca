#include "select/operations/gemm_pipeline_costs.hpp"

namespace anyblas {

// clang-format off
const PipelineCosts wgmma_costs{
    .math = 0.958, .shared = 1.27, .contention = 0.196, .request = 1.26, .crowding = 0.947, .paired_request = 0.881,
    .low_tile_request = 0.0615, .paired_multicast = 0.541, .straddling_along_k = 0.0629, .straddling_across_k = 0.117,
    .torn_request = 0.48, .neighbours_request = 0.874, .lockstep_request = 0.48, .ragged_request = 0.955, .line = 1.03,
    .multicast_line = 0.362, .copied_operand = 92.2, .copied_line = 1.89, .stage_line = 6.97, .narrow_copy = 2.51,
    .k_major_copy = 0.509, .second_copy = 0.559, .copying_share = 0.472, .latency = 2080, .least_step = 336,
    .lone_warp = 0.918, .widening = 0, .skipped_padding = 0, .epilogue = 511, .epilogue_with_c = 1390,
    .stored_byte = 0.0467, .c_byte = 0.0732, .unaligned_byte = 0.041, .torn_byte = 0.0046, .unaligned_tile = 618,
    .unaligned_col = 5.19, .lowered_tile = 3.66, .tall_tile = 1.53, .packed_tile = 58.7, .packed_sum = 0.115,
    .packed_byte = 0.026, .held_sum = 0, .unhidden = 0.0469, .unhidden_load = 0.0528, .turn = 71.4, .preloaded = 0.0678,
    .least_per_row = 3.4, .least_per_col = 0, .loaded_c_byte = 0.177, .last_epilogue = 0.159, .saving = 400,
    .saved_byte = 0.00724, .tree_level = 2110, .tree_byte = 0.0267, .gather = 4320, .gather_byte = 0.0712,
    .per_share = 35.2, .later_round = 0.786, .finisher_turn = 1710, .crowded_partial_byte = 0.0987, .cluster_sum = 1630,
    .cluster_with_c = 3170, .cluster_byte = 0.065, .cluster_draining = 0.638, .start = 2840, .lone_start = 1440,
    .cluster_start = 43.8, .first_line = 0, .wide_cluster = 0.982, .crowded_wave = 0.174, .memory_share = 1.03,
    .idle_memory = 0.192, .written = 1.31, .reread = 0.452, .short_run = 0, .straddling_run = 0.0323,
    .torn_run = 0.0301, .spilled = 5.28, .seam = 127, .drifted_seam = 1.35, .cluster_seam = 0.0322, .inner_seam = 1.26,
    .math_power = 0.0313, .request_power = 0.242, .step_power = 292};
const PipelineCosts dmma_costs{
    .math = 0.919, .shared = 0, .contention = 2.06, .request = 0.402, .crowding = 0, .paired_request = 0,
    .low_tile_request = 0, .paired_multicast = 1, .straddling_along_k = 0.384, .straddling_across_k = 0.253,
    .torn_request = 0, .neighbours_request = 1, .lockstep_request = 1, .ragged_request = 0, .line = 0.435, .multicast_line = 0, .copied_operand = 652,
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
