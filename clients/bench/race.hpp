// anyBLAS against a peer: a line for each call, and a summary of each class.
#pragma once

#include "common/peer.hpp"
#include "common/workload.hpp"

namespace anyblas::clients {

class Race {
public:
    Race(Peer& peer, double round_microseconds) : peer_(peer), round_microseconds_(round_microseconds) {}

    void print_heading() const;
    void run(const WorkloadCall& call, Operands& operands, const std::vector<Decision>& decisions);
    // A wrong result or a failed call scores 0.
    void forfeit(const WorkloadCall& call);
    void print_summary() const;
    // A row for each call that has a score.
    std::string csv(const std::string& device) const;

private:
    struct Score {
        std::string class_name, call;
        double ratio = 0, microseconds = 0, peer_microseconds = 0;
    };

    Peer& peer_;
    double round_microseconds_;
    std::vector<Score> scores_;
};

}  // namespace anyblas::clients
