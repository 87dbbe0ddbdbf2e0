#include "model/machine/garbage_trials.h"

#include <boost/container_hash/hash.hpp>
#include <cstring>
#include <unordered_set>

namespace cubelab {
namespace {

// A loop may read much garbage, so trials get shorter with the square of the reads that their site has made.
constexpr int64_t MOST_BEATS = 1 << 15;
constexpr int64_t FEWEST_BEATS = 32;
constexpr int64_t MOST_READS_OF_SITE = 256;

/// Repeated, these give zero, a negative number, a huge positive one, and all ones, which in a float are NaN.
constexpr uint8_t OTHER_BYTES[] = {0x00, 0xa5, 0x7b, 0xff};

/// Two runs that part must meet again within so many steps.
constexpr size_t LONGEST_DETOUR = 48;
/// Two rounds of a loop have steps in common, so it takes so many to show that they have met.
constexpr size_t AGREEING_STEPS = 16;

using Steps = std::span<const GarbageTrial::Step>;

/// The footprint of a register function can depend on data, which a trial lacks.
uint64_t ShapeOf(const Instruction& instruction, const Footprint& footprint)
{
    size_t hash = boost::hash_value(instruction.site.returnAddress);
    if (!std::holds_alternative<isa::VectorFunction>(instruction.operation)) {
        for (const Access& access : footprint) {
            boost::hash_combine(hash, boost::hash_value(std::tuple(access.region.Begin(), access.region.End(),
                                                                   access.region.runBytes)));
        }
    }
    return hash;
}

void AddValues(size_t& hash, const Operation& operation)
{
    if (const auto* map = std::get_if<isa::VectorMap>(&operation)) {
        boost::hash_combine(hash, map->scalar);
    } else if (const auto* fill = std::get_if<isa::Fill>(&operation)) {
        boost::hash_combine(hash, fill->value);
    } else if (const auto* fix = std::get_if<isa::Fixpipe>(&operation); fix != nullptr && fix->quantisation) {
        boost::hash_combine(hash, fix->quantisation->scalar);
    } else if (const auto* mmad = std::get_if<isa::Mmad>(&operation)) {
        boost::hash_combine(hash, boost::hash_value(std::tuple(mmad->k, static_cast<int>(mmad->start))));
    } else if (const auto* function = std::get_if<isa::VectorFunction>(&operation)) {
        for (const isa::RegisterStep& step : function->program->steps) {
            boost::hash_combine(hash, boost::hash_value(std::tuple(step.formula.scalar, step.lanes, step.to.address,
                                                                   step.from[0].address)));
        }
    }
}

const void* SiteOf(const GarbageTrial::Step& step) { return step.site.returnAddress; }

/// The leading steps of `a` whose calls `b` never makes.
size_t OwnSteps(Steps a, Steps b)
{
    std::unordered_set<const void*> sites;
    std::ranges::transform(b, std::inserter(sites, sites.end()), SiteOf);
    return std::ranges::find_if(a, [&](const auto& step) { return sites.contains(SiteOf(step)); }) - a.begin();
}

/// How many steps of each run surely belong to a branch that the other does not take. They differ at once.
std::pair<size_t, size_t> FindDetours(Steps a, Steps b, bool haveFinished)
{
    if (a.empty() || b.empty()) {
        return haveFinished ? std::pair(a.size(), b.size()) : std::pair<size_t, size_t>();
    }
    for (size_t total = 1; total <= LONGEST_DETOUR; ++total) {
        for (size_t inA = total - std::min(total, b.size()); inA <= std::min(total, a.size()); ++inA) {
            const Steps restOfA = a.subspan(inA);
            const Steps restOfB = b.subspan(total - inA);
            const size_t common = std::min({restOfA.size(), restOfB.size(), AGREEING_STEPS});
            const bool isEnough =
                haveFinished ? common == AGREEING_STEPS || restOfA.size() == restOfB.size() : common > 0;
            if (isEnough && std::ranges::equal(restOfA.first(common), restOfB.first(common), {},
                                               &GarbageTrial::Step::shape, &GarbageTrial::Step::shape)) {
                return {inA, total - inA};
            }
        }
    }
    return {OwnSteps(a, b), OwnSteps(b, a)};
}

}  // namespace

void GarbageTrial::UndoLog::Undo()
{
    for (; !entries_.empty(); entries_.pop_back()) {
        std::ranges::copy(entries_.back().second, entries_.back().first);
    }
}

GarbageTrial::GarbageTrial(std::byte* at, std::span<const uint8_t> value, int64_t mostBeats) : mostBeats_(mostBeats)
{
    replaced_.Keep(at, std::ssize(value));
    std::memcpy(at, value.data(), value.size());
}

void GarbageTrial::DigestStore()
{
    if (const std::span store = std::exchange(lastStore_, {}); !store.empty()) {
        const std::string_view bytes(reinterpret_cast<const char*>(store.data()), store.size());
        steps_.back().digest ^= std::hash<std::string_view>()(bytes);
    }
}

void GarbageTrial::Issuing(const Instruction& instruction, const Footprint& footprint)
{
    DigestStore();
    hasAwaitedOthers_ |= std::holds_alternative<isa::CrossWait>(instruction.operation);
    if (std::visit([]<class Op>(const Op&) { return isa::Ordering<Op>; }, instruction.operation)) {
        return;
    }
    const auto* scalar = std::get_if<isa::ScalarAccess>(&instruction.operation);
    if (scalar == nullptr) {
        // It may overwrite them, and a later read must not find the garbage there.
        stores_.Undo();
        replaced_.Undo();
    } else if (!scalar->isWrite && scalar->at.space == Space::GM && hasAwaitedOthers_) {
        mostBeats_ = 0;  // what it finds would depend on the host's threads
    }
    size_t digest = ShapeOf(instruction, footprint);
    Step& step = steps_.emplace_back(instruction.site, digest, 0, hasReadStale_);
    AddValues(digest, instruction.operation);
    step.digest = digest;
    for (const auto& [kind, region, padding, site] : footprint) {
        if (kind != AccessKind::Read) {
            step.writes.push_back(region);
        }
        if (IsCubeBuffer(region.start.space)) {
            continue;
        }
        auto& [begin, end] = unwritten_[region.start.space == Space::GM ? 1 : 0];
        if (kind == AccessKind::Read) {
            hasReadStale_ |= scalar != nullptr && region.Begin() < end && begin < region.End();
        } else if (scalar == nullptr) {
            begin = std::min(begin, region.Begin());
            end = std::max(end, region.End());
        }
    }
}

void GarbageTrial::BeforeAccess(std::byte* at, int64_t bytes, bool isWrite)
{
    if (isWrite) {
        stores_.Keep(at, bytes);
        lastStore_ = {at, static_cast<size_t>(bytes)};
    }
}

void GarbageTrial::End(bool hasFinished)
{
    DigestStore();
    stores_.Undo();
    statics_.Undo();
    replaced_.Undo();
    hasFinished_ = hasFinished;
}

bool ScalarFollower::Prepare(const void* site, std::byte* at, isa::GarbageRead& read)
{
    at_ = at;
    read_ = std::exchange(read, {});
    readsOfSite_ = ++reads_[site];
    return readsOfSite_ <= MOST_READS_OF_SITE;
}

void ScalarFollower::RunTrials(TrapGuard& guard, Core& core)
{
    const auto run = [&](std::span<const uint8_t> value) {
        GarbageTrial trial(at_, value, std::max(FEWEST_BEATS, MOST_BEATS / readsOfSite_ / readsOfSite_));
        core.Try(trial, [&] {
            const auto outcome = guard.Resume(core);
            const auto* pause = std::get_if<Core::Pause>(&outcome);
            if (pause == nullptr) {
                trial.Fail();
            }
            trial.End(pause != nullptr && *pause == Core::Pause::Finished);
        });
        return trial;
    };
    const auto* bytes = reinterpret_cast<const uint8_t*>(at_);
    const std::vector found(bytes, bytes + read_.bits.size());
    const GarbageTrial actual = run(found);
    isa::GarbageUse use = {.isUnused = actual.HasFinished()};
    for (const uint8_t filler : OTHER_BYTES) {
        std::vector<uint8_t> value(found.size());
        std::ranges::transform(found, read_.bits, value.begin(),
                               [&](uint8_t byte, uint8_t bits) { return (byte & ~bits) | (filler & bits); });
        if (value != found) {
            Compare(actual, run(value), use);
        }
    }
    // A shorter trial that finds nothing says little.
    use.isUnused = !use.isFollowed && !use.otherStore && (use.isUnused || readsOfSite_ > 1);
    read_.conclude(use);
}

isa::Dependence& ScalarFollower::DependenceOf(const GarbageTrial& actual, size_t step)
{
    Expected& expected = expected_[next_ + step];
    if (const uint64_t shape = actual.Steps()[step].shape; expected.dependence == nullptr || expected.shape != shape) {
        expected = {shape, &dependences_.emplace_back(read_.mark)};
    }
    return *expected.dependence;
}

void ScalarFollower::Compare(const GarbageTrial& actual, const GarbageTrial& other, isa::GarbageUse& use)
{
    Steps ours = actual.Steps();
    Steps theirs = other.Steps();
    const bool haveFinished = actual.HasFinished() && other.HasFinished();
    use.isUnused &= haveFinished;
    use.causesFault |= actual.HasFailed() && !actual.HasReadStale() && !other.HasFailed();
    while (haveFinished && !ours.empty() && !theirs.empty() && ours.back().digest == theirs.back().digest) {
        ours = ours.first(ours.size() - 1);
        theirs = theirs.first(theirs.size() - 1);
    }
    const auto writes = [](const GarbageTrial::Step& step) { return !step.writes.empty(); };
    size_t fork = 0;  // among our steps
    size_t left = 0;
    Steps taken;
    // Past a branch that only reads, the two can be compared again.
    do {
        fork += left;
        theirs = theirs.subspan(taken.size());
        // As long as both make the same calls, only arguments can differ.
        for (; fork < ours.size() && !theirs.empty() && SiteOf(ours[fork]) == SiteOf(theirs[0]); ++fork) {
            if (ours[fork].digest != theirs[0].digest) {
                DependenceOf(actual, fork).differs = use.isFollowed = true;
            }
            theirs = theirs.subspan(1);
        }
        const auto [inOurs, inTheirs] = FindDetours(ours.subspan(fork), theirs, haveFinished);
        left = inOurs;
        taken = theirs.first(inTheirs);
        // After a stale read the real core may not come to that branch at all.
        if (left + taken.size() == 0 || (left > 0 ? ours[fork] : taken[0]).followsStaleRead) {
            use.isUnused &= fork == ours.size() && theirs.empty();
            return;
        }
    } while (std::ranges::none_of(ours.subspan(fork, left), writes) && std::ranges::none_of(taken, writes));
    use.isUnused = false;
    const bool writesItself = std::ranges::any_of(ours.subspan(fork, left), writes);
    use.isFollowed |= writesItself;
    for (size_t step = fork; step < fork + left; ++step) {
        DependenceOf(actual, step).differs = true;
    }
    for (const GarbageTrial::Step& step : taken) {
        for (const Region& write : step.writes) {
            if (write.start.space == Space::GM && !writesItself) {
                use.otherStore = step.site;
            } else if (write.start.space == Space::UB && fork < actual.Steps().size()) {
                DependenceOf(actual, fork).otherWrites.push_back(write);
                use.isFollowed = true;
            }
        }
    }
}

const isa::Dependence* ScalarFollower::Next(const Instruction& instruction, const Footprint& footprint)
{
    const auto entry = expected_.extract(next_++);
    return entry && entry.mapped().shape == ShapeOf(instruction, footprint) ? entry.mapped().dependence : nullptr;
}

std::variant<Core::Pause, Finding> GarbageTrials::Resume(TrapGuard& guard, Core& core)
{
    for (;;) {
        std::unique_lock gate(gate_);
        std::shared_lock turn(turns_);
        gate.unlock();
        auto outcome = guard.Resume(core);
        if (const auto* pause = std::get_if<Core::Pause>(&outcome);
            pause == nullptr || *pause != Core::Pause::ReadGarbage) {
            return outcome;
        }
        turn.unlock();
        gate.lock();
        const std::lock_guard alone(turns_);
        core.Follower().RunTrials(guard, core);
    }
}

}  // namespace cubelab
