#include "model/machine/bounds.h"

#include <fmt/format.h>
#include <link.h>

#include "model/machine/pooled_blocks.h"

namespace cubelab {
namespace {

constexpr int64_t SMALL_ADDRESS = ON_CHIP_WINDOW;

const char* Verb(const Access& access) { return access.kind == AccessKind::Read ? "reads" : "writes"; }

std::string Size(int64_t bytes)
{
    return bytes % KIB == 0 ? fmt::format("{} KiB", bytes / KIB) : fmt::format("{} bytes", bytes);
}

Finding OutsideBuffer(const Access& access, int64_t capacity)
{
    const Region& region = access.region;
    const int64_t span = region.End() - region.Begin();
    const char* space = Name(region.start.space);
    Finding finding = {FindingKind::Bounds, fmt::format("{} bytes [{}, {}) of {}, which holds {}", Verb(access),
                                                        region.Begin(), region.End(), space, Size(capacity))};
    if (span > capacity) {
        finding.fix = fmt::format("it needs {}: use a tile at most {:.3g} times as large, or check its strides",
                                  Size(span), static_cast<double>(capacity) / static_cast<double>(span));
    } else if (region.Begin() >= 0) {
        finding.fix = fmt::format("its {} fit when they start at byte {} or below", Size(span), capacity - span);
    }
    return finding;
}

/// `begin` and `end` count from the start of the allocation.
Violation OutsideAllocation(const Architecture& arch, const Access& access, int64_t begin, int64_t end,
                            const Allocation& allocation)
{
    const int64_t bytes = allocation.bytes;
    Finding finding = {
        FindingKind::Bounds,
        fmt::format("{} bytes [{}, {}) of a GM allocation of {} bytes, {} {}", Verb(access), begin, end, bytes,
                    begin < 0 ? -begin : end - bytes, begin < 0 ? "before its start" : "past its end")};
    const bool isRead = access.kind == AccessKind::Read;
    const bool startsInOrAfter = 0 <= begin && begin < end;
    // The vendor's samples round a matrix up to whole fractals as they read it, and the card lets them (observed).
    if (startsInOrAfter && begin < bytes && end - bytes <= std::min(access.paddingBytes, GlobalMemory::MIN_MARGIN)) {
        finding.severity = Severity::Warning;
        finding.fix =
            "the extra rows only fill the last fractal, but nothing guarantees that they can be read: copy the "
            "real rows, or pad the allocation";
        return {std::move(finding), false};
    }
    // The runtime pads an allocation to whole blocks, and on dav-2201 adds one more (documented). Where it does not,
    // that block is mapped all the same (assumed). Further out the card may fault.
    const int64_t padded = RoundUp(bytes, BLOCK_BYTES);
    const int64_t pooledBytes = PooledBlockBytes(allocation.begin);
    const bool staysInPooledBlock = end <= pooledBytes;
    // A pool is mapped 2 MiB or more at a time, so the card seldom faults, and tests that ship pass there (observed).
    if (pooledBytes > 0 && !staysInPooledBlock && startsInOrAfter && begin < bytes &&
        end - bytes <= GlobalMemory::MIN_MARGIN) {
        finding.fix = "on the card it reaches other tensors, or faults: check the length, or make the tensor larger";
        return {std::move(finding), false};
    }
    if (!startsInOrAfter || (end > padded + BLOCK_BYTES && !staysInPooledBlock)) {
        return {std::move(finding)};
    }
    if (isRead && (end <= padded || staysInPooledBlock || arch.Has(Feature::SpareGmBlock))) {
        finding.severity = Severity::Warning;
        finding.fix = "it reads the allocation's padding, whose value is undefined: check the index";
    } else {
        finding.fix = "check the index, or make the allocation larger";
    }
    return {std::move(finding), false};
}

}  // namespace

const StaticData::Segment* StaticData::Find(int64_t begin, int64_t end)
{
    if (segments_.empty()) {
        dl_iterate_phdr(
            [](dl_phdr_info* binary, size_t, void* segments) {
                for (const auto& header : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
                    const auto first = static_cast<int64_t>(binary->dlpi_addr + header.p_vaddr);
                    if (header.p_type == PT_LOAD) {
                        static_cast<std::vector<Segment>*>(segments)->push_back(
                            {first, first + static_cast<int64_t>(header.p_memsz), (header.p_flags & PF_W) != 0});
                    }
                }
                return 0;
            },
            &segments_);
    }
    const auto found = std::ranges::find_if(segments_, [&](Segment s) { return s.begin <= begin && end <= s.end; });
    return found == segments_.end() ? nullptr : &*found;
}

bool BoundsCheck::IsStaticData(int64_t address, int64_t bytes, bool isWrite)
{
    if (memory_.Around(address)) {
        return false;
    }
    const StaticData::Segment* segment = staticData_.Find(address, address + bytes);
    return segment != nullptr && (segment->writable || !isWrite);
}

std::optional<Violation> BoundsCheck::Check(const Access& access, bool isScalar)
{
    const Region& region = access.region;
    if (region.start.space != Space::GM) {
        return Violation{OutsideBuffer(access, arch_.Capacity(region.start.space))};
    }
    std::optional<Allocation> allocation = memory_.Around(region.start.address);
    if (!allocation) {
        allocation = memory_.Around(region.start.tensorBegin);
    }
    if (allocation) {
        std::shift_right(recent_.begin(), recent_.end(), 1);
        recent_[0] = *allocation;
        const int64_t bytes = allocation->bytes;
        const int64_t begin = region.Begin() - static_cast<int64_t>(allocation->begin);
        const int64_t end = region.End() - static_cast<int64_t>(allocation->begin);
        // The runtime pads an allocation to whole blocks (documented). Copies rely on it, and so do wide loads.
        const bool mayUsePadding = !isScalar || (access.kind == AccessKind::Read && begin < bytes);
        if (0 <= begin && begin < end && end <= (mayUsePadding ? RoundUp(bytes, BLOCK_BYTES) : bytes)) {
            return std::nullopt;
        }
        return OutsideAllocation(arch_, access, begin, end, *allocation);
    }
    // A table of constants in the kernel's source is in GM too.
    const StaticData::Segment* segment = staticData_.Find(region.Begin(), region.End());
    if (segment != nullptr && !segment->writable && access.kind == AccessKind::Read) {
        return std::nullopt;
    }
    const bool isSmall = region.start.address >= 0 && region.start.address < SMALL_ADDRESS;
    return Violation{{FindingKind::Bounds,
                      fmt::format("{} {} at address {:#x}, which is in no GM allocation", Verb(access),
                                  Size(region.End() - region.Begin()), static_cast<uint64_t>(region.start.address)),
                      {},
                      isSmall ? "the pointer is null, or the GlobalTensor was never given its buffer"
                              : "pass memory from aclrtMalloc that has not been freed, not a host pointer"}};
}

}  // namespace cubelab
