// The back end that kernels are compiled against to run on the CPU; primitives/gpu.hpp says what each name means.
#pragma once

#include "simulator/module.hpp"

namespace anyblas::gpu {

inline simulator::Processor* processor;

inline constexpr int wave_size = ANYBLAS_SIM_WAVE_SIZE;

inline int thread_index() { return processor->thread; }
inline u32 block_index() { return processor->block; }
inline u32 block_count() { return processor->blocks; }

inline void barrier(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    processor->barrier({file, line});
}

// An instruction of the whole wave: each lane deposits its operands, then compute(Operands* const* lanes) runs once.
template <auto compute, class Operands>
void across_wave(Operands& mine) {
    const simulator::WaveFunction function = [](void* const* lanes, int count) {
        if (count != wave_size) processor->fail("an instruction of the whole wave ran in a partly filled wave");
        compute(reinterpret_cast<Operands* const*>(lanes));
    };
    processor->meet_wave(function, &mine);
}

struct ShuffleOperands {
    u32 word, source, result;
};

// A lane that the block does not have yields a NaN's bits.
inline void shuffle_across(void* const* lanes, int count) {
    const auto* operands = reinterpret_cast<ShuffleOperands* const*>(lanes);
    for (int lane = 0; lane < count; ++lane) {
        const int source = operands[lane]->source % wave_size;
        operands[lane]->result = source < count ? operands[source]->word : ~0U;
    }
}

inline u32 shuffle_word(u32 word, int lane) {
    ShuffleOperands mine{word, static_cast<u32>(lane), 0};
    processor->meet_wave(shuffle_across, &mine);
    return mine.result;
}

// Not inlined: the branches of an unrolled kernel's checks would double its compile time.
[[gnu::noinline]] inline void check_access(const void* address, int bytes, bool is_store) {
    const u64 at = reinterpret_cast<u64>(address);
    if ((at & (bytes - 1)) != 0 || at < simulator::MemoryMap::page || processor->memory.is_out_of_bounds(at, bytes)) {
        processor->bad_access(address, bytes, is_store);
    }
}

template <class Word>
Word load_global(const Word* address) {
    check_access(address, sizeof(Word), false);
    return *address;
}
template <class Word>
void store_global(Word* address, Word word) {
    check_access(address, sizeof(Word), true);
    *address = word;
}
template <class Word>
Word load_coherent(const Word* address) {
    return load_global(address);
}

inline u32 counter_load(const u32* counter) { return load_global(counter); }
inline void counter_store(u32* counter, u32 value) {
    store_global(counter, value);
    processor->counter_changed();
}
inline u32 counter_add(u32* counter, u32 amount) {
    const u32 before = counter_load(counter);
    counter_store(counter, before + amount);
    return before;
}
inline u64 mail_load(const u64* word) { return load_global(word); }
inline void mail_store(u64* word, u64 value) {
    store_global(word, value);
    processor->counter_changed();
}

// One CPU thread runs the whole launch, so every store is seen at once.
inline void release_fence() {}
inline void acquire_fence() {}
inline void pause() { processor->pause(); }

template <class Kernel>
void run_thread(const void* args, void* shared) {
    Kernel::run(*static_cast<const typename Kernel::Args*>(args), *static_cast<typename Kernel::Shared*>(shared));
}

}  // namespace anyblas::gpu

#define ANYBLAS_KERNEL(name, Kernel, Config)                                                                 \
    extern "C" __attribute__((visibility("default")))                                                        \
    const anyblas::simulator::Entry name{anyblas::gpu::run_thread<Kernel<Config>>, &anyblas::gpu::processor, \
                                         Config::threads, sizeof(Kernel<Config>::Shared)};
