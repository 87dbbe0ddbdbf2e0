#include "sdk/high_level/layout/pad.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/layout/relay.h"

namespace cubelab::sdk::high_level {

namespace {

constexpr vector::Types PADDED = {vector::types::INT16 | vector::types::INT32 | vector::types::FLOAT};

/// dav-2201 gives each element a block of the work buffer, copies the blocks and transposes them.
bool ShiftRows(const Sequence& call, const Matrix& to, const Matrix& from, const PadTiling& tiling,
               const WorkBuffer& work)
{
    if (!call.Insist(tiling.tmpBuffer2Offset != 0, rules::TILING_IS_FILLED,
                     "has a tiling from PadTilingFunc without the work buffer that ragged rows need")) {
        return false;
    }
    const DType type = to.start.type;
    // Of the buffer's second half, only a block for each element of a row is used.
    const int64_t half = BytesOf(type, tiling.tmpBuffer2Offset);
    auto relay = Relay::Through(call, work, half + std::min(half, RoundUp(to.pitch, 16) * BLOCK_BYTES), to, from);
    if (relay) {
        relay->Copy(to, from, 3 * C0(type) / 2);
    }
    return relay.has_value();
}

}  // namespace

void PadRows(const Operand& to, const Operand& from, const AscendC::PadParams& params, const PadTiling& tiling,
             const WorkBuffer& work)
{
    CUBELAB_SEQUENCE("Pad");
    call.RequireType(PADDED, from.type);
    const Matrix source = {call.PlacedInUb(from, "a source"), tiling.srcHeight, tiling.srcWidth};
    if (call.Counted(source.rows * source.columns) == 0) {
        return;
    }
    // Rows of whole blocks keep their length, and their unused end is filled.
    const bool isAligned = source.columns % C0(from.type) == 0;
    const int64_t left = isAligned ? 0 : params.leftPad;
    const int64_t width = isAligned ? source.columns : left + source.columns + params.rightPad;
    const int64_t right = isAligned ? tiling.srcOriWidth : left + source.columns;
    if (!call.Insist(width == RoundUp(source.columns, C0(from.type)) && right + params.rightPad <= width,
                     rules::PAD_WIDTH, "pads rows of {} elements by {} and {}", right - left, params.leftPad,
                     params.rightPad)) {
        return;
    }
    call.Expect(left == params.leftPad, rules::PAD_ON_THE_RIGHT);
    call.Expect(source.Bytes() % BLOCK_BYTES == 0, rules::PAD_SOURCE_IS_BLOCKS, "has a source of {} bytes",
                source.Bytes());
    const Matrix result = {call.PlacedInUb(to, "a destination"), source.rows, width};
    if (isAligned || call.HasRegisters()) {
        call.Move(result.Columns(left, source.columns), source);
    } else if (!ShiftRows(call, result.Columns(left, source.columns), source, tiling, work)) {
        return;
    }
    for (const Matrix& margin : {result.Columns(0, left), result.Columns(right, params.rightPad)}) {
        if (margin.columns > 0) {
            call.Move(margin, static_cast<double>(params.padValue));
        }
    }
}

void UnpadRows(const Operand& to, const Operand& from, const AscendC::UnPadParams& params, const UnPadTiling& tiling)
{
    CUBELAB_SEQUENCE("UnPad");
    call.RequireType(PADDED, from.type);
    const Matrix source = {call.PlacedInUb(from, "a source"), tiling.srcHeight, tiling.srcWidth};
    if (!call.Insist(source.columns % C0(from.type) == 0 && params.rightPad <= source.columns, rules::UNPAD_ROW,
                     "takes {} from rows of {} elements", params.rightPad, source.columns)) {
        return;
    }
    call.Expect(params.leftPad == 0 && params.rightPad > 0 && params.rightPad < C0(from.type), rules::UNPAD_MARGINS,
                "has leftPad = {} and rightPad = {}", params.leftPad, params.rightPad);
    if (call.Counted(source.rows * source.columns) > 0) {
        call.Move({call.PlacedInUb(to, "a destination"), source.rows, source.columns - params.rightPad}, source);
    }
}

}  // namespace cubelab::sdk::high_level
