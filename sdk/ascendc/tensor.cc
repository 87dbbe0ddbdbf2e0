#include "sdk/ascendc/tensor.h"

#include "sdk/lower/call.h"

namespace cubelab::sdk {

uint32_t KeepShape(const AscendC::ShapeInfo& shape)
{
    const Call call = CUBELAB_CALL("SetShapeInfo");
    Registers& registers = call.Regs();
    Registers::ShapeKey key = {shape.shapeDim, shape.originalShapeDim, static_cast<uint32_t>(shape.dataFormat)};
    std::ranges::copy(shape.originalShape, std::ranges::copy(shape.shape, key.begin() + 3).out);
    const auto [entry, isNew] = registers.shapeNumbers.try_emplace(key, registers.shapes.size() + 1);
    if (isNew) {
        registers.shapes.push_back(shape);
    }
    return entry->second;
}

AscendC::ShapeInfo KeptShape(uint32_t number)
{
    const auto& shapes = CUBELAB_CALL("GetShapeInfo").Regs().shapes;
    return number >= 1 && number <= shapes.size() ? shapes[number - 1] : AscendC::ShapeInfo();
}

}  // namespace cubelab::sdk
