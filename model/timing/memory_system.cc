#include "model/timing/memory_system.h"

#include <span>

namespace cubelab::timing {
namespace {

std::span<const uint32_t> SamplesOf(const Trace& trace, const Transfer& transfer)
{
    return {trace.samples.data() + transfer.firstSample, trace.samples.data() + transfer.endSample};
}

}  // namespace

MemorySystem::MemorySystem(const Trace& trace, const TimingConstants& constants)
    : trace_(trace),
      constants_(constants),
      l2Path_(constants.L2BytesPerCycle(*trace.launch.chip)),
      hbmPath_(constants.HbmBytesPerCycle(*trace.launch.chip)),
      l2_(trace.stretches, std::max<int64_t>(static_cast<int64_t>(CapacityBytes()) / trace.stretchBytes, 1)),
      histories_(trace.transfers.size()),
      isWrittenFirst_(trace.allocations.size())
{
}

double MemorySystem::CapacityBytes() const
{
    return static_cast<double>(trace_.launch.chip->l2Mebibytes * MIB) * std::min(constants_.l2UsableShare, 1.0);
}

void MemorySystem::NoteUse(const Transfer& transfer, History& history, bool isWrite)
{
    history.wasUsed = true;
    isWrittenFirst_[transfer.allocation] = isWrittenFirst_[transfer.allocation].value_or(isWrite);
}

Completion MemorySystem::Read(uint32_t number, double start)
{
    const Transfer& transfer = trace_.transfers[number];
    History& history = histories_[number];
    const std::span<const uint32_t> samples = SamplesOf(trace_, transfer);
    int missed = 0;
    int arriving = 0;  // which another core has asked for a moment ago
    int writtenBack = 0;
    double arrival = 0;
    for (const uint32_t sample : samples) {
        L2Cache::Sector& sector = l2_[sample];
        if (!sector.isHeld) {
            ++missed;
            sector.arrival = -1;
        } else if (sector.arrival > start) {
            ++arriving;
            arrival = std::max<double>(arrival, sector.arrival);
        }
        writtenBack += l2_.Use(sample) ? 1 : 0;
    }
    // A transfer too small to be in the sample misses the first time.
    const double firstTime = history.wasUsed || isWarm_ ? 0 : 1;
    const double missShare = samples.empty() ? firstTime : 1.0 * missed / std::ssize(samples);
    const double slowShare = samples.empty() ? firstTime : 1.0 * (missed + arriving) / std::ssize(samples);
    NoteUse(transfer, history, false);

    const auto bytes = static_cast<double>(transfer.bytes);
    const auto requests = static_cast<double>(transfer.requests);
    const double missRate = transfer.shape.reshapes ? constants_.toNzMissBytesPerCycle : constants_.missBytesPerCycle;
    const double hitCycles = std::max(requests * constants_.hitRequestCycles, bytes / constants_.hitBytesPerCycle);
    const double missCycles = std::max({hitCycles, requests * constants_.missRequestCycles, bytes / missRate});
    double cycles = hitCycles + slowShare * (missCycles - hitCycles);
    const double overlap = std::clamp((history.free - start) / cycles, 0.0, 1.0);
    history.readers = static_cast<float>(history.readers * overlap + 1);
    cycles *= 1 + constants_.sameAddressShare * (history.readers - 1);

    start += constants_.gmSetupCycles;
    const double missedBytes = missShare * static_cast<double>(transfer.sectorBytes);
    const double free = std::max({l2Path_.Carry(start, static_cast<double>(transfer.sectorBytes), cycles), arrival,
                                  hbmPath_.Carry(start, missedBytes + WriteBackBytes(writtenBack), cycles)});
    for (size_t index = 0; index < samples.size() && missed > 0; ++index) {
        float& due = l2_[samples[index]].arrival;
        due = due < 0 ? static_cast<float>(free) : due;
    }
    history.free = start + cycles;
    traffic_.readBytes += bytes;
    traffic_.missedBytes += missShare * bytes;
    return {free, free + constants_.gmLatencyCycles + slowShare * constants_.missLatencyCycles};
}

Completion MemorySystem::Write(uint32_t number, double start)
{
    const Transfer& transfer = trace_.transfers[number];
    int writtenBack = 0;
    for (const uint32_t sample : SamplesOf(trace_, transfer)) {
        writtenBack += l2_.Use(sample) ? 1 : 0;
        l2_[sample].isDirty = true;
        l2_[sample].arrival = 0;
    }
    NoteUse(transfer, histories_[number], true);
    const auto bytes = static_cast<double>(transfer.bytes);
    const double cycles = std::max(bytes / constants_.writeBytesPerCycle,
                                   static_cast<double>(transfer.requests) * constants_.hitRequestCycles) +
                          static_cast<double>(transfer.partialSectors) * constants_.partialWriteCycles;
    start += constants_.gmSetupCycles;
    const double free = std::max(l2Path_.Carry(start, static_cast<double>(transfer.sectorBytes), cycles),
                                 hbmPath_.Carry(start, WriteBackBytes(writtenBack), cycles));
    traffic_.writtenBytes += bytes;
    return {free, free + constants_.gmLatencyCycles};
}

bool MemorySystem::FillL2()
{
    if (static_cast<double>(trace_.stretches * trace_.stretchBytes) > CapacityBytes()) {
        return false;
    }
    std::ranges::for_each(trace_.samples, [&](uint32_t sample) { l2_.Use(sample); });
    isWarm_ = true;
    return true;
}

void MemorySystem::Restart()
{
    l2_.RestartClock();
    l2Path_ = Bandwidth(l2Path_.BytesPerCycle());
    hbmPath_ = Bandwidth(hbmPath_.BytesPerCycle());
    std::ranges::fill(histories_, History{});
    traffic_ = {};
    isWarm_ = true;
}

Traffic MemorySystem::GetTraffic() const
{
    Traffic traffic = traffic_;
    double inputBytes = 0;
    for (size_t number = 0; number < trace_.allocations.size(); ++number) {
        // What the launch writes and then reads is a workspace, which another kernel might do without.
        const AllocationUse& use = trace_.allocations[number];
        if (use.readBytes == 0 || !isWrittenFirst_[number].value_or(false)) {
            traffic.necessaryBytes += static_cast<double>(use.usedBytes);
            inputBytes += static_cast<double>(use.readBytes);
        }
    }
    traffic.necessaryHbmBytes = std::max(inputBytes - (isWarm_ ? CapacityBytes() : 0), 0.0);
    traffic.hbmBytes = hbmPath_.CarriedBytes();
    traffic.l2BytesPerCycle = l2Path_.BytesPerCycle();
    traffic.hbmBytesPerCycle = hbmPath_.BytesPerCycle();
    return traffic;
}

}  // namespace cubelab::timing
