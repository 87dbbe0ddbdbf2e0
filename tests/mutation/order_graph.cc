#include "tests/mutation/order_graph.h"

#include <boost/dynamic_bitset.hpp>
#include <map>

#include "model/isa/cross_route.h"
#include "model/isa/unit_flags.h"

namespace cubelab::test {
namespace {

bool OnOneCore(const Recorded& a, const Recorded& b)
{
    return a.core.kind == b.core.kind && a.core.index == b.core.index;
}

struct Runs {
    AccessKind kind;
    std::tuple<Space, int, int> memory;
    std::vector<std::pair<int64_t, int64_t>> ranges;  // sorted

    bool Meets(const Runs& other) const
    {
        auto theirs = other.ranges.begin();
        for (auto ours = ranges.begin(); ours != ranges.end() && theirs != other.ranges.end();) {
            if (ours->first < theirs->second && theirs->first < ours->second) {
                return true;
            }
            ++(ours->second <= theirs->first ? ours : theirs);
        }
        return false;
    }
};

std::vector<Runs> RunsOf(const Recorded& recorded)
{
    std::vector<Runs> all;
    for (const Access& access : FootprintOf(recorded.instruction.operation)) {
        const Operand& start = access.region.start;
        const int subBlock = recorded.core.kind == CoreKind::Vector ? recorded.core.subBlock : start.subBlock;
        Runs runs = {
            access.kind,
            {start.space, start.space == Space::GM ? 0 : recorded.core.slot, start.space == Space::UB ? subBlock : 0}};
        access.region.ForEachRun([&](int64_t at) { runs.ranges.emplace_back(at, at + access.region.runBytes); });
        std::ranges::sort(runs.ranges);
        all.push_back(std::move(runs));
    }
    return all;
}

/// Within one pipe, `later` can overtake an earlier instruction in these cases only.
bool CanOvertake(const LaunchInfo& launch, const Recorded& later, AccessKind earlier)
{
    const Pipe pipe = later.instruction.pipe;
    if (const auto* mmad = later.As<isa::Mmad>()) {
        return mmad->start == isa::Mmad::Start::Keep && (mmad->m + 15) / 16 * ((mmad->n + 15) / 16) < 10;
    }
    return pipe == Pipe::V ? launch.chip->arch->number == 2201
                           : pipe != Pipe::S && pipe != Pipe::MTE1 && earlier != AccessKind::Read;
}

/// Each instruction has two moments: it starts, and it and all before it on its pipe have ended.
class Graph {
public:
    explicit Graph(size_t instructions) : causes_(2 * instructions), endedBefore_(2 * instructions) {}

    static size_t Start(size_t instruction) { return 2 * instruction; }
    static size_t End(size_t instruction) { return 2 * instruction + 1; }

    void AddEdge(size_t from, size_t to) { causes_[to].push_back(from); }
    bool EndsBefore(size_t first, size_t second) { return EndedBefore(Start(second))[first]; }

private:
    const boost::dynamic_bitset<>& EndedBefore(size_t moment)
    {
        boost::dynamic_bitset<>& ended = endedBefore_[moment];
        if (ended.empty()) {
            ended.resize(causes_.size() / 2);
            ended[moment / 2] = moment == End(moment / 2);
            for (const size_t cause : causes_[moment]) {
                ended |= EndedBefore(cause);
            }
        }
        return ended;
    }

    std::vector<std::vector<size_t>> causes_;
    std::vector<boost::dynamic_bitset<>> endedBefore_;
};

/// A unit flag shows that a Fixpipe is done with L0C, which is all that an Mmad needs, but not that it has ended.
void AddUnitFlagEdges(const Program& program, size_t index, bool isForL0C, Graph& graph)
{
    const isa::UnitFlag* flag = UnitFlagOf(program[index].instruction.operation);
    for (size_t earlier = 0; earlier < index && flag != nullptr; ++earlier) {
        const isa::UnitFlag* release = UnitFlagOf(program[earlier].instruction.operation);
        if (release != nullptr && release->mode == isa::UnitFlag::Mode::Flip &&
            OnOneCore(program[earlier], program[index]) &&
            program[earlier].instruction.pipe != program[index].instruction.pipe &&
            (UnitsOf(*release) & UnitsOf(*flag)).any()) {
            const bool hasEnded = isForL0C || program[earlier].As<isa::Mmad>() != nullptr;
            graph.AddEdge(hasEnded ? Graph::End(earlier) : Graph::Start(earlier), Graph::Start(index));
        }
    }
}

Graph GraphOf(const Program& program, const std::vector<Signal>& signals, const std::vector<bool>& removed,
              bool isForL0C)
{
    Graph graph(program.size());
    std::map<std::pair<CoreKind, int>, std::map<Pipe, size_t>> latest;
    for (size_t index = 0; index < program.size(); ++index) {
        const Recorded& recorded = program[index];
        const Pipe pipe = recorded.instruction.pipe;
        const bool announcesStores = recorded.As<isa::CrossSet>() != nullptr && pipe == Pipe::FIX;
        const bool isBarrier = (recorded.As<isa::Barrier>() != nullptr || announcesStores) && !removed[index];
        std::map<Pipe, size_t>& ofCore = latest[{recorded.core.kind, recorded.core.index}];
        graph.AddEdge(Graph::Start(index), Graph::End(index));
        for (const auto& [itsPipe, earlier] : ofCore) {
            const auto* scalar = program[earlier].As<isa::ScalarAccess>();
            if ((isBarrier && (itsPipe == pipe || pipe == Pipe::S)) || (scalar != nullptr && !scalar->isWrite)) {
                graph.AddEdge(Graph::End(earlier), Graph::Start(index));
            } else if (itsPipe == pipe || itsPipe == Pipe::S) {
                graph.AddEdge(Graph::Start(earlier), Graph::Start(index));
            }
            if (itsPipe == pipe) {
                graph.AddEdge(Graph::End(earlier), Graph::End(index));
            }
        }
        ofCore[pipe] = index;
        AddUnitFlagEdges(program, index, isForL0C, graph);
    }
    for (const Signal& signal : signals) {
        for (size_t edge = 0; edge < signal.sets.size() * signal.waits.size() && !removed[signal.sets[0]]; ++edge) {
            graph.AddEdge(Graph::End(signal.sets[edge % signal.sets.size()]),
                          Graph::Start(signal.waits[edge / signal.sets.size()]));
        }
    }
    return graph;
}

}  // namespace

std::vector<Signal> SignalsOf(const LaunchInfo& launch, const Program& program)
{
    // A mailbox is a core and one of its flags. Its nth wait takes the nth set of each sender.
    using Mailbox = std::pair<int, int>;
    std::map<Mailbox, std::map<int, std::vector<size_t>>> sets;
    std::map<Mailbox, std::vector<size_t>> waits;
    for (size_t index = 0; index < program.size(); ++index) {
        const Recorded& recorded = program[index];
        const int core = FlatIndex(launch, recorded.core);
        if (const auto* set = recorded.As<isa::SetFlag>()) {
            sets[{core, set->event.Index()}][core].push_back(index);
        } else if (const auto* wait = recorded.As<isa::WaitFlag>()) {
            waits[{core, wait->event.Index()}].push_back(index);
        } else if (const auto* crossWait = recorded.As<isa::CrossWait>()) {
            waits[{core, isa::Event::COUNT + CounterOf(crossWait->flag)}].push_back(index);
        } else if (const auto* crossSet = recorded.As<isa::CrossSet>()) {
            const CrossRoute route = RouteOf(launch, recorded.core, crossSet->flag);
            for (const int receiver : route.receivers) {
                sets[{receiver, isa::Event::COUNT + route.counter}][core].push_back(index);
            }
        }
    }
    std::map<std::vector<size_t>, std::vector<size_t>> waitsBySets;
    for (const auto& [mailbox, takers] : waits) {
        for (size_t nth = 0; nth < takers.size(); ++nth) {
            std::vector<size_t> givers;
            for (const auto& [sender, sent] : sets.at(mailbox)) {
                givers.push_back(sent.at(nth));
            }
            waitsBySets[givers].push_back(takers[nth]);
        }
    }
    std::vector<Signal> signals;
    signals.reserve(waitsBySets.size());
    for (const auto& [givers, takers] : waitsBySets) {
        signals.push_back({givers, takers});
    }
    return signals;
}

std::vector<Conflict> ConflictsOf(const LaunchInfo& launch, const Program& program)
{
    std::vector<Conflict> conflicts;
    std::map<std::tuple<Space, int, int>, std::vector<std::pair<size_t, Runs>>> earlierUses;
    for (size_t later = 0; later < program.size(); ++later) {
        for (Runs& runs : RunsOf(program[later])) {
            for (const auto& [earlier, itsRuns] : earlierUses[runs.memory]) {
                const bool commute =
                    runs.kind == itsRuns.kind && (runs.kind == AccessKind::Read || runs.kind == AccessKind::Atomic);
                const bool isOnePipe = OnOneCore(program[earlier], program[later]) &&
                                       program[earlier].instruction.pipe == program[later].instruction.pipe;
                if (earlier != later && !commute && (!isOnePipe || CanOvertake(launch, program[later], itsRuns.kind)) &&
                    runs.Meets(itsRuns)) {
                    conflicts.emplace_back(earlier, later);
                }
            }
            earlierUses[runs.memory].emplace_back(later, runs);
        }
    }
    return conflicts;
}

bool StaysOrdered(const Program& program, const std::vector<Signal>& signals, const std::vector<Conflict>& conflicts,
                  const std::vector<bool>& removed)
{
    Graph whole = GraphOf(program, signals, removed, false);
    Graph ofL0C = GraphOf(program, signals, removed, true);
    return std::ranges::all_of(conflicts, [&](const Conflict& conflict) {
        const bool hasMmad = program[conflict.first].As<isa::Mmad>() || program[conflict.second].As<isa::Mmad>();
        Graph& graph = hasMmad ? ofL0C : whole;
        return graph.EndsBefore(conflict.first, conflict.second) || graph.EndsBefore(conflict.second, conflict.first);
    });
}

}  // namespace cubelab::test
