// What must hold of whatever a reader accepts, and of how it refuses the rest.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "runtime/error.hpp"
#include "select/catalog.hpp"
#include "select/measured_sizes.hpp"
#include "select/operations/gemm.hpp"

namespace anyblas::fuzz {

inline void require(bool holds, const char* property) {
    if (holds) return;
    std::fprintf(stderr, "this does not hold: %s\n", property);
    std::abort();
}

inline void check_refusal(const Error& error) {
    require(error.failure() == Failure::bad_file, "a refusal blames the file");
    const std::string_view message = error.what();
    require(!message.empty() && message.find('\n') == message.npos, "a refusal is one line");
}

// It survives being stored, and its sizes can choose among solutions that are known to be sound.
inline void check_logic(Catalog catalog) {
    catalog.modules.assign(catalog.modules.size(), {});
    const std::string stored = serialize(catalog);
    require(serialize(parse_catalog(stored)) == stored, "what is stored reads back the same");

    static const Logic sound = parse_logic(R"({format: 1, targets: gfx*, origin: {kind: modelled}, solutions: {
        a: {kernel: gemm_vector, types: sss, tile_m: 32, tile_n: 32, tile_k: 8, thread_m: 4, thread_n: 4, threads: 64}}})",
                                           "", "", Outdated::refuse)
                                   .logic;
    static const Machine machine{20, 32, 1700, 450, 32, 128, 65536, 65536, 2048, 800, 4, {{"vector_s", 128}}};
    const Ranking ranking(sound.solutions, machine);
    const Problem problem{&gemm_operation(), Types::all(Type::f32), 0, 0, 1000, 1000, 1000};
    if (const auto measured = MeasuredSizes(catalog.logic.sizes, ranking).find(problem))
        require(measured->winner.plan.solution == sound.solutions.data(), "a winner is a solution that exists");
}

}  // namespace anyblas::fuzz
