// Hopper's asynchronous machinery: barriers in shared memory, clusters, and the copy engines.
#pragma once

#include "args/gemm_tensor.hpp"
#include "primitives/gpu.hpp"

namespace anyblas::gpu {

inline constexpr int warpgroup_size = 128;

inline u32 shared_address(const void* pointer) {
    return static_cast<u32>(reinterpret_cast<u64>((const __attribute__((address_space(3))) void*)pointer));
}

// The same in every lane, and known to the compiler to be so.
inline int warpgroup_index() { return shuffle_word(thread_index() / warpgroup_size, 0); }

inline int warp_index() { return shuffle_word(thread_index() / wave_size, 0); }
inline void warp_barrier() { __nvvm_bar_warp_sync(~0U); }
// True in one lane of a whole warp. The compiler can then keep that lane's values in uniform registers.
inline bool is_elected() {
    u32 elected;
    asm volatile("{\n.reg .pred chosen;\nelect.sync _|chosen, 0xffffffff;\nselp.u32 %0, 1, 0, chosen;\n}"
                 : "=r"(elected));
    return elected != 0;
}

inline void take_over_from_earlier_kernels() {
    wait_for_earlier_kernels();
    release_later_kernels();
}

// Some of a block's warps, with a hardware barrier of their own. Barrier 0 is the whole block's.
template <int Threads>
struct WarpTeam {
    int barrier_id, first_thread;

    int rank() const { return thread_index() - first_thread; }
    void sync() const { asm volatile("bar.sync %0, %1;" ::"r"(barrier_id), "n"(Threads) : "memory"); }
};

// Moves registers between the warpgroups of a block.
template <int Count>
void give_up_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}
template <int Count>
void take_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

inline u32 rank_in_cluster() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
// Where this place of shared memory lies in another block of the cluster, or in this one; never 0.
inline u32 address_in_block(const void* place, u32 rank) {
    u32 remote;
    asm volatile("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(remote) : "r"(shared_address(place)), "r"(rank));
    return remote;
}
// Its bytes count towards the barrier at `landed`. Both addresses are in the same other block.
inline void send_to_block(u32 to, const Pack<u32, 4>& pack, u32 landed) {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%1, %2, %3, %4}, [%5];" ::"r"(to),
        "r"(pack.at[0]), "r"(pack.at[1]), "r"(pack.at[2]), "r"(pack.at[3]), "r"(landed)
        : "memory");
}
// The two halves of a barrier over the cluster. They order only what PhaseBarrier::publish has published.
inline void arrive_in_cluster() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
inline void wait_for_cluster() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

// Completes a phase, and starts the next, once it has its arrivals and the bytes it was told to expect.
class PhaseBarrier {
public:
    void initialise(u32 arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals) : "memory");
    }
    // After initialising, and before the copy engine or another block uses any of them.
    static void publish() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }

    void arrive() { asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory"); }
    u32 address_in_block(u32 rank) const { return gpu::address_in_block(&state_, rank); }
    static void arrive_at(u32 remote) {
        asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(remote) : "memory");
    }
    void arrive_expecting(u32 bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()), "r"(bytes) : "memory");
    }
    // Arrives when this thread's copy_async calls so far have landed.
    void arrive_after_copies() {
        asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(address()) : "memory");
    }

    // Keeps the phase from ending until they have, and counts as no arrival. It must come before the last one.
    void hold_for_copies() {
        asm volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" ::"r"(address()) : "memory");
    }

    // Waits for the end of the phase with this parity. The phase before the first, of parity 1, counts as ended.
    void wait(u32 parity) {
        asm volatile(
            "{\n.reg .pred ended;\nretry:\nmbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
            "@!ended bra retry;\n}" ::"r"(address()),
            "r"(parity)
            : "memory");
    }

    // The same, and makes visible what they sent.
    void wait_for_other_blocks(u32 parity) {
        asm volatile(
            "{\n.reg .pred ended;\nretry:\nmbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 ended, [%0], %1;\n"
            "@!ended bra retry;\n}" ::"r"(address()),
            "r"(parity)
            : "memory");
    }

    u32 address() const { return shared_address(&state_); }

private:
    u64 state_;
};

// Copies `valid_bytes` and fills the rest of `Bytes` with zeros. Both addresses are aligned to `Bytes`.
template <int Bytes>
void copy_async(u32 to, const void* from, int valid_bytes = Bytes) {
    if constexpr (Bytes == 16) {
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(valid_bytes)
                     : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;" ::"r"(to), "l"(from), "n"(Bytes),
                     "r"(valid_bytes)
                     : "memory");
    }
}
inline void finish_async_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// The whole pieces of 16 bytes in a range. One thread's call is enough.
inline void prefetch_into_l2(const void* address, u32 bytes) {
    const u32 skipped = -reinterpret_cast<u64>(address) % 16;
    if (bytes < skipped + 16) return;
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(static_cast<const u8*>(address) + skipped),
                 "r"((bytes - skipped) / 16 * 16));
}
inline void sleep(u32 nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }
inline void prefetch_map(const TensorMap& map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory"); }

// Which entry of a batch a map is asked for. The copy engine cannot reach one that does not start on 16 bytes.
struct MapEntry {
    int low, high;
    bool is_reachable;

    template <class T>
    static MapEntry of(const Batch& data, i64 entry) {
        if (!data.indirect) return {data.stride != 0 ? static_cast<int>(entry) : 0, 0, true};
        const u64 bytes = reinterpret_cast<u64>(data.entry<T>(entry)) - TensorGemmArgs::origin_of(data);
        constexpr int bits = TensorGemmArgs::address_bits;
        return {static_cast<int>(bytes / 16 % (1 << bits)), static_cast<int>(bytes / 16 >> bits), bytes % 16 == 0};
    }
};

// A box's corner: along the contiguous dimension, along the other, and in the batch.
struct BoxPlace {
    int inner, outer;
    MapEntry entry;
};

inline void load_box(u32 to, const TensorMap& map, BoxPlace at, PhaseBarrier& landed) {
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], "
        "[%6];" ::"r"(to),
        "l"(&map), "r"(at.inner), "r"(at.outer), "r"(at.entry.low), "r"(at.entry.high), "r"(landed.address())
        : "memory");
}
// The box lands at the same place, and counts towards the same barrier, in each block of the cluster that has a bit.
inline void load_box(u32 to, const TensorMap& map, BoxPlace at, PhaseBarrier& landed, u16 blocks) {
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
        "[%0], [%1, {%2, %3, %4, %5}], [%6], %7;" ::"r"(to),
        "l"(&map), "r"(at.inner), "r"(at.outer), "r"(at.entry.low), "r"(at.entry.high), "r"(landed.address()),
        "h"(blocks)
        : "memory");
}
// Its lines are the first to leave L2. Only for a box that no other block loads: even with the policy evict_normal,
// blocks that load the same lines were measured to take up to half as long again.
inline void stream_box(u32 to, const TensorMap& map, BoxPlace at, PhaseBarrier& landed) {
    asm volatile(
        "{\n.reg .b64 policy;\ncreatepolicy.fractional.L2::evict_first.b64 policy;\n"
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint "
        "[%0], [%1, {%2, %3, %4, %5}], [%6], policy;\n}" ::"r"(to),
        "l"(&map), "r"(at.inner), "r"(at.outer), "r"(at.entry.low), "r"(at.entry.high), "r"(landed.address())
        : "memory");
}

inline void prefetch_box(const TensorMap& map, BoxPlace at) {
    asm volatile("cp.async.bulk.prefetch.tensor.4d.L2.global [%0, {%1, %2, %3, %4}];" ::"l"(&map), "r"(at.inner),
                 "r"(at.outer), "r"(at.entry.low), "r"(at.entry.high));
}

// Each thread that wrote or read shared memory calls this before the barrier that hands it to the copy engine.
inline void order_with_copy_engine() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

inline void store_box(const TensorMap& map, BoxPlace at, u32 from) {
    asm volatile("cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];" ::"l"(&map),
                 "r"(at.inner), "r"(at.outer), "r"(at.entry.low), "r"(at.entry.high), "r"(from)
                 : "memory");
}
// Both addresses and the length are multiples of 16.
inline void store_run(void* to, u32 from, u32 bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to), "r"(from), "r"(bytes)
                 : "memory");
}
inline void close_store_group() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
// Until all but this thread's latest `Pending` groups have left shared memory.
template <int Pending>
void wait_for_store_groups() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

inline void store_shared_word(u32 to, u32 word) {
    asm volatile("st.shared.b32 [%0], %1;" ::"r"(to), "r"(word) : "memory");
}

// The low and the high half of a word, with no branch around them.
inline void store_shared_halves(bool is_wanted, u32 low_to, u32 high_to, u32 word) {
    asm volatile(
        "{\n.reg .pred wanted;\n.reg .b16 low, high;\nsetp.ne.u32 wanted, %0, 0;\nmov.b32 {low, high}, %3;\n"
        "@wanted st.shared.b16 [%1], low;\n@wanted st.shared.b16 [%2], high;\n}" ::"r"(u32{is_wanted}),
        "r"(low_to), "r"(high_to), "r"(word)
        : "memory");
}

inline u32 load_shared_word(u32 from) {
    u32 word;
    asm volatile("ld.shared.b32 %0, [%1];" : "=r"(word) : "r"(from) : "memory");
    return word;
}

// Stores a warp's four 8 by 8 fragments of 16-bit values transposed. Lane 8 f + c says where column c of fragment f
// goes.
inline void store_fragments_transposed(u32 to, const u32 (&fragments)[4]) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(fragments[0]),
                 "r"(fragments[1]), "r"(fragments[2]), "r"(fragments[3])
                 : "memory");
}

// Four 8 by 8 fragments. Lane 8 f + r says where line r of fragment f lies.
inline Pack<u32, 4> load_fragments(u32 from) {
    Pack<u32, 4> fragments;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(fragments.at[0]), "=r"(fragments.at[1]), "=r"(fragments.at[2]), "=r"(fragments.at[3])
                 : "r"(from)
                 : "memory");
    return fragments;
}
inline Pack<u32, 4> load_fragments_transposed(u32 from) {
    Pack<u32, 4> fragments;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(fragments.at[0]), "=r"(fragments.at[1]), "=r"(fragments.at[2]), "=r"(fragments.at[3])
                 : "r"(from)
                 : "memory");
    return fragments;
}

// Rounds to nearest, and leaves alone what would not stay finite.
inline u32 round_to_tf32(f32 value) {
    constexpr u32 half_unit = 0x1000, dropped = 0x1fff, infinity = 0x7f800000, sign = 0x80000000, quiet = 0x400000;
    const u32 bits = __builtin_bit_cast(u32, value);
    if (value != value) return bits | quiet;
    return ((bits & ~sign) + half_unit < infinity ? bits + half_unit : bits) & ~dropped;
}

template <class T>
u32 round_pair(f32 low, f32 high) {
    u32 pair;
    if constexpr (is_same<T, f16>) {
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    } else {
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    }
    return pair;
}

}  // namespace anyblas::gpu
