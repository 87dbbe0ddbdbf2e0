#include "model/timing/transfer_survey.h"

#include <bit>
#include <boost/dynamic_bitset.hpp>

#include "model/chip/timing_constants.h"

namespace cubelab::timing {
namespace {

constexpr int64_t SAMPLES_PER_TRANSFER = 8;
constexpr int64_t MOST_STRETCHES = 1 << 22;

int64_t RequestBytes(const Transfer& transfer, const TimingConstants& constants)
{
    const auto largest = static_cast<int64_t>(constants.largestRequestBytes);
    const auto alignmentOf = [&](int64_t bytes) { return int64_t{1} << std::countr_zero<uint64_t>(bytes | largest); };
    // Only an odd pitch has been seen to cost more than a request for each sector.
    const int64_t alignment =
        std::min(alignmentOf(transfer.shape.strides[0]), std::max(alignmentOf(transfer.offset), SECTOR_BYTES));
    return transfer.shape.reshapes ? std::max(alignment, static_cast<int64_t>(constants.smallestRequestBytes))
                                   : largest;
}

/// Whichever transfer asks, a stretch has the same sector in the sample.
int64_t SampledSector(uint64_t stretch, int shift)
{
    uint64_t mixed = (stretch + 1) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9;
    return static_cast<int64_t>((stretch << shift) + (mixed >> 32 & ((uint64_t{1} << shift) - 1)));
}

/// `base` is the number of the allocation's first sector, and a stretch has 2 to the `shift` of them.
void Survey(Transfer& transfer, int64_t base, int shift, int64_t requestBytes, std::vector<uint32_t>& samples)
{
    const int requestShift = std::countr_zero<uint64_t>(requestBytes);
    const int64_t runBytes = transfer.shape.runBytes;
    transfer.firstSample = samples.size();
    int64_t previous = -1;  // the sector in which the run before ended
    transfer.Whole().ForEachRun([&](int64_t begin) {
        begin += base * SECTOR_BYTES;
        const int64_t end = begin + runBytes;
        const int64_t last = (end - 1) / SECTOR_BYTES;
        const int64_t first = begin / SECTOR_BYTES + (begin / SECTOR_BYTES == previous ? 1 : 0);
        previous = last;
        transfer.requests += ((end - 1) >> requestShift) - (begin >> requestShift) + 1;
        transfer.sectorBytes += (last - first + 1) * SECTOR_BYTES;
        transfer.partialSectors += std::min<int64_t>(
            (begin % SECTOR_BYTES != 0 ? 1 : 0) + (end % SECTOR_BYTES != 0 ? 1 : 0), last - begin / SECTOR_BYTES + 1);
        for (int64_t stretch = first >> shift; stretch <= last >> shift; ++stretch) {
            if (const int64_t sector = SampledSector(stretch, shift); sector >= first && sector <= last) {
                samples.push_back(stretch);
            }
        }
    });
}

/// `spans` has the bytes in use of each allocation.
std::vector<AllocationUse> UsesOf(const Trace& trace, const std::vector<std::pair<int64_t, int64_t>>& spans)
{
    std::vector<bool> isRead(trace.transfers.size());
    for (const CoreTrace& core : trace.cores) {
        auto number = core.transfers.begin();
        for (const uint32_t index : core.program) {
            if (const Action& action = core.actions[index]; action.IsTransfer()) {
                isRead[*number] = isRead[*number] || action.type == Action::Type::Read;
                ++number;
            }
        }
    }
    std::vector<boost::dynamic_bitset<>> read;
    for (const auto& [begin, end] : spans) {
        read.emplace_back(DivideUp(end - begin, SECTOR_BYTES));
    }
    std::vector<boost::dynamic_bitset<>> written = read;
    for (size_t number = 0; number < trace.transfers.size(); ++number) {
        const Transfer& transfer = trace.transfers[number];
        boost::dynamic_bitset<>& sectors = (isRead[number] ? read : written)[transfer.allocation];
        transfer.Whole().ForEachRun([&](int64_t begin) {
            begin -= spans[transfer.allocation].first;
            const int64_t first = begin / SECTOR_BYTES;
            sectors.set(first, DivideUp(begin + transfer.shape.runBytes, SECTOR_BYTES) - first, true);
        });
    }
    const auto bytesOf = [](const auto& sectors) { return static_cast<int64_t>(sectors.count()) * SECTOR_BYTES; };
    std::vector<AllocationUse> uses;
    for (size_t allocation = 0; allocation < spans.size(); ++allocation) {
        uses.push_back({bytesOf(read[allocation]), bytesOf(read[allocation] | written[allocation])});
    }
    return uses;
}

}  // namespace

void SurveyTransfers(Trace& trace, int allocations)
{
    std::vector<std::pair<int64_t, int64_t>> spans(allocations);  // the bytes in use, from the allocation's start
    int64_t allBytes = 0;
    for (Transfer& transfer : trace.transfers) {
        const Region region = transfer.Whole();
        auto& [begin, end] = spans[transfer.allocation];
        std::tie(begin, end) = std::pair(std::min(begin, region.Begin()), std::max(end, region.End()));
        allBytes += transfer.bytes = transfer.shape.runBytes * transfer.shape.Runs();
    }
    trace.allocations = UsesOf(trace, spans);
    int64_t spanBytes = 0;
    std::ranges::for_each(spans, [&](const auto& span) { spanBytes += span.second - span.first; });
    const int64_t meanBytes = allBytes / std::max<int64_t>(std::ssize(trace.transfers), 1);
    trace.stretchBytes = static_cast<int64_t>(std::bit_floor<uint64_t>(
        std::max({SECTOR_BYTES, meanBytes / SAMPLES_PER_TRANSFER, 2 * spanBytes / MOST_STRETCHES})));
    const int shift = std::countr_zero<uint64_t>(trace.stretchBytes / SECTOR_BYTES);

    const TimingConstants& constants = FittedTiming(*trace.launch.chip->arch);
    const int64_t unit = std::max(trace.stretchBytes, static_cast<int64_t>(constants.largestRequestBytes));
    std::vector<int64_t> bases;
    int64_t next = 0;
    for (const auto& [begin, end] : spans) {
        bases.push_back((next + RoundUp(-begin, unit)) / SECTOR_BYTES);
        next += RoundUp(-begin, unit) + RoundUp(end, unit);
    }
    trace.stretches = next / trace.stretchBytes;
    for (Transfer& transfer : trace.transfers) {
        Survey(transfer, bases[transfer.allocation], shift, RequestBytes(transfer, constants), trace.samples);
        transfer.endSample = trace.samples.size();
    }
}

}  // namespace cubelab::timing
