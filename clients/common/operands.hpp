// A case's operands in memory, with a record of what they held before the call.
#pragma once

#include <deque>

#include "common/memory.hpp"
#include "common/model.hpp"

namespace anyblas::clients {

enum class Placement {
    // A block of prime length, repeated on the device: cheap at any size. Results are checked on a sample.
    periodic,
    // Poison around each operand and in all that must not be read. Every byte is checked.
    guarded,
    // As guarded, but each operand ends where its memory does, so that reading past it faults or upsets a sanitizer.
    fenced,
};

class Operand {
public:
    Operand(Session& session, const Model& model, const Use& use, Placement placement, i64 copies);

    const Use& use() const { return use_; }
    Type type() const { return type_; }
    // The argument to pass.
    void* pointer(i64 copy) const;

    // Elements of the whole matrix, stored or implied, in the first copy.
    Value before(i64 entry, i64 row, i64 col = 0) const;
    Value after(i64 entry, i64 row, i64 col = 0);
    // Changes what reset() writes. Not for a periodic operand.
    void set(i64 entry, i64 row, i64 col, Value value);

    void reset();
    // Forgets what has been read back.
    void invalidate() { pages_.clear(); }
    // All that the first copy's memory now holds.
    std::vector<char> contents() const;
    // Describes a change outside the elements that the call may write; empty if there is none.
    std::string stray_write() const;

private:
    class Source;

    void fill_periodic(Source& source);
    void fill_guarded(Source& source, bool is_no_op);
    void make_pointer_array(Session& session, bool on_host);
    void write_diagonal();
    i64 start(i64 entry) const;
    i64 index(i64 entry, i64 row, i64 col) const { return start(entry) + use_.shape.offset(row, col); }
    template <class Read>
    Value element(i64 row, i64 col, const Read& read) const;

    Use use_;
    Type type_;
    i64 element_bytes_;
    bool is_periodic_, is_indirect_;
    i64 entries_, stride_, copies_;
    i64 origin_ = 0;           // elements before the lowest entry
    i64 bytes_ = 0;            // of one copy
    std::vector<char> image_;  // the first copy, or one period of it
    // What a periodic triangle's diagonal is overwritten with.
    std::vector<char> diagonal_;
    Memory memory_, pointers_;
    std::vector<std::vector<char>> pages_;
};

class Operands {
public:
    // With `rotate_bytes`, there are enough copies of the arrays to cover that much memory.
    Operands(Session& session, const Case& test, Placement placement = Placement::periodic, double rotate_bytes = 0);

    Session& session() const { return session_; }
    const Model& model() const { return model_; }
    const Case& source() const { return model_.source; }
    Placement placement() const { return placement_; }
    Operand& operator[](Slot slot);
    std::deque<Operand>& all() { return operands_; }

    // One for each copy, ready to be made. They may be edited, to force a solution for instance.
    std::vector<Call>& calls() { return calls_; }
    // Restores every value.
    void reset();
    // Puts the handle in the case's pointer mode.
    void prepare_handle() const;
    // Calls the library on the first copy.
    rocblas_status run();

private:
    Session& session_;
    Model model_;
    Placement placement_;
    std::deque<Operand> operands_;
    std::vector<Call> calls_;
};

// For a dry run: the arrays are addresses that must not be touched, aligned as real ones would be.
class DryCall {
public:
    explicit DryCall(const Case& test);
    DryCall(const DryCall&) = delete;
    DryCall& operator=(const DryCall&) = delete;

    // For either pointer mode, since a dry run reads no scalar on a device.
    Call call;

private:
    // Zeroed room for whatever follows the pointer mode.
    std::deque<std::vector<c64>> scalars_;
};

}  // namespace anyblas::clients
