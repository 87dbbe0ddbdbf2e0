// The work buffers of the sorts, in bytes. The host reports these, and the calls ask for no more.
#pragma once

#include <algorithm>

#include "model/numeric/integer.h"
#include "sdk/types/sort_params.h"

namespace cubelab::sdk::high_level {

/// A count of 16 bits for each value of a byte.
inline constexpr int64_t HISTOGRAM_BYTES = 512;

constexpr int64_t SortWorkBytes(int64_t count, int64_t valueBytes, int64_t indexBytes, bool reusesSource,
                                const AscendC::SortConfig& config)
{
    if (config.type == AscendC::SortType::MERGE_SORT) {
        return 8 * count;
    }
    const bool makesIndices = config.hasDstIndex && !config.hasSrcIndex;
    int64_t each = valueBytes == 1 && makesIndices ? 5 : 7;
    // Keys of several bytes take several passes, which need a second copy of everything.
    if (valueBytes > 1) {
        each += (makesIndices ? 4 : 0) + (reusesSource ? 0 : valueBytes + (config.hasSrcIndex ? indexBytes : 0));
    }
    return RoundUp(count, 32) * each + HISTOGRAM_BYTES;
}

/// The parts of the work buffer of a TopK that merges, as they follow one another.
struct TopKWork {
    int64_t pairs;
    int64_t negated;
    int64_t patterns;
    int64_t indices;

    /// In the small mode, dav-2201 keeps a negated copy of `negatedBytes` for each value, and patterns for GatherMask.
    constexpr TopKWork(bool isSmall, int64_t inner, int64_t outer, bool hasIndices, bool hasRegisters,
                       int64_t negatedBytes)
        : pairs(isSmall ? 8 * inner * outer : 16 * inner),
          negated(isSmall && !hasRegisters ? negatedBytes * inner * outer : 0),
          patterns(isSmall && !hasRegisters ? 64 : 0),
          indices(hasIndices ? 0 : 4 * inner * (isSmall ? outer : 1))
    {
    }

    constexpr int64_t Bytes() const { return pairs + negated + patterns + indices; }
};

/// What a TopK by radix needs whatever its options.
constexpr int64_t RadixSelectBytes(int64_t inner, int64_t valueBytes)
{
    return valueBytes * std::max<int64_t>(inner, valueBytes == 8 ? 256 : 0) + std::max(4 * inner, HISTOGRAM_BYTES);
}

}  // namespace cubelab::sdk::high_level
