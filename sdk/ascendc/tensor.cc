#include "sdk/ascendc/tensor.h"

#include "model/rules/resources.h"
#include "sdk/lower/ledger.h"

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

void NoteElement(const void* address)
{
    if (Core* core = Core::Current()) {
        core->NoteElement(address);
    }
}

void OpenAllocator(const void* allocator, Space space)
{
    if (Core::Current() != nullptr) {
        const Call call = CUBELAB_CALL("LocalMemAllocator");
        const void*& alive = LedgerOf(call).allocators[static_cast<int>(space)];
        call.Expect(alive == nullptr || alive == allocator, rules::ONE_ALLOCATOR,
                    "starts at address 0 of {}, as another does", Name(space));
        alive = alive != nullptr ? alive : allocator;
    }
}

void CloseAllocator(const void* allocator)
{
    if (Core::Current() != nullptr) {
        std::ranges::replace(LedgerOf(CUBELAB_CALL("~LocalMemAllocator")).allocators, allocator, nullptr);
    }
}

}  // namespace cubelab::sdk
