#include "model/profile/timeline.h"

#include <fmt/format.h>

#include "model/report/source_location.h"

namespace cubelab::profile {
namespace {

constexpr int INSTRUCTIONS_OF_ALL_CORES = 16000;
constexpr int INSTRUCTIONS_OF_THE_SLOWEST = 4000;  // and of the others of its block

}  // namespace

Timeline::Timeline(const timing::Trace& trace, timing::L2State l2)
    : trace(trace), prediction(Predict(trace, l2)), busy(trace.cores.size())
{
    const auto& cores = prediction.cores;
    slowestCore =
        static_cast<int>(std::ranges::max_element(cores, {}, &timing::CoreTime::microseconds) - cores.begin());
    for (const timing::CoreTime& core : cores) {
        room_.push_back(INSTRUCTIONS_OF_ALL_CORES / static_cast<int>(cores.size()) +
                        (core.id.slot == cores[slowestCore].id.slot ? INSTRUCTIONS_OF_THE_SLOWEST : 0));
    }
    Predict(trace, l2, this);
}

const std::string& Timeline::LineOf(const timing::Action& action) const
{
    std::string& line = lines_[action.site];
    return line = line.empty() ? ToString(Locate(action.site)[0]) : line;
}

bool Timeline::HasRoom(int core)
{
    const bool hasRoom = room_[core] > 0;
    isCut |= !hasRoom;
    room_[core] -= hasRoom ? 1 : 0;
    return hasRoom;
}

void Timeline::Worked(timing::Moment start, double end, const timing::Transfer* transfer)
{
    const double from = Microseconds(start.time) / prediction.microseconds * BINS;
    const double to = Microseconds(end) / prediction.microseconds * BINS;
    for (int bin = static_cast<int>(from); bin < std::min<double>(to, BINS); ++bin) {
        busy[start.core][static_cast<int>(start.action->pipe)][bin] +=
            static_cast<float>(std::min(to, bin + 1.0) - std::max<double>(from, bin));
    }
    if (start.action->type == timing::Action::Type::Write && end > lastWrite_) {
        lastWrite_ = end;
        outputAllocation = transfer->allocation;
    }
    if (HasRoom(start.core)) {
        work.push_back({start, end, transfer});
    }
}

void Timeline::Waited(timing::Moment since, timing::Moment signal)
{
    if (HasRoom(since.core)) {
        waits.push_back({since, signal});
    }
}

std::string Name(const CoreId& core) { return fmt::format("{} core {}", cubelab::Name(core.kind), core.index); }

}  // namespace cubelab::profile
