#include "model/check/host/pending_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <ranges>

namespace cubelab::check {
namespace {

/// Beyond these the oldest are forgotten, which can hide a race but not invent one.
constexpr size_t MAX_USES = 128;
constexpr size_t MAX_CLOSED_RANGES = 16;

int64_t PageOf(int64_t offset) { return offset & -int64_t{getpagesize()}; }

}  // namespace

void PendingMemory::Add(const HostWork& work, int64_t tick, int64_t workNumber, AccessKind kind,
                        const ByteExtent& extent)
{
    const auto same = std::find_if(uses.rbegin(), uses.rend(), [&](const PendingUse& use) {
        return use.kind == kind && use.tick == tick && use.work.stream == work.stream && use.work.site == work.site &&
               !use.isOfFormerOwner && (use.number == workNumber || use.work.name == work.name);
    });
    if (same != uses.rend()) {
        same->number = workNumber;
        return same->bytes.Add(extent);
    }
    if (uses.size() == MAX_USES) {
        uses.erase(uses.begin(), uses.begin() + MAX_USES / 4);
    }
    uses.emplace_back(work, tick, workNumber, kind, Coverage(bytes)).bytes.Add(extent);
}

int64_t PendingMemory::MappedBytes() const { return PageOf(bytes + getpagesize() - 1); }

void PendingMemory::OpenPages()
{
    if (std::exchange(hasClosedPages, false)) {
        mprotect(reinterpret_cast<void*>(begin), bytes, PROT_READ | PROT_WRITE);
    }
}

void PendingMemory::OpenPageAt(uintptr_t address) const
{
    mprotect(reinterpret_cast<void*>(PageOf(static_cast<int64_t>(address))), 1, PROT_READ | PROT_WRITE);
}

void PendingMemory::CloseBusyPages()
{
    OpenPages();
    // What a copy reads may still be read. Its protection comes first, so that the stricter one wins on a shared page.
    for (const bool isRead : {true, false}) {
        size_t ranges = 0;
        for (const PendingUse& use : uses | std::views::reverse) {
            for (const ByteExtent& piece : use.bytes.RecentPieces() | std::views::reverse) {
                if ((use.kind == AccessKind::Read) != isRead || ++ranges > MAX_CLOSED_RANGES) {
                    break;
                }
                // A system call fails on a closed page, so one that has other bytes too is closed only if the copy
                // has no page to itself.
                const int64_t end = piece.begin + piece.runBytes;
                int64_t first = RoundUp(piece.begin, getpagesize());
                int64_t stop = end == bytes ? MappedBytes() : PageOf(end);
                if (first >= stop) {
                    first = PageOf(piece.begin);
                    stop = end;
                }
                mprotect(reinterpret_cast<void*>(begin + first), stop - first, isRead ? PROT_READ : PROT_NONE);
                hasClosedPages = true;
            }
        }
    }
}

}  // namespace cubelab::check
