#include "sdk/host/tiling/sort.h"

#include <fmt/format.h>

#include "sdk/high_level/sort/sort_sizes.h"

namespace AscendC {
namespace {

using cubelab::RoundUp;
using platform_ascendc::PlatformAscendC;
using namespace cubelab::sdk::high_level;

constexpr int32_t PAIR_BYTES = 8;

bool HasRegisters(const PlatformAscendC& platform) { return platform.GetCurNpuArch() == NpuArch::DAV_3510; }

/// 0 for a type that cannot be sorted.
int64_t KeyBytes(TensorDataType type)
{
    switch (type) {
        case ge::DT_INT8:
        case ge::DT_UINT8: return 1;
        case ge::DT_INT16:
        case ge::DT_UINT16:
        case ge::DT_FLOAT16:
        case ge::DT_BF16: return 2;
        case ge::DT_INT32:
        case ge::DT_UINT32:
        case ge::DT_FLOAT: return 4;
        case ge::DT_INT64:
        case ge::DT_UINT64: return 8;
        default: return 0;
    }
}

bool Holds(bool condition, const char* api, const char* rule)
{
    if (!condition) {
        fmt::print(stderr, "{}: {}\n", api, rule);
    }
    return condition;
}

bool CanSortByRadix(const char* api, TensorDataType type)
{
    const PlatformAscendC* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    return Holds(platform != nullptr && HasRegisters(*platform), api, "this form is only for dav-3510") &&
           Holds(KeyBytes(type) != 0, api, "the values are integers, half, bfloat16_t or float");
}

/// Word `index` of a pattern for GatherMask that picks one element from each of the first `k` pairs.
template <class Word>
Word PatternWord(int32_t k, int32_t index, int32_t element)
{
    constexpr int32_t PERIOD = PAIR_BYTES / sizeof(Word);
    constexpr int32_t PAIRS = 8 * sizeof(Word) / PERIOD;
    Word word = 0;
    for (int32_t pair = 0; pair < std::min(PAIRS, k - index * PAIRS); ++pair) {
        word |= Word{1} << (pair * PERIOD + element);
    }
    return word;
}

void SetPatterns(tiling::TopkTiling& result, int32_t k, bool isFloat)
{
    result.vreduceIdxMask0 = PatternWord<uint32_t>(k, 0, 1);
    result.vreduceIdxMask1 = PatternWord<uint32_t>(k, 1, 1);
    if (isFloat) {
        result.vreduceValMask0 = PatternWord<uint32_t>(k, 0, 0);
        result.vreduceValMask1 = PatternWord<uint32_t>(k, 1, 0);
        return;
    }
    int32_t index = 0;
    for (uint16_t* word : {&result.vreducehalfValMask0, &result.vreducehalfValMask1, &result.vreducehalfValMask2,
                           &result.vreducehalfValMask3, &result.vreducehalfValMask4, &result.vreducehalfValMask5,
                           &result.vreducehalfValMask6, &result.vreducehalfValMask7}) {
        *word = PatternWord<uint16_t>(k, index++, 0);
    }
}

/// What dav-2201's own loop of merges reads.
void SetMerges(tiling::TopkTiling& result, int32_t inner, int32_t elementBytes)
{
    const int32_t pair = PAIR_BYTES / elementBytes;
    result.copyUbToUbBlockCount = inner * PAIR_BYTES / 32;
    result.mrgSortRepeat = inner / 4;
    result.mrgSortSrc1offset = result.mrgSortTwoQueueSrc1Offset = pair;
    result.mrgSortSrc2offset = 2 * pair;
    result.mrgSortSrc3offset = 3 * pair;
    result.mrgFourQueueTailPara1 = 2 * inner;
    result.mrgFourQueueTailPara2 = pair / 2;
}

}  // namespace

uint32_t GetConcatTmpSize(const PlatformAscendC& /*platform*/, uint32_t /*count*/, uint32_t /*elementBytes*/)
{
    return 0;
}

uint32_t GetSortTmpSize(const PlatformAscendC& /*platform*/, uint32_t count, uint32_t elementBytes)
{
    return count * elementBytes * (elementBytes == sizeof(float) ? 2 : 4);
}

void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType valueType, TensorDataType indexType,
                          bool reusesSource, const SortConfig& config, uint32_t& most, uint32_t& least)
{
    const char* api = "GetSortMaxMinTmpSize";
    const bool isInteger = KeyBytes(indexType) >= 4 && indexType != ge::DT_FLOAT;
    if (CanSortByRadix(api, valueType) &&
        Holds(!config.hasSrcIndex || config.hasDstIndex, api, "hasSrcIndex needs hasDstIndex") &&
        Holds(!config.hasDstIndex || (config.hasSrcIndex ? isInteger : indexType == ge::DT_UINT32), api,
              "given indices are integers of 32 or 64 bits, and generated ones are DT_UINT32")) {
        const int64_t count = shape.GetDimNum() == 0 ? 1 : shape.GetShapeSize();
        most = least = SortWorkBytes(count, KeyBytes(valueType), KeyBytes(indexType), reusesSource, config);
    }
}

bool GetTopKMaxMinTmpSize(const PlatformAscendC& platform, int32_t inner, int32_t outer, bool /*reusesSource*/,
                          bool hasIndices, TopKMode mode, bool isLargest, uint32_t /*elementBytes*/, uint32_t& most,
                          uint32_t& least)
{
    const int64_t negatedBytes = isLargest ? 0 : sizeof(float);
    most = least =
        TopKWork(mode == TopKMode::TOPK_NSMALL, inner, outer, hasIndices, HasRegisters(platform), negatedBytes).Bytes();
    return true;
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outer, int32_t k, bool reusesSource, bool hasIndices, TopKMode mode,
                          bool isLargest, TensorDataType type, const TopKConfig& config, uint32_t& most,
                          uint32_t& least)
{
    const char* api = "GetTopKMaxMinTmpSize";
    if (!CanSortByRadix(api, type) || !Holds(inner % 32 == 0, api, "inner is a multiple of 32") ||
        !Holds(1 <= k && k <= inner, api, "k is from 1 to inner")) {
        return false;
    }
    const int64_t keyBytes = KeyBytes(type);
    const bool isUnsigned =
        type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
    int64_t bytes = RadixSelectBytes(inner, keyBytes);
    // Other keys are first turned into unsigned ones whose greatest are wanted.
    bytes += reusesSource || (isUnsigned && isLargest) ? 0 : keyBytes * inner;
    bytes += hasIndices ? 0 : int64_t{4} * inner * (mode == TopKMode::TOPK_NSMALL ? outer : 1);
    bytes += config.sorted ? SortWorkBytes(k, keyBytes, 4, false, {.hasSrcIndex = true, .hasDstIndex = true}) : 0;
    most = least = bytes;
    return true;
}

bool TopKTilingFunc(const PlatformAscendC& platform, int32_t inner, int32_t outer, int32_t k, uint32_t elementBytes,
                    bool hasIndices, TopKMode mode, bool isLargest, tiling::TopkTiling& result)
{
    if (!Holds(elementBytes != 0, "TopKTilingFunc", "dataTypeSize is the size of an element in bytes")) {
        return false;
    }
    const bool isSmall = mode == TopKMode::TOPK_NSMALL;
    const bool hasRegisters = HasRegisters(platform);
    const auto elements = [&](int64_t bytes) { return static_cast<int32_t>(bytes / elementBytes); };
    const TopKWork work(isSmall, inner, outer, hasIndices, hasRegisters, isLargest ? 0 : elementBytes);
    const int32_t indexOffset = hasIndices ? 0 : elements(work.Bytes() - work.indices);
    result = {.tmpLocalSize = elements(work.Bytes()),
              .allDataSize = inner * outer,
              .innerDataSize = elements(isSmall ? work.pairs : work.pairs / 2),
              .kAlignFourBytes = isSmall && hasRegisters ? 0 : static_cast<int32_t>(RoundUp(k, 8))};
    if (isSmall) {
        result.maskOffset = outer * k;
        if (!hasRegisters) {
            result.topkMrgSrc1MaskSizeOffset = elements(work.pairs + work.negated);
            result.topkNSmallSrcIndexOffset = indexOffset;
            SetPatterns(result, k, elementBytes == sizeof(float));
        }
        return true;
    }
    result.sortRepeat = inner / 32;
    result.kAlignTwoBytes = static_cast<int32_t>(RoundUp(k, 16));
    result.maskOffset = outer * (elementBytes == 2 ? result.kAlignTwoBytes : result.kAlignFourBytes);
    result.maskVreducev2FourBytes = 2 * k;
    result.maskVreducev2TwoBytes = 4 * k;
    result.srcIndexOffset = indexOffset;
    if (!hasRegisters) {
        SetMerges(result, inner, static_cast<int32_t>(elementBytes));
    }
    return true;
}

bool TopKTilingFunc(const PlatformAscendC& platform, int32_t inner, int32_t outer, int32_t k, uint32_t elementBytes,
                    bool hasIndices, TopKMode mode, bool isLargest, optiling::TopkTiling& result)
{
    tiling::TopkTiling plain;
    const bool isDone = TopKTilingFunc(platform, inner, outer, k, elementBytes, hasIndices, mode, isLargest, plain);
    result = plain;
    return isDone;
}

}  // namespace AscendC
