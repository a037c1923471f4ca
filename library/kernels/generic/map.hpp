// copy, swap, scal, axpy, rot and rotm.
#pragma once

#include "args/level1_arithmetic.hpp"
#include "generic/vector_walk.hpp"

namespace anyblas::gpu {

template <class Config>
struct MapVectors {
    using Args = MapArgs;
    using T = typename Config::Input;
    struct Shared {};
    static constexpr bool takes_head_start = true;
    static constexpr auto kind = static_cast<MapKind>(Config::layout);
    static_assert(Config::layout >= 0, "testing the kind as the kernel runs would double its registers");

    static void run(const Args& args, Shared& /*shared*/) {
        const VectorShare<Config::threads> share(args.schedule, args.batch);
        if (share.entry >= args.batch) return;
        const ElementMap<typename Config::Compute> map(kind, args, share.entry);
        if (map.is_identity) return;
        T *x = args.x.data.entry<T>(share.entry), *y = args.y.data.entry<T>(share.entry);
        // Always true. A swap's stores must wait for both loads, as a store stalls while its line is being fetched. A
        // choice that the compiler cannot see through makes them.
        const bool applies = kind != MapKind::swap || computed_here(static_cast<u32>(args.kind)) != 0;
        const auto visit = [&]<class Group>(const Group& group) {
            typename Group::Values xs, ys = {};
            group.read(xs, x, args.x.increment);
            if (reads_y(kind)) group.read(ys, y, args.y.increment);
            const auto for_each_pair = [&](auto step) {
                ANYBLAS_UNROLL
                for (int i = 0; i < Group::count; ++i) {
                    ANYBLAS_UNROLL
                    for (int j = 0; j < Group::width; ++j) step(xs[i].at[j], ys[i].at[j]);
                }
            };
            if (applies) map.template apply<T>(for_each_pair);
            if (writes_x(kind)) group.write(xs, x, args.x.increment);
            if (writes_y(kind)) group.write(ys, y, args.y.increment);
        };
        const u32 head = head_of(args, share, y);
        if (share.index == share.count - 1 && static_cast<u32>(share.rank) < head)
            visit(AccessGroup<T, 1, Access::loose>{share.rank, 0, 1});
        x += head;
        y += head;
        walk_vectors<Config::accesses>(share, x, args.x, y, args.y, args.x.size - head, args.is_sequential(), visit);
    }

private:
    // The elements before y's first whole cache line, if it is long and starts within a sector. Two waves that store
    // into one sector are slow, so these are taken on their own.
    static u32 head_of(const Args& args, const VectorShare<Config::threads>& share, const T* y) {
        const auto address = static_cast<u32>(reinterpret_cast<u64>(y));
        const bool has_head = address % cache_sector_bytes != 0 && share.team == Config::threads &&
                              args.x.increment == 1 && args.y.increment == 1;
        return has_head ? -address % cache_line_bytes / sizeof(T) : 0;
    }
};

}  // namespace anyblas::gpu
