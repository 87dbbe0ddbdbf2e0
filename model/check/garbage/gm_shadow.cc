#include "model/check/garbage/gm_shadow.h"

#include <fmt/format.h>

namespace cubelab::check {
namespace {

/// The runs of an allocation that have one mark.
struct Spots {
    int64_t bytes = 0;
    int64_t longest = 0;
    int64_t shortest = INT64_MAX;
    int64_t begin = INT64_MAX;
    int64_t end = 0;
    int64_t firstColumn = INT64_MAX;  // in bytes
    int64_t endColumn = 0;

    void Add(int64_t from, int64_t to, int64_t pitch)
    {
        bytes += to - from;
        longest = std::max(longest, to - from);
        shortest = std::min(shortest, to - from);
        begin = std::min(begin, from);
        end = std::max(end, to);
        if (pitch > 0) {
            const bool wraps = from / pitch != (to - 1) / pitch;
            firstColumn = std::min(firstColumn, wraps ? 0 : from % pitch);
            endColumn = std::max(endColumn, wraps ? pitch : (to - 1) % pitch + 1);
        }
    }
};

std::string Where(const Spots& spots, const std::optional<GmShadow::Store>& store)
{
    std::string inBytes = fmt::format("{} bytes in [{:#x}, {:#x})", spots.bytes, spots.begin, spots.end);
    if (!store || (store->pitch == 0 && store->type == DType::Uint8)) {
        return inBytes;
    }
    const auto values = [&](int64_t bytes) { return bytes * 8 / Bits(store->type); };
    if (store->pitch == 0) {
        return fmt::format("{} of its {} values, from index {} to {} ({})",
                           DivideUp(spots.bytes * 8, Bits(store->type)), Name(store->type), values(spots.begin),
                           (spots.end * 8 - 1) / Bits(store->type), inBytes);
    }
    return fmt::format("{} values in rows {} to {}, columns {} to {} (at a pitch of {})", values(spots.bytes),
                       spots.begin / store->pitch, (spots.end - 1) / store->pitch, values(spots.firstColumn),
                       values(spots.endColumn) - 1, values(store->pitch));
}

/// Cores that store with the scalar unit each need lines of their own, and so leave equal gaps up to the next line.
bool ArePaddedLines(const Spots& gaps, int64_t allocationBytes)
{
    constexpr int64_t LINE_BYTES = 64;
    const int64_t count = gaps.bytes / gaps.longest;
    return count > 1 && gaps.shortest == gaps.longest && gaps.end == allocationBytes &&
           allocationBytes % (count * LINE_BYTES) == 0;
}

}  // namespace

GmShadow::GmShadow(int64_t bytes, bool defined) : bytes(bytes), shadow(RoundUp(bytes, BLOCK_BYTES))
{
    shadow.Define(defined ? ByteExtent::Dense(0, shadow.Bytes()) : ByteExtent::Dense(bytes, shadow.Bytes() - bytes));
}

void GmShadow::Define(int64_t offset, int64_t count)
{
    shadow.Define(ByteExtent::Dense(offset, offset + count == bytes ? shadow.Bytes() - offset : count));
}

void GmShadow::NoteStore(const CoreStep& step, const Touch& touch)
{
    Store store = {step.instruction.site, touch.start->type, 0, false, step.launch.number, step.coreIndex};
    store.isScalar = step.As<isa::ScalarAccess>() != nullptr;
    if (const auto* fix = step.As<isa::Fixpipe>()) {
        store.isFractal = fix->StoresFractals();
        store.pitch = fix->StoresRows() ? fix->toRowStride : store.isFractal ? 0 : fix->toGroupStride;
    } else if (const auto* copy = step.As<isa::Copy>(); copy != nullptr && copy->axes[0].count > 1) {
        store.pitch = std::max<int64_t>(copy->axes[0].toStride, 0);
    }
    if (step.As<isa::Fixpipe>() == nullptr) {
        const auto* copy = step.As<isa::Copy>();
        shortestCopiedRun = std::min(shortestCopiedRun, copy != nullptr ? copy->runBytes : touch.extent.runBytes);
    }
    // One that knows its rows says most. Which core comes last depends on the host's threads.
    const auto rank = [](const Store& some) {
        return std::tuple(some.pitch > 0 || some.isFractal, some.launch, -some.core);
    };
    if (!lastStore || rank(store) >= rank(*lastStore)) {
        lastStore = store;
    }
    lastStoringLaunch = store.launch;
}

/// The groups of a grouped matmul may cover fewer rows than its output has room for, and a list of zeros none. A kernel
/// that copies rows to the places that a list names may skip any, but only whole ones.
bool GmShadow::MayBeSkipped(int64_t shortest, int64_t total, bool isEnd) const
{
    return total == bytes ? lists == Lists::WithZero : lists != Lists::None && (isEnd || shortest >= shortestCopiedRun);
}

void GmShadow::ReportGarbage(const ByteExtent& extent, const CallSite* copy, Origins& origins, Tally& tally) const
{
    std::map<Mark, Spots> byMark;
    // The calls of an unrolled loop have a mark each, and are one finding.
    std::map<std::string, Mark> firstOf;
    std::array<Mark, UNWRITTEN + 1> standIns = {};
    standIns[UNWRITTEN] = UNWRITTEN;
    shadow.ForEachGarbage(extent, [&](int64_t begin, int64_t end, Mark mark) {
        // The bits after the last result of a byte are there only to fill it.
        if (const uint8_t bits = origins.BitsOf(mark); bits != ALL_BITS && (bits | (bits - 1)) == ALL_BITS) {
            return;
        }
        if (standIns[mark] == CLEAN) {
            standIns[mark] = firstOf.emplace(IdentityOf(origins.Of(mark).finding), mark).first->second;
        }
        byMark[standIns[mark]].Add(begin, end, lastStore ? lastStore->pitch : 0);
    });
    for (const auto& [mark, spots] : byMark) {
        if (mark == UNWRITTEN && copy == nullptr) {
            continue;
        }
        const std::string where = Where(spots, lastStore);
        Finding finding = origins.Of(mark).finding;
        if (mark == UNWRITTEN) {
            finding = {FindingKind::Output,
                       fmt::format("{} returns output that was never written: {}", copy->api, where),
                       {{copy->returnAddress}},
                       "check that the tiles of all cores cover the output, and that an empty sum still stores zeros"};
            if (lastStore) {
                finding.sites.push_back(
                    {lastStore->site.returnAddress, fmt::format("{} wrote the rest", lastStore->site.api)});
            }
            if (lastStore && lastStore->site.api == std::string_view("DataCopyPad") &&
                BytesOf(lastStore->type, bytes - spots.bytes) == bytes) {
                finding.fix = "the blockLen of DataCopyPad counts bytes, and not values";
            } else if (lastStore && lastStore->isScalar && ArePaddedLines(spots, bytes)) {
                finding.severity = Severity::Warning;
                finding.fix = "if the rest of each cache line is only padding, clear the output before the launch";
            } else if (MayBeSkipped(spots.shortest, spots.bytes, spots.longest == spots.bytes && spots.end == bytes)) {
                finding.severity = Severity::Warning;
                finding.fix = "if the kernel's list is meant to leave these out, clear the output before the launch";
            }
        } else {
            finding.message += fmt::format(". This spoils the output: {}", where);
        }
        // Less than a fractal of an NZ result may be padding that Mmad was asked to compute.
        if (lastStore && lastStore->isFractal &&
            spots.longest < FRACTAL_ROWS * BytesOf(lastStore->type, std::max(FRACTAL_ROWS, C0(lastStore->type)))) {
            finding.severity = Severity::Warning;
        }
        const void* site = finding.sites.empty() ? nullptr : finding.sites[0].returnAddress;
        tally.Note({Name(finding.kind), site, finding.sites.empty() ? nullptr : finding.sites.back().returnAddress}, 0,
                   [&] { return finding; });
    }
}

}  // namespace cubelab::check
