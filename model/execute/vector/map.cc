// Executes VectorMap: a batch at a time is packed, computed and unpacked.
#include <utility>

#include "model/execute/element.h"
#include "model/execute/vector/batch.h"
#include "model/simd/float_environment.h"

namespace cubelab {
namespace vector {
namespace {

using isa::VectorMap;

/// One long repeat, where that gives the same bytes as the short ones.
isa::Lanes Joined(const VectorMap& map)
{
    const isa::Lanes& lanes = map.lanes;
    const auto end = [&](const isa::LaneOperand& operand) {
        return operand.start.address + DivideUp(lanes.Total() * operand.bits, 8);
    };
    const auto joins = [&](const std::optional<isa::LaneOperand>& from) {
        if (!from) {
            return true;
        }
        const bool isInPlace = from->start.address == map.to.start.address && from->bits >= map.to.bits;
        const bool isApart = end(*from) <= map.to.start.address || end(map.to) <= from->start.address;
        return from->IsContiguous(lanes) && (isInPlace || isApart);
    };
    return lanes.IsUnmasked() && map.to.IsContiguous(lanes) && std::ranges::all_of(map.from, joins)
               ? isa::Lanes::Repeated(lanes.Total(), 1)
               : lanes;
}

/// Whether writing the results straight to `to` spoils no input that is still to be read.
bool IsSafe(const std::byte* to, const Inputs& from, int64_t bytes)
{
    return std::ranges::all_of(from, [&](const std::byte* input) {
        return input == to || std::abs(reinterpret_cast<intptr_t>(input) - reinterpret_cast<intptr_t>(to)) >= bytes;
    });
}

}  // namespace
}  // namespace vector

void Execute(const isa::VectorMap& map, const MemoryView& memory)
{
    using namespace vector;
    const isa::Formula formula = map.GetFormula();
    const bool numbersLanes = map.op == isa::VectorOp::AddLaneNumber;
    const int64_t widestBytes = DivideUp(std::max(Bits(formula.from[0]), Bits(formula.to)), 8);
    const simd::FloatEnvironment environment;
    std::array<Staging, 4> staging;
    ForEachBatch(memory, Joined(map), [&](const Batch& batch) {
        Inputs from = {};
        for (size_t input = 0; input < from.size(); ++input) {
            from[input] = map.from[input] ? batch.Read(*map.from[input], staging[input]) : nullptr;
        }
        if (numbersLanes) {
            std::byte* next = staging[1].bytes;
            from[1] = next;
            batch.ForEachLane(
                [&](int64_t number) { StoreElement(std::exchange(next, next + 4), static_cast<int32_t>(number)); });
        }
        std::byte* to = batch.InPlace(map.to);
        if (to != nullptr && IsSafe(to, from, batch.Count() * widestBytes)) {
            Compute(formula, to, from, batch.Count());
        } else {
            Compute(formula, staging[3].bytes, from, batch.Count());
            batch.Write(map.to, staging[3].bytes);
        }
    });
}

}  // namespace cubelab
