// One allocation of ACL's, and what the work that the host has not waited for does to it.
#pragma once

#include <string>

#include "model/check/host/coverage.h"
#include "model/check/host/stream_clocks.h"
#include "model/isa/footprint.h"

namespace cubelab::check {

enum class MemorySide : uint8_t { Device, Pinned };

/// A launch, a copy or an operator.
struct HostWork {
    std::string name;
    const void* site = nullptr;
    StreamId stream = nullptr;  // null for what the host does itself, at once
};

/// Work of one call site and tick shares one, so a loop of launches does not grow the list.
struct PendingUse {
    HostWork work;
    int64_t tick;
    int64_t number;  // of the latest such work
    AccessKind kind;
    Coverage bytes;
    bool isOfFormerOwner = false;  // a pool has handed the memory out again since
};

struct PendingMemory {
    uintptr_t begin;
    int64_t bytes;
    MemorySide side;
    const void* site;  // of the allocation
    int64_t number;
    std::vector<PendingUse> uses = {};
    bool hasClosedPages = false;  // only pinned memory; device memory always has

    void Add(const HostWork& work, int64_t tick, int64_t workNumber, AccessKind kind, const ByteExtent& extent);

    /// Makes host code fault where it would race with a pending copy.
    void CloseBusyPages();
    void OpenPages();
    void OpenPageAt(uintptr_t address) const;
    int64_t MappedBytes() const;
};

}  // namespace cubelab::check
