#include "model/check/garbage/foreign_reads.h"

#include <fmt/format.h>

#include <ranges>

#include "model/check/overrun.h"

namespace cubelab::check {
namespace {

/// Older ones are forgotten, and reading their data is only a warning.
constexpr size_t MOST_WRITERS = 64;

}  // namespace

void Writers::NoteWrite(const Touch& touch)
{
    // A write through a pointer has no tensor, and may be part of any.
    const bool hasTensor = touch.start->tensorBytes > 0;
    const ByteExtent tensor = hasTensor ? TensorOf(touch) : touch.extent;
    const Writer writer = {tensor.begin, std::max(tensor.end, touch.extent.end), hasTensor ? *touch.site : CallSite(),
                           touch.extent.end > tensor.end};
    const auto same = std::find_if(writers_.rbegin(), writers_.rend(), [&](const Writer& known) {
        return known.begin == writer.begin && known.end == writer.end && known.overruns == writer.overruns;
    });
    if (same != writers_.rend()) {
        writers_.erase(std::prev(same.base()));
    } else if (writers_.size() == MOST_WRITERS) {
        writers_.erase(writers_.begin());
    }
    writers_.push_back(writer);
}

const Writers::Writer* Writers::Of(const ByteExtent& bytes) const
{
    const auto writer = std::find_if(writers_.rbegin(), writers_.rend(), [&](const Writer& known) {
        return known.begin < bytes.end && bytes.begin < known.end;
    });
    return writer == writers_.rend() ? nullptr : &*writer;
}

void ForeignReads::Spoil(const CoreStep& step, const Touch& touch, const Writers& writers, Shadow& shadow,
                         Origins& origins, Suspicions& suspicions)
{
    const ByteExtent tensor = TensorOf(touch);
    const void* site = step.instruction.site.returnAddress;
    // The size of a tensor of 4-bit values may count pairs.
    const bool mayBeOwn = Bits(touch.start->type) == 4;
    Mark cause = CLEAN;
    const auto markFor = [&](const Writers::Writer* neighbour) {
        return cause = origins.After(CLEAN, site, neighbour != nullptr ? "neighbour" : "beyond", [&](Origin& origin) {
            origin.finding = DescribeOverrun(step, touch);
            origin.finding.severity = Severity::Error;
            origin.isFinite = neighbour != nullptr;
            if (neighbour != nullptr) {
                origin.finding.sites.push_back(
                    {neighbour->site.returnAddress,
                     fmt::format("{} wrote the tensor that lies there", neighbour->site.api)});
            }
        });
    };
    ForEachRunOutside(touch, [&](const ByteExtent& run) {
        const Writers::Writer* writer = writers.Of(run);
        const bool isNeighbour = writer != nullptr && writer->site.returnAddress != nullptr && !mayBeOwn &&
                                 (writer->begin >= tensor.end || writer->end <= tensor.begin);
        Borrowed& borrowed = borrowed_.emplace_back(&shadow, touch.memory, run);
        shadow.ForEachGarbage(run, [&](int64_t begin, int64_t end, Mark mark) {
            borrowed.garbage.emplace_back(ByteExtent::Dense(begin, end - begin), mark);
        });
        if (isNeighbour) {
            return shadow.Spoil(run, markFor(writer));
        }
        for (const auto& [part, mark] : borrowed.garbage) {
            if (mark == UNWRITTEN) {
                shadow.Spoil(part, markFor(nullptr));
            }
        }
    });
    // Where the tensor was written past its end, that is the finding.
    const Writers::Writer* own = writers.Of(ByteExtent::Dense(touch.extent.end - 1, 1));
    if (own == nullptr || !own->overruns || own->begin != tensor.begin) {
        suspicions.Note({"read past a tensor", site, Name(touch.start->space)}, step.coreIndex, cause,
                        [&] { return DescribeOverrun(step, touch); });
    }
}

void ForeignReads::Restore(const CoreStep& step)
{
    for (const Borrowed& borrowed : std::views::reverse(borrowed_)) {
        ByteSet written(borrowed.shadow->Bytes());
        for (const Touch& touch : step.touches) {
            if (touch.Writes() && !touch.InGm() && touch.memory == borrowed.memory) {
                written.Add(touch.extent);
            }
        }
        written.ForEachGap(borrowed.run, [&](int64_t begin, int64_t end) {
            borrowed.shadow->Define(ByteExtent::Dense(begin, end - begin));
        });
        for (const auto& [part, mark] : borrowed.garbage) {
            written.ForEachGap(part, [&](int64_t begin, int64_t end) {
                borrowed.shadow->Spoil(ByteExtent::Dense(begin, end - begin), mark);
            });
        }
    }
}

}  // namespace cubelab::check
