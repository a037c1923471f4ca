// Compiles to PTX without a local copy of `map` only if the compiler honours grid_constant.
struct Map {
    long words[16];
};
extern "C" __attribute__((global)) void probe(const __attribute__((grid_constant)) Map map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}
