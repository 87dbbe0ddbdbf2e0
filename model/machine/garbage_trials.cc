#include "model/machine/garbage_trials.h"

#include <boost/container_hash/hash.hpp>
#include <cstring>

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

using Steps = std::span<const GarbageTrial::Step>;

/// The footprint of a register function can depend on data, which a trial lacks.
uint64_t ShapeOf(const Instruction& instruction, const Footprint& footprint)
{
    size_t hash = boost::hash_value(instruction.site.returnAddress);
    if (!std::holds_alternative<isa::VectorFunction>(instruction.operation)) {
        for (const Access& access : footprint) {
            boost::hash_combine(hash, std::tuple(access.region.Begin(), access.region.End(), access.region.runBytes));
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
        boost::hash_combine(hash, std::tuple(mmad->k, static_cast<int>(mmad->start)));
    } else if (const auto* function = std::get_if<isa::VectorFunction>(&operation)) {
        for (const isa::RegisterStep& step : function->program->steps) {
            boost::hash_combine(hash, std::tuple(step.formula.scalar, step.lanes, step.to.address, step.from[0].address));
        }
    }
}

/// How many steps of each run come before they agree again, or have both ended.
std::optional<std::pair<size_t, size_t>> FindDetours(Steps a, Steps b, bool haveFinished)
{
    for (size_t total = 1; total <= LONGEST_DETOUR; ++total) {
        for (size_t inA = total - std::min(total, b.size()); inA <= std::min(total, a.size()); ++inA) {
            const size_t inB = total - inA;
            if (inA < a.size() && inB < b.size() && a[inA].digest == b[inB].digest) {
                return std::pair(inA, inB);
            }
        }
    }
    if (!a.empty() && !b.empty() && a[0].site.returnAddress == b[0].site.returnAddress) {
        return std::pair(1, 1);
    }
    return haveFinished ? std::optional(std::pair(a.size(), b.size())) : std::nullopt;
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
        if (IsCubeBuffer(region.start.space)) {
            continue;
        }
        auto& [begin, end] = unwritten_[region.start.space == Space::GM ? 1 : 0];
        if (kind == AccessKind::Read) {
            hasReadStale_ |= scalar != nullptr && region.Begin() < end && begin < region.End();
            continue;
        }
        step.writes.push_back(region);
        if (scalar == nullptr) {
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

bool ScalarFollower::Prepare(const void* site, std::byte* at, isa::GarbageRead read)
{
    at_ = at;
    read_ = std::move(read);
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
    const Steps ours = actual.Steps();
    const Steps theirs = other.Steps();
    use.isUnused &= other.HasFinished();
    use.causesFault |= actual.HasFailed() && !actual.HasReadStale() && !other.HasFailed();
    for (size_t i = 0, j = 0; i < ours.size() || j < theirs.size();) {
        if (i < ours.size() && j < theirs.size() && ours[i].digest == theirs[j].digest) {
            ++i;
            ++j;
            continue;
        }
        const auto detours = FindDetours(ours.subspan(i), theirs.subspan(j), actual.HasFinished() && other.HasFinished());
        if (!detours) {
            use.isUnused = false;
            return;
        }
        const Steps left = ours.subspan(i, detours->first);
        const Steps taken = theirs.subspan(j, detours->second);
        const auto siteOf = [](const GarbageTrial::Step& step) { return step.site.returnAddress; };
        const bool branches = !std::ranges::equal(left, taken, {}, siteOf, siteOf);
        // After a stale read the real core may not come to that branch at all.
        if (branches && (left.empty() ? taken : left).front().followsStaleRead) {
            use.isUnused = false;
            return;
        }
        for (size_t step = i; step < i + left.size(); ++step) {
            DependenceOf(actual, step).differs = use.isFollowed = true;
        }
        for (const GarbageTrial::Step& step : branches ? taken : Steps()) {
            for (const Region& write : step.writes) {
                if (write.start.space == Space::GM && left.empty()) {
                    use.otherStore = step.site;
                } else if (write.start.space == Space::UB && i < ours.size()) {
                    DependenceOf(actual, i).otherWrites.push_back(write);
                    use.isFollowed = true;
                }
            }
        }
        i += left.size();
        j += taken.size();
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
        if (const auto* pause = std::get_if<Core::Pause>(&outcome); pause == nullptr || *pause != Core::Pause::ReadGarbage) {
            return outcome;
        }
        turn.unlock();
        gate.lock();
        const std::lock_guard alone(turns_);
        core.Follower().RunTrials(guard, core);
    }
}

}  // namespace cubelab
