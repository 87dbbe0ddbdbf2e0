#include "sdk/host/tiling/filter.h"

#include "model/numeric/integer.h"

uint32_t cubelab::sdk::host::SelectBytes(const ge::Shape& src0, const ge::Shape& src1, const ge::Shape& mask,
                                         uint32_t maskTypeSize, bool reusesMask, int64_t piece)
{
    const auto width = [](const ge::Shape& shape) { return shape.GetDim(shape.GetDimNum() - 1); };
    const ge::Shape& tensor = src0.GetDimNum() == 0 || src0.GetShapeSize() == 1 ? src1 : src0;
    const int64_t count = tensor.GetShapeSize();
    const bool copiesMask = !reusesMask && width(mask) > 1 && width(mask) != width(tensor);
    return std::max<int64_t>(1024, 512 + 2 * RoundUp(std::min(count, piece), 32)) +
           (copiesMask ? RoundUp(count * maskTypeSize, 32) : 0);
}

namespace AscendC {

uint32_t GetDropOutMaxTmpSize(const TensorShape& src, uint32_t typeSize, bool reusesSource)
{
    return std::max<int64_t>(GetDropOutMinTmpSize(src, typeSize, reusesSource), 8 * src.GetShapeSize());
}

uint32_t GetDropOutMinTmpSize(const TensorShape& /*src*/, uint32_t /*typeSize*/, bool /*reusesSource*/) { return 512; }

void GetDropOutMaxMinTmpSize(const TensorShape& src, uint32_t typeSize, bool reusesSource, uint32_t& most,
                             uint32_t& least)
{
    most = GetDropOutMaxTmpSize(src, typeSize, reusesSource);
    least = GetDropOutMinTmpSize(src, typeSize, reusesSource);
}

}  // namespace AscendC
