// Times thousands of different calls in seconds: their operands are zeros, cut in turn from one ring of memory, so
// nothing is allocated or drawn for a call and caches are cold.
#pragma once

#include "common/operands.hpp"

namespace anyblas::clients {

class ColdTimer {
public:
    // `largest_footprint` is that of any case to come.
    ColdTimer(Session& session, i64 largest_footprint);

    // The bytes of the ring that one call takes.
    static i64 footprint(const Model& model);
    // The least time of a call over that many rounds, or over fewer if it is long.
    double microseconds(const Model& model, int rounds);

private:
    double time_round(const Model& model, i64 count);
    void place_operands(const Model& model, Call& call);

    Session& session_;
    i64 size_, next_ = 0;
    Memory ring_;
};

}  // namespace anyblas::clients
