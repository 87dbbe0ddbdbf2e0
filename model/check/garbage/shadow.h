#pragma once

#include <atomic>
#include <cstring>

#include "model/check/byte_set.h"
#include "model/check/garbage/origins.h"
#include "model/host/mapping.h"

namespace cubelab::check {

/// Which bytes of one memory hold real data, and a mark for each of the others. Clean data costs only bits; the
/// marks are touched where there is garbage.
class Shadow {
public:
    explicit Shadow(int64_t bytes) : bytes_(bytes), defined_(bytes) {}

    int64_t Bytes() const { return bytes_; }
    /// May be asked without the owner's lock.
    bool IsAllDefined() const { return isAllDefined_; }
    bool HasMarks() const { return hasMarks_ && !isAllDefined_; }
    bool IsDefined(const ByteExtent& extent) const { return isAllDefined_ || defined_.HasAll(extent); }

    void Define(const ByteExtent& extent)
    {
        if (extent.depth == 0 && extent.begin <= 0 && extent.end >= bytes_) {
            isAllDefined_ = true;
        } else if (!isAllDefined_) {
            defined_.Add(extent);
        }
    }

    void Spoil(const ByteExtent& extent, Mark mark);
    /// The bytes count as unwritten again.
    void Forget(const ByteExtent& extent);
    void ForgetAll();
    /// Makes later questions free if every byte is defined.
    void Settle() { isAllDefined_ = isAllDefined_ || defined_.Next(0, bytes_, false) == bytes_; }

    /// The mark of the first of these bytes that is garbage, or CLEAN.
    Mark MarkOf(int64_t begin, int64_t bytes) const
    {
        const int64_t at = isAllDefined_ ? begin + bytes : defined_.Next(begin, begin + bytes, false);
        return at == begin + bytes ? CLEAN : !hasMarks_ || Marks()[at] == CLEAN ? UNWRITTEN : Marks()[at];
    }

    /// Calls `visit(begin, end, mark)` for each run of one kind of garbage. It may mark those bytes anew.
    template <class Visit>
    void ForEachGarbage(const ByteExtent& extent, Visit visit) const
    {
        if (isAllDefined_) {
            return;
        }
        defined_.ForEachGap(extent, [&](int64_t begin, int64_t end) {
            while (begin < end) {
                const Mark mark = hasMarks_ ? Marks()[begin] : CLEAN;
                const int64_t stop = hasMarks_ ? EndOfMark(begin, end) : end;
                visit(begin, stop, mark == CLEAN ? UNWRITTEN : mark);
                begin = stop;
            }
        });
    }

    // An instruction that only moves bytes can run on the marks: Expose its source, run it, and Collect its result.

    std::byte* MarkBytes();
    void Expose(const ByteExtent& extent);
    /// What arrives as UNWRITTEN gets the mark `unwritten`.
    void Collect(const ByteExtent& extent, Mark unwritten);

private:
    Mark* Marks() const { return reinterpret_cast<Mark*>(marks_.Begin()); }
    int64_t EndOfMark(int64_t begin, int64_t end) const;
    void SpellOut();
    void BeginMarking();

    int64_t bytes_;
    ByteSet defined_;
    Mapping marks_;  // meaningful where a byte is not defined; CLEAN there means unwritten
    std::atomic<bool> isAllDefined_ = false;
    bool hasMarks_ = false;
};

}  // namespace cubelab::check
