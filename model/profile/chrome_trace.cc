#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "model/profile/formats.h"

namespace cubelab::profile {
namespace {

using timing::Moment;

class TraceWriter {
public:
    void Add(const Timeline& timeline)
    {
        timeline_ = &timeline;
        for (int core = 0; core < std::ssize(timeline.trace.cores); ++core) {
            NameTracks(core);
        }
        for (const auto& [start, end, transfer] : timeline.work) {
            Slice(start, end, start.action->api,
                  transfer == nullptr ? "" : fmt::format(R"(,"bytes":{})", transfer->bytes));
        }
        for (const auto& [since, signal] : timeline.waits) {
            Slice(since, signal.time, since.action->api);
            // An arrow needs a slice at each end.
            const Moment released = {signal.time, since.action, since.core};
            Slice(signal, signal.time, signal.action->api);
            Event(signal, fmt::format(R"("ph":"s","cat":"flag","name":"flag","id":{})", ++arrows_));
            Slice(released, signal.time, "released");
            Event(released, fmt::format(R"("ph":"f","bp":"e","cat":"flag","name":"flag","id":{})", arrows_));
        }
        firstProcess_ += static_cast<int>(timeline.trace.cores.size());
        startMicroseconds_ += timeline.prediction.microseconds;
    }

    std::string Finish() const
    {
        return fmt::format("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", fmt::join(events_, ",\n"));
    }

private:
    const std::string& Quoted(const std::string& text)
    {
        std::string& quoted = quoted_[text];
        return quoted = quoted.empty()
                            ? nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)
                            : quoted;
    }

    void NameTracks(int core)
    {
        const CoreId& id = timeline_->trace.cores[core].id;
        events_.push_back(fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                                      firstProcess_ + core, Quoted(timeline_->trace.kernelName + ", " + Name(id))));
        for (int pipe = 0; pipe < PIPE_COUNT; ++pipe) {
            if (HasPipe(id.kind, static_cast<Pipe>(pipe))) {
                events_.push_back(fmt::format(
                    R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                    firstProcess_ + core, ThreadOf(core, static_cast<Pipe>(pipe)), Name(static_cast<Pipe>(pipe))));
            }
        }
    }

    /// Perfetto wants threads apart from each other's numbers, and from those of the processes.
    int ThreadOf(int core, Pipe pipe) const { return 10000 + (firstProcess_ + core) * 10 + static_cast<int>(pipe); }

    /// Whole nanoseconds, so that slices that touch do not overlap.
    int64_t Nanoseconds(double cycles) const
    {
        return std::llround(1000 * (startMicroseconds_ + timeline_->Microseconds(cycles)));
    }

    void Event(const Moment& at, const std::string& fields)
    {
        events_.push_back(fmt::format(R"({{{},"pid":{},"tid":{},"ts":{:.3f}}})", fields, firstProcess_ + at.core,
                                      ThreadOf(at.core, at.action->pipe),
                                      static_cast<double>(Nanoseconds(at.time)) / 1000));
    }

    void Slice(const Moment& start, double end, const std::string& name, const std::string& arguments = "")
    {
        Event(start, fmt::format(R"("ph":"X","name":{},"dur":{:.3f},"args":{{"source":{}{}}})", Quoted(name),
                                 static_cast<double>(Nanoseconds(end) - Nanoseconds(start.time)) / 1000,
                                 Quoted(timeline_->LineOf(*start.action)), arguments));
    }

    const Timeline* timeline_ = nullptr;
    std::vector<std::string> events_;
    std::unordered_map<std::string, std::string> quoted_;
    int firstProcess_ = 1;
    double startMicroseconds_ = 0;
    int64_t arrows_ = 0;
};

}  // namespace

std::string ChromeTrace(const std::deque<Timeline>& timelines)
{
    TraceWriter writer;
    for (const Timeline& timeline : timelines) {
        writer.Add(timeline);
    }
    return writer.Finish();
}

}  // namespace cubelab::profile
