// N-d copies read GM through a cache of their own, which no write updates. One that reads the same place again, with no
// NdDmaDci between, may get the old values.
#include <boost/container_hash/hash.hpp>
#include <deque>
#include <string_view>
#include <utility>

#include "model/check/check.h"
#include "model/execute/execute.h"
#include "model/rules/copy.h"

namespace cubelab::check {
namespace {

constexpr int64_t CACHE_BYTES = int64_t{32} * 1024;
constexpr size_t MOST_READS = 64;  // that are remembered, which bounds the search

class NdCacheCheck : public Check {
public:
    using Check::Check;

    void Executing(const CoreStep& step) override;
    void BlockEnded(int /*core*/) override { epoch_ = 0; }

private:
    struct Read {
        ByteExtent extent;  // in addresses of the host
        size_t hash;
        const void* site;
    };

    static int64_t BytesOf(const ByteExtent& extent)
    {
        int64_t bytes = extent.runBytes;
        for (int axis = 0; axis < extent.depth; ++axis) {
            bytes *= extent.axes[axis].count;
        }
        return bytes;
    }

    static size_t HashOf(const CoreStep& step, const ByteExtent& extent)
    {
        size_t hash = 0;
        extent.ForEachRun([&](int64_t begin, int64_t end) {
            const std::string_view run(reinterpret_cast<const char*>(step.values.At({.address = begin})), end - begin);
            boost::hash_combine(hash, std::hash<std::string_view>()(run));
        });
        return hash;
    }

    std::deque<Read> reads_;  // the oldest first
    int64_t bytes_ = 0;
    uint32_t epoch_ = 0;
};

void NdCacheCheck::Executing(const CoreStep& step)
{
    const isa::Copy& copy = *step.As<isa::Copy>();
    if (copy.ndCacheEpoch == 0 || !step.isWhole) {
        return;
    }
    ByteExtent extent = step.touches.front().extent;
    extent.Shift(step.touches.front().base);
    const int64_t bytes = BytesOf(extent);
    if (std::exchange(epoch_, copy.ndCacheEpoch) != copy.ndCacheEpoch || bytes > CACHE_BYTES) {
        reads_.clear();
        bytes_ = 0;
    }
    if (bytes > CACHE_BYTES) {
        return;
    }
    // Other cores may be writing what this copy does not read, so only reads that it covers are compared.
    for (const Read& read : reads_) {
        if (extent.Covers(read.extent) && HashOf(step, read.extent) != read.hash) {
            step.Note("N-d cache", read.site, [&] {
                Finding finding = Breach(rules::ND_CACHE_IS_REFRESHED, "may get old values from its cache");
                finding.sites.push_back({read.site, "this copy read them before they changed"});
                return finding;
            });
        }
    }
    std::erase_if(reads_, [&](const Read& read) {
        const bool isReplaced = extent.Covers(read.extent);
        bytes_ -= isReplaced ? BytesOf(read.extent) : 0;
        return isReplaced;
    });
    reads_.push_back({extent, HashOf(step, extent), step.instruction.site.returnAddress});
    for (bytes_ += bytes; bytes_ > CACHE_BYTES || reads_.size() > MOST_READS; reads_.pop_front()) {
        bytes_ -= BytesOf(reads_.front().extent);
    }
}

const Registered<NdCacheCheck> REGISTERED(
    {.name = "N-d cache", .lifetime = Lifetime::Core, .stage = Stage::Data, .executing = OPERATIONS<isa::Copy>});

}  // namespace
}  // namespace cubelab::check
