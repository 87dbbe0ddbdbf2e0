#include "model/check/garbage/shadow.h"

namespace cubelab::check {

int64_t Shadow::EndOfMark(int64_t begin, int64_t end) const
{
    const Mark* marks = Marks();
    int64_t at = begin + 1;
    while (at + BLOCK_BYTES <= end && std::memcmp(marks + at - 1, marks + at, BLOCK_BYTES) == 0) {
        at += BLOCK_BYTES;
    }
    return std::find_if(marks + at, marks + end, [&](Mark mark) { return mark != marks[begin]; }) - marks;
}

void Shadow::SpellOut()
{
    if (isAllDefined_) {
        defined_.Add(ByteExtent::Dense(0, bytes_));
        isAllDefined_ = false;
    }
}

/// Most memories never hold garbage, so the marks are mapped when first asked for.
std::byte* Shadow::MarkBytes()
{
    if (marks_.Empty()) {
        marks_ = Mapping::Required(bytes_ + 1);
    }
    return marks_.Begin();
}

void Shadow::BeginMarking()
{
    SpellOut();
    MarkBytes();
    hasMarks_ = true;
}

void Shadow::Spoil(const ByteExtent& extent, Mark mark)
{
    BeginMarking();
    defined_.Remove(extent);
    extent.ForEachRun([&](int64_t begin, int64_t end) { std::memset(Marks() + begin, mark, end - begin); });
}

void Shadow::Forget(const ByteExtent& extent)
{
    if (hasMarks_) {
        return Spoil(extent, CLEAN);
    }
    SpellOut();
    defined_.Remove(extent);
}

void Shadow::ForgetAll()
{
    isAllDefined_ = false;
    defined_.Clear();
    if (std::exchange(hasMarks_, false)) {
        std::memset(Marks(), CLEAN, bytes_);
    }
}

void Shadow::Expose(const ByteExtent& extent)
{
    BeginMarking();
    Mark* marks = Marks();
    extent.ForEachRun([&](int64_t begin, int64_t end) {
        while (begin < end) {
            const int64_t gap = defined_.Next(begin, end, false);
            std::memset(marks + begin, CLEAN, gap - begin);
            begin = defined_.Next(gap, end, true);
            std::transform(marks + gap, marks + begin, marks + gap,
                           [](Mark mark) { return mark == CLEAN ? UNWRITTEN : mark; });
        }
    });
}

void Shadow::Collect(const ByteExtent& extent, Mark unwritten)
{
    BeginMarking();
    defined_.Add(extent);
    Mark* marks = Marks();
    extent.ForEachRun([&](int64_t begin, int64_t end) {
        for (int64_t stop = 0; begin < end; begin = stop) {
            stop = EndOfMark(begin, end);
            if (marks[begin] != CLEAN) {
                Spoil(ByteExtent::Dense(begin, stop - begin), marks[begin] == UNWRITTEN ? unwritten : marks[begin]);
            }
        }
    });
}

}  // namespace cubelab::check
