#include "sdk/lower/vector/lowerings.h"

#include "model/execute/element.h"
#include "model/rules/vector.h"
#include "sdk/lower/vector/overlap.h"

namespace cubelab::sdk::vector {
namespace {

using isa::LaneOperand;
using isa::Lanes;
using isa::VectorTranspose;

VectorTranspose::Side PlaceRows(const VectorCall& call, const Rows& rows, const char* role, bool isHighHalf,
                                int64_t stride, int64_t repeats)
{
    VectorTranspose::Side side = {
        .base = call.PlacedInUb(rows[0], role),
        .repeatStride = static_cast<int32_t>(call.Field("a repeat stride", stride, 16) * BLOCK_BYTES)};
    // A single repeat starts one stride in (documented).
    const int64_t skipped =
        (repeats == 1 ? side.repeatStride : 0) + (isHighHalf && Bits(rows[0].type) == 8 ? BLOCK_BYTES / 2 : 0);
    for (int row = 0; row < VectorTranspose::ROWS; ++row) {
        side.offsets[row] =
            static_cast<int32_t>(call.PlacedInUb(rows[row], role).address - side.base.address + skipped);
        if (rows[row].tensorBegin != rows[0].tensorBegin) {
            side.base.tensorBytes = 0;
        }
    }
    return side;
}

void CheckOffsetsDiffer(const VectorCall& call, std::vector<int64_t> offsets)
{
    std::ranges::sort(offsets);
    if (const auto twice = std::ranges::adjacent_find(offsets); twice != offsets.end()) {
        call.Expect(false, rules::OFFSETS_DIFFER, "has the offset {} more than once", *twice);
    }
}

/// The offsets are data, so the footprint is known only once they have been written.
void Issue(const VectorCall& call, isa::VectorGather gather)
{
    if (gather.lanes.Empty()) {
        return;
    }
    const std::byte* offsets = call.GetCore().Peek(gather.offsets.start, gather.lanes.Total() * 4, call.Site());
    const int64_t bytes = gather.elements.bits / 8;
    gather.table = call.Placed(gather.table, "its table", Space::UB);
    gather.begin = INT64_MAX;
    std::vector<int64_t> scattered;
    for (int64_t repeat = 0; repeat < gather.lanes.repeats; ++repeat) {
        gather.lanes.ForEachLane(0, gather.lanes.In(repeat), [&](int64_t lane) {
            const int64_t offset = LoadElement<uint32_t>(offsets + (repeat * gather.lanes.perRepeat + lane) * 4);
            std::ignore = call.PlacedInUb(gather.table + offset, "an offset that leads to an element", bytes);
            gather.begin = std::min(gather.begin, offset);
            gather.end = std::max(gather.end, offset + bytes);
            if (gather.scatters) {
                scattered.push_back(offset);
            }
        });
    }
    // dav-3510 narrows the offsets to indices of 16 bits.
    call.Expect(bytes > 2 || gather.end <= (UINT16_MAX + 1) * bytes || !call.Arch().Has(Feature::WideVectorUnit),
                rules::OFFSET_FITS_ITS_LANE, "has the offset {} to an element of {}", gather.end - bytes,
                Name(gather.table.type));
    CheckOffsetsDiffer(call, std::move(scattered));
    CheckOverlap(call, gather, offsets);
    call.Run(gather);
}

LaneOperand PlaceOffsets(const VectorCall& call, Operand offsets, const Lanes& lanes)
{
    return call.Place({offsets, Argument::Kind::Packed}, "its offsets", lanes);
}

/// Brcb and Gatherb take a block stride of 0 for 1 (documented).
Argument Advancing(Argument to)
{
    to.strides.block = to.strides.block == 0 ? 1 : to.strides.block;
    return to;
}

}  // namespace

void Duplicate(const char* api, const LaneRange& range, const Argument& to, const Argument& value)
{
    CUBELAB_VECTOR_CALL(api);
    const isa::VectorCallFacts facts = {api, isa::VectorOp::Move, MOVED};
    if (Bits(to.operand.type) != 4 || !range.isCount) {
        return call.Map(facts, range, to, {&value, 1});
    }
    // A value of such a type is a byte, whose two elements may differ.
    call.RequireType(MOVED, to.operand.type);
    Argument bytes = to;
    Argument pair = value;
    bytes.operand.type = pair.operand.type = DType::Uint8;
    call.Map(facts, Count(DivideUp(call.LanesOf(range, 1).Total(), 2), range.setsMask), bytes, {&pair, 1});
}

void NumberLanes(const LaneRange& range, const Argument& to, const Argument& first)
{
    CUBELAB_VECTOR_CALL("CreateVecIndex");
    const Types types = {types::BASIC, range.isCount ? types::SIGNED : types::BASIC};
    call.Map({call.Site().api, isa::VectorOp::AddLaneNumber, types}, range, to, {&first, 1});
}

void CopyLanes(const LaneRange& range, const Argument& to, const Argument& from)
{
    CUBELAB_VECTOR_CALL("Copy");
    if (range.isCount) {
        return call.Map({"Copy", isa::VectorOp::Move, {{}, MOVED.wide}}, range, to, {&from, 1});
    }
    call.RequireType(MOVED, to.operand.type);
    const bool counts = call.Regs().vectorMaskCounts;
    Lanes lanes =
        call.LanesOf({range.mask, counts ? 1 : range.repeats, range.setsMask}, LanesPerRepeat(to.operand.type));
    if (counts) {
        // Copy alone counts the elements of each repeat (documented).
        lanes = Lanes::Repeated(lanes.Total(), call.Field("repeatTime", range.repeats, 8));
    }
    call.RunChecked(call.Mapping(lanes, call.Place(to, "a destination", lanes), {&from, 1}));
}

void BroadcastToBlocks(const Argument& to, const Operand& from, int64_t repeats)
{
    CUBELAB_VECTOR_CALL("Brcb");
    call.RequireType({MOVED.narrow, types::NUMBER}, from.type);
    const Lanes lanes = Lanes::Repeated(LanesPerRepeat(from.type), call.Field("repeatTime", repeats, 8));
    call.Expect(to.strides.block != 0, rules::DESTINATION_BLOCKS_ADVANCE);
    isa::VectorMap map = call.Mapping(lanes, call.Place(Advancing(to), "a destination", lanes), {});
    map.from[0] = LaneOperand::Blocks(call.PlacedInUb(from, "a source"), BytesOf(from.type, 1),
                                      BytesOf(from.type, isa::REPEAT_BLOCKS));
    map.from[0]->laneStrideBits = 0;
    call.Run(map);
    CheckOverlap(call, map, rules::BROADCASTS_ELSEWHERE);
}

void TransposeSquare(const Operand& to, const Operand& from)
{
    CUBELAB_VECTOR_CALL("Transpose");
    call.RequireType({types::INT16 | EnumSet{DType::Fp16}}, from.type);
    VectorTranspose transpose = {
        .to = {call.PlacedInUb(to, "a destination")}, .from = {call.PlacedInUb(from, "a source")}, .repeats = 1};
    for (int row = 0; row < VectorTranspose::ROWS; ++row) {
        transpose.to.offsets[row] = transpose.from.offsets[row] = row * static_cast<int32_t>(BLOCK_BYTES);
    }
    call.Issue(transpose, Pipe::V);
    const int64_t shift = std::abs(to.address - from.address);
    call.Expect(shift == 0 || shift >= VectorTranspose::ROWS * BLOCK_BYTES, rules::OVERLAPS_WHOLLY,
                "has its destination {} bytes from its source", shift);
}

void TransposeRows(const Rows& to, const Rows& from, const AscendC::TransDataTo5HDParams& params)
{
    using namespace types;
    CUBELAB_VECTOR_CALL("TransDataTo5HD");
    constexpr EnumSet<D> EVERYWHERE = INT8 | INT16 | INT32 | FLOAT;
    call.RequireType({EVERYWHERE, EVERYWHERE | ANY_FLOAT}, from[0].type);
    const int64_t repeats = call.Field("repeatTimes", params.repeatTimes, 8);
    if (repeats > 0) {
        const VectorTranspose transpose = {
            PlaceRows(call, to, "a destination", params.dstHighHalf, params.dstRepStride, repeats),
            PlaceRows(call, from, "a source", params.srcHighHalf, params.srcRepStride, repeats),
            static_cast<int32_t>(repeats)};
        call.Issue(transpose, Pipe::V);
        CheckOverlap(call, transpose);
    }
}

void GatherOrScatter(const LaneRange& range, const Argument& elements, const Operand& table, const Operand& offsets,
                     bool scatters)
{
    CUBELAB_VECTOR_CALL(scatters ? "Scatter" : "Gather");
    call.RequireType({scatters ? EnumSet<DType>{} : MOVED.narrow, types::NUMBER}, table.type);
    // A repeat of bytes is four blocks (documented).
    const Lanes lanes = call.LanesOf(range, std::min(LanesPerRepeat(table.type), isa::MASK_LANES));
    Issue(call, {.lanes = lanes,
                 .elements = call.Place(elements, scatters ? "a source" : "a destination", lanes),
                 .offsets = PlaceOffsets(call, offsets, lanes),
                 .table = table,
                 .scatters = scatters});
}

void GatherBlocks(const Argument& to, const Operand& table, const Operand& offsets, int64_t repeats)
{
    CUBELAB_VECTOR_CALL("Gatherb");
    call.RequireType({{DType::Uint16, DType::Uint32}, types::NUMBER}, table.type);
    const Lanes lanes = Lanes::Repeated(isa::REPEAT_BLOCKS, call.Field("repeatTime", repeats, 8));
    LaneOperand blocks = call.Place(Advancing(to), "a destination", lanes);
    blocks.lanesPerBlock = 1;
    blocks.bits = 8 * BLOCK_BYTES;
    blocks.laneStrideBits = 8 * blocks.blockStride;
    Issue(call, {.lanes = lanes, .elements = blocks, .offsets = PlaceOffsets(call, offsets, lanes), .table = table});
}

void Interleave(const Operand& even, const Operand& odd, const Operand& low, const Operand& high, int64_t count,
                bool undoes)
{
    CUBELAB_VECTOR_CALL(undoes ? "DeInterleave" : "Interleave");
    call.RequireType({{}, types::NUMBER}, even.type);
    const auto placed = [&](const Operand& operand) { return call.PlacedInUb(operand, "a tensor"); };
    call.Expect(count % 2 == 0, rules::INTERLEAVES_PAIRS, "has count = {}", count);
    count -= count % 2;
    const Lanes lanes = Lanes::Repeated(call.LanesOf(Count(count / 2), 1).Total(), 1);
    const int64_t bytes = BytesOf(even.type, 1);
    const auto isApart = [&](const Operand& operand) {
        return std::min(std::abs(operand.address - low.address), std::abs(operand.address - high.address)) >=
               count * bytes;
    };
    call.Expect(isApart(even) && isApart(odd), rules::INTERLEAVES_ELSEWHERE);
    for (const int64_t half : {0, 1}) {
        for (const int64_t parity : {0, 1}) {
            const auto apart = LaneOperand::Elements(placed(parity == 0 ? even : odd) + half * count / 2 * bytes, 1, 0);
            const auto interleaved = LaneOperand::Elements(placed(half == 0 ? low : high) + parity * bytes, 2, 0);
            call.Run(isa::VectorMap{
                .lanes = lanes, .to = undoes ? apart : interleaved, .from = {undoes ? interleaved : apart}});
        }
    }
}

}  // namespace cubelab::sdk::vector
