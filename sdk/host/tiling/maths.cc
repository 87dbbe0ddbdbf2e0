// Programs hard-code these numbers and take them to the card, so they are the vendor's even where less would do.
#include "sdk/host/tiling/maths.h"

#include "model/isa/vector_lanes.h"
#include "sdk/high_level/lanewise/call_facts.h"
#include "sdk/high_level/rows/cumsum_work.h"

namespace cubelab::sdk::high_level::lanewise {

namespace {

using isa::REPEAT_BYTES;

constexpr uint32_t FLOAT_BYTES = sizeof(float);

bool HasRegisters(const platform_ascendc::PlatformAscendC& platform)
{
    return platform.GetCurNpuArch() == NpuArch::DAV_3510;
}

bool HasRegisters() { return HasRegisters(*platform_ascendc::PlatformAscendCManager::GetInstance()); }

/// A shape that is not known has the least size.
int64_t CountOf(const AscendC::TensorShape& shape) { return std::max<int64_t>(shape.GetShapeSize(), 0); }

struct WorkSizes {
    int64_t most;
    int64_t least = most;
};

/// Each part is as large as the source, and at least a repeat.
WorkSizes InParts(int64_t parts, int64_t sourceBytes)
{
    return {parts * std::max(sourceBytes, REPEAT_BYTES), parts * REPEAT_BYTES};
}

WorkSizes WorkSizesOf(CallName name, const Options& options, int64_t count, int64_t bytes)
{
    const bool isFloat = bytes == FLOAT_BYTES;
    const int64_t parts = FactsFor(name).Parts(bytes, options);
    const WorkSizes usual = InParts(parts, count * bytes);
    const int64_t spilled = SpillOf(name, options, bytes, count).bytes;
    switch (name) {
        case CallName::Gelu: return {std::max(3 * FLOAT_BYTES * count, 3 * REPEAT_BYTES), 3 * REPEAT_BYTES};
        case CallName::ReGlu: return isFloat ? WorkSizes{REPEAT_BYTES} : usual;
        case CallName::Exp: return InParts(isFloat ? parts : parts / 2, count * FLOAT_BYTES);
        case CallName::Log2: return InParts(parts / 2, count * FLOAT_BYTES);
        case CallName::Acosh: return {std::max(parts * count, REPEAT_BYTES) * bytes, usual.least};
        case CallName::SinCos: return {spilled};
        case CallName::Lgamma: return HasRegisters() ? WorkSizes{spilled} : usual;
        case CallName::Digamma: return HasRegisters() ? WorkSizes{InParts(isFloat ? 0 : 4, count * bytes).most} : usual;
        case CallName::Clamp: {
            const int64_t lanes = REPEAT_BYTES / (isFloat ? FLOAT_BYTES : 2);
            return {std::max(count, lanes), lanes};
        }
        default: return usual;
    }
}

/// For Sin or Cos with a config. Only their second algorithm needs what SinCos does.
void SizeAngles(bool reducesWholly, const AscendC::TensorShape& shape, uint32_t typeSize, uint32_t& most,
                uint32_t& least)
{
    most = least = SpillOf(CallName::Sin, {.isPrecise = reducesWholly}, typeSize, CountOf(shape)).bytes;
}

void FactorAngles(bool reducesWholly, uint32_t typeSize, uint32_t& factor, uint32_t& extra)
{
    const bool isFloat = typeSize == FLOAT_BYTES;
    factor = !reducesWholly ? 0 : isFloat ? 2 : 4;
    extra = reducesWholly && isFloat ? ANGLE_TABLE_BYTES : 0;
}

}  // namespace

void SizeWork(CallName name, const Options& options, const AscendC::TensorShape& shape, uint32_t typeSize,
              uint32_t& most, uint32_t& least)
{
    const WorkSizes sizes = WorkSizesOf(name, options, CountOf(shape), typeSize);
    most = sizes.most;
    least = sizes.least;
}

void FactorWork(CallName name, uint32_t typeSize, uint32_t& factor, uint32_t& extra)
{
    const bool isFloat = typeSize == FLOAT_BYTES;
    factor = FactsFor(name).Parts(typeSize);
    extra = 0;
    switch (name) {
        case CallName::Axpy: factor = isFloat ? 1 : factor; break;
        case CallName::Clamp: factor = 1; break;
        case CallName::Lgamma: factor = isFloat ? factor : factor / 2; break;
        case CallName::Digamma: factor = !HasRegisters() ? factor : isFloat ? 0 : 4; break;
        case CallName::SinCos: FactorAngles(true, typeSize, factor, extra); break;
        default: break;
    }
}

}  // namespace cubelab::sdk::high_level::lanewise

namespace AscendC {

namespace high_level = cubelab::sdk::high_level;
namespace lanewise = high_level::lanewise;
using lanewise::CallName;

void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    SizeWork(CallName::Gelu, {}, shape, typeSize, maxValue, minValue);
}

uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t typeSize)
{
    return lanewise::WorkSizesOf(CallName::Gelu, {}, lanewise::CountOf(shape), typeSize).least;
}

uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t typeSize)
{
    return lanewise::WorkSizesOf(CallName::Gelu, {}, lanewise::CountOf(shape), typeSize).most;
}

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                            bool /*isReuseSource*/)
{
    SizeWork(CallName::SwiGLU, {}, shape, typeSize, maxValue, minValue);
}

bool GetExpMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                         uint32_t& minValue)
{
    SizeWork(CallName::Exp, {isReuseSource}, shape, typeSize, maxValue, minValue);
    return true;
}

void GetSinMaxMinTmpSize(const SinConfig& config, const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                         uint32_t& maxValue, uint32_t& minValue)
{
    lanewise::SizeAngles(config.algo == SinAlgo::RADIAN_REDUCTION, shape, typeSize, maxValue, minValue);
}

void GetCosMaxMinTmpSize(const CosConfig& config, const TensorShape& shape, uint32_t typeSize, bool /*isReuseSource*/,
                         uint32_t& maxValue, uint32_t& minValue)
{
    lanewise::SizeAngles(config.algo == CosAlgo::RADIAN_REDUCTION, shape, typeSize, maxValue, minValue);
}

void GetSinTmpBufferFactorSize(const SinConfig& config, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuffer)
{
    lanewise::FactorAngles(config.algo == SinAlgo::RADIAN_REDUCTION, typeSize, maxLiveNodeCount, extraBuffer);
}

void GetCosTmpBufferFactorSize(const CosConfig& config, uint32_t typeSize, uint32_t& maxLiveNodeCount,
                               uint32_t& extraBuffer)
{
    lanewise::FactorAngles(config.algo == CosAlgo::RADIAN_REDUCTION, typeSize, maxLiveNodeCount, extraBuffer);
}

// On dav-3510 Round is Rint, which needs nothing.
void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& shape,
                           uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    SizeWork(lanewise::HasRegisters(platform) ? CallName::Rint : CallName::Round, {}, shape, typeSize, maxValue,
             minValue);
}

void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuffer)
{
    FactorWork(lanewise::HasRegisters(platform) ? CallName::Rint : CallName::Round, typeSize, maxLiveNodeCount,
               extraBuffer);
}

void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool exponentIsTensor, bool typeIsInt, uint32_t typeSize,
                                 uint32_t& maxLiveNodeCount, uint32_t& extraBuffer)
{
    const bool isWide = typeIsInt || typeSize == lanewise::FLOAT_BYTES;
    if (lanewise::HasRegisters()) {
        maxLiveNodeCount = typeIsInt ? 0 : isWide ? 3 : 6;
        extraBuffer = 0;
        return;
    }
    // A scalar of 32 bits is spread over a part of its own.
    const bool spreadsScalar = isWide && !(baseIsTensor && exponentIsTensor);
    maxLiveNodeCount = FactsFor(CallName::Power).Parts(isWide ? 4 : 2) + (typeIsInt ? 2 : 0) + (spreadsScalar ? 1 : 0);
    extraBuffer = typeIsInt ? 0 : lanewise::REPEAT_BYTES;
}

void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool typeIsInt, uint32_t typeSize,
                           bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue)
{
    const auto isTensor = [](const TensorShape& shape) { return shape.GetDimNum() != 1 || shape.GetDim(0) != 1; };
    const int64_t count = lanewise::CountOf(isTensor(base) ? base : exponent);
    if (lanewise::HasRegisters()) {
        maxValue = minValue = SpillOf(CallName::Power, {.isPrecise = !typeIsInt}, typeSize, count).bytes;
        return;
    }
    uint32_t parts = 0;
    uint32_t extra = 0;
    GetPowerTmpBufferFactorSize(isTensor(base), isTensor(exponent), typeIsInt, typeSize, parts, extra);
    const int64_t leastPart = lanewise::REPEAT_BYTES / (typeSize == lanewise::FLOAT_BYTES ? 1 : 2);
    maxValue = parts * std::max(count * typeSize, leastPart) + extra;
    minValue = parts * leastPart + extra;
}

void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isLastAxis, bool /*isReuseSource*/,
                            uint32_t& maxValue, uint32_t& minValue)
{
    maxValue = high_level::CumSumWorkBytes(shape.GetDim(0), shape.GetDim(1), typeSize, isLastAxis);
    minValue = isLastAxis ? high_level::CumSumWorkBytes(1, shape.GetDim(1), typeSize, true) : maxValue;
}

void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }
void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

}  // namespace AscendC
