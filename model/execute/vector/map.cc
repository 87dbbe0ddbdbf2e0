// Executes VectorMap: a batch at a time is packed, decoded, computed, encoded and unpacked.
#include "model/execute/element.h"
#include "model/execute/vector/arithmetic.h"
#include "model/execute/vector/batch.h"
#include "model/simd/float_environment.h"

namespace cubelab {
namespace vector {
namespace {

using isa::VectorMap;
using isa::VectorOp;

DType InputType(const VectorMap& map) { return map.from[0] ? map.from[0]->start.type : map.scalarType; }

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

void MoveBits(const VectorMap& map, const isa::Lanes& lanes, const MemoryView& memory)
{
    Staging staging;
    if (!map.from[0]) {
        FillPattern(staging.bytes, std::min(lanes.In(0), BATCH_LANES) * DivideUp(map.to.bits, 8), map.scalar);
    }
    ForEachBatch(memory, lanes, [&](const Batch& batch) {
        const std::byte* packed = map.from[0] ? batch.Read(*map.from[0], staging) : staging.bytes;
        if (packed != staging.bytes && batch.InPlace(map.to) == nullptr) {
            // It is written in pieces, and an early one may land on what a later one has yet to read.
            packed = static_cast<std::byte*>(std::memcpy(staging.bytes, packed, batch.Count() * map.to.bits / 8));
        }
        batch.Write(map.to, packed);
    });
}

template <class Number>
[[gnu::noinline]] void Compute(const VectorMap& map, const isa::Lanes& lanes, const MemoryView& memory)
{
    alignas(64) Number inputs[3][BATCH_LANES];
    alignas(64) Number results[BATCH_LANES];
    Staging staging;
    const int inputCount = InputCount(map.op);
    for (int input = 0; input < inputCount; ++input) {
        if (!map.from[input]) {
            Decode(map.scalarType, reinterpret_cast<const std::byte*>(&map.scalar), inputs[input], 1);
            std::fill_n(inputs[input], std::min(lanes.In(0), BATCH_LANES), Number{inputs[input][0]});
        }
    }
    const DType type = map.to.start.type;
    Encoding encoding = {map.conversion, type, InputType(map)};
    encoding.wrapsIntegers |= type == InputType(map) && !map.relu;
    ForEachBatch(memory, lanes, [&](const Batch& batch) {
        const int64_t count = batch.Count();
        for (int input = 0; input < inputCount; ++input) {
            if (const auto& from = map.from[input]) {
                Decode(from->start.type, batch.Read(*from, staging), inputs[input], count);
            }
        }
        if (map.op == VectorOp::AddLaneNumber) {
            Number* next = inputs[1];
            batch.ForEachLane([&](int64_t number) { *next++ = static_cast<Number>(number); });
        }
        Apply<Number>(map, {results, {inputs[0], inputs[1], inputs[2]}, count});
        if (map.relu) {
            std::transform(results, results + count, results, [](Number value) { return value <= 0 ? 0 : value; });
        }
        std::byte* inPlace = batch.InPlace(map.to);
        Encode(encoding, results, inPlace != nullptr ? inPlace : staging.bytes, count);
        if (inPlace == nullptr) {
            batch.Write(map.to, staging.bytes);
        }
    });
}

/// Whether integers that become floats may do so before the operation, which is much quicker.
bool ConvertsFirst(const VectorMap& map)
{
    const int bits = Bits(InputType(map));
    return IsFloat(map.to.start.type) &&
           (bits <= 16 || (bits == 32 && map.conversion.rounding == Rounding::NearestEven));
}

}  // namespace
}  // namespace vector

void Execute(const isa::VectorMap& map, const MemoryView& memory)
{
    using namespace vector;
    const isa::Lanes lanes = Joined(map);
    const DType input = InputType(map);
    if (map.op == VectorOp::Move && input == map.to.start.type && !map.relu) {
        MoveBits(map, lanes, memory);
        return;
    }
    const simd::FloatEnvironment environment;
    if (input == DType::Fp64 || map.op == VectorOp::AddMul) {
        Compute<double>(map, lanes, memory);
    } else if (IsFloat(input) || ConvertsFirst(map)) {
        Compute<float>(map, lanes, memory);
    } else if (input == DType::Uint64) {
        Compute<uint64_t>(map, lanes, memory);
    } else {
        Compute<int64_t>(map, lanes, memory);
    }
}

}  // namespace cubelab
