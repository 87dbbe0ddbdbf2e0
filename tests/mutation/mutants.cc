#include "tests/mutation/mutants.h"

#include <fmt/format.h>

#include <map>

#include "model/report/source_location.h"
#include "tests/mutation/order_graph.h"

namespace cubelab::test {
namespace {

enum class Removed : uint8_t { Set, Wait, Pair, Barrier };
constexpr const char* REMOVED_NAMES[] = {"set", "wait", "pair", "barrier"};

using Mutant = std::tuple<Removed, uint64_t, uint64_t>;

/// A mutant counts as reported if it is in any of the launches that have it.
struct Score {
    std::map<Mutant, bool> isReported;

    ~Score()
    {
        std::map<Removed, std::array<int, 2>> counts;
        for (const auto& [mutant, reported] : isReported) {
            ++counts[std::get<0>(mutant)][reported ? 0 : 1];
        }
        for (const auto& [removed, count] : counts) {
            fmt::print("mutants without a {}: {} reported, {} redundant\n", REMOVED_NAMES[static_cast<int>(removed)],
                       count[0], count[1]);
        }
    }
} score;

/// The places of the instructions that each mutant lacks.
std::map<Mutant, std::vector<size_t>> MutantsOf(const Program& program, const std::vector<Signal>& signals)
{
    std::map<Mutant, std::vector<size_t>> mutants;
    for (const auto& [sets, waits] : signals) {
        std::vector<size_t>& pair = mutants[{Removed::Pair, program[sets[0]].path, program[waits[0]].path}];
        for (const auto& [removed, places] : {std::pair(Removed::Set, sets), std::pair(Removed::Wait, waits)}) {
            for (const size_t place : places) {
                mutants[{removed, program[place].path, 0}].push_back(place);
                pair.push_back(place);
            }
        }
    }
    for (size_t place = 0; place < program.size(); ++place) {
        if (program[place].As<isa::Barrier>() != nullptr) {
            mutants[{Removed::Barrier, program[place].path, 0}].push_back(place);
        }
    }
    return mutants;
}

}  // namespace

std::string FirstMisjudgedMutant(const Recording& recording)
{
    const Program& program = recording.Whole();
    const std::vector<Signal> signals = SignalsOf(recording.Info(), program);
    const std::vector<Conflict> conflicts = ConflictsOf(recording.Info(), program);
    if (recording.IsReported(program) ||
        !StaysOrdered(program, signals, conflicts, std::vector<bool>(program.size()))) {
        return "the kernel has a race as it stands, once the compiler adds no synchronisation";
    }
    for (const auto& [mutant, places] : MutantsOf(program, signals)) {
        if (score.isReported[mutant]) {
            continue;
        }
        std::vector<bool> removed(program.size());
        std::ranges::for_each(places, [&](size_t place) { removed[place] = true; });
        Program rest;
        std::ranges::copy_if(program, std::back_inserter(rest),
                             [&](const Recorded& recorded) { return !removed[&recorded - program.data()]; });
        // Half of a pair is never redundant.
        const Removed what = std::get<0>(mutant);
        const bool isRedundant =
            (what == Removed::Pair || what == Removed::Barrier) && StaysOrdered(program, signals, conflicts, removed);
        score.isReported[mutant] = recording.IsReported(rest);
        if (score.isReported[mutant] == isRedundant) {
            return fmt::format("without the {} at {} the checker {}", REMOVED_NAMES[static_cast<int>(what)],
                               ToString(Locate(program[places[0]].instruction.site.returnAddress)[0]),
                               isRedundant ? "gives a false alarm" : "is silent");
        }
    }
    return "";
}

}  // namespace cubelab::test
