#include "sdk/high_level/layout/channel_order.h"

#include "model/rules/high_level.h"
#include "sdk/high_level/sequence.h"

namespace cubelab::sdk::high_level {

void MoveChannels(const Operand& to, const Operand& from, const AscendC::TransposeParamsExt& params,
                  const WorkBuffer& work)
{
    using namespace vector::types;
    using enum AscendC::TransposeType;
    CUBELAB_SEQUENCE("Transpose");
    const bool putsLast = params.transposeType == TRANSPOSE_NCHW2NHWC;
    if (!putsLast && params.transposeType != TRANSPOSE_NHWC2NCHW) {
        call.Insist(params.transposeType == TRANSPOSE_TYPE_NONE, rules::CHANNELS_TYPE,
                    "does nothing with this transposeType and these sizes");
        return;
    }
    constexpr EnumSet<D> EVERYWHERE = INT8 | INT16 | INT32 | FLOAT;
    call.RequireType({EVERYWHERE, EVERYWHERE | ANY_FLOAT | SMALL_FLOAT | EnumSet{D::Int4}}, from.type);
    const DType type = vector::UnsignedLike(from.type);  // a pair of 4-bit elements moves as one
    const int64_t images = call.Field("nSize", params.nSize, 16);
    const int64_t channels = call.Field("cSize", params.cSize, 16);
    const int64_t pixels = call.Field("hSize", params.hSize, 16) * call.Field("wSize", params.wSize, 16);
    if (images == 0 || call.Counted(channels * pixels) == 0) {
        return;
    }
    call.Expect(channels < 4096 && pixels < 4096, rules::CHANNELS_SIZES, "has {} channels of {} pixels", channels,
                pixels);
    call.Expect(BytesOf(type, pixels) % BLOCK_BYTES == 0, rules::CHANNELS_ARE_BLOCKS, "has channels of {} bytes",
                BytesOf(type, pixels));
    Matrix result = {call.PlacedInUb(to, "a destination"), putsLast ? pixels : channels, putsLast ? channels : pixels};
    Matrix source = {call.PlacedInUb(from, "a source"), result.rows, result.columns, 1, result.rows};
    result.start.type = source.start.type = type;
    if (channels > 1) {
        call.Expect(result.start.address != source.start.address, rules::CHANNELS_APART);
        // The card goes through squares of 16 rows, or of 32 for bytes.
        const int64_t bytes = (putsLast ? channels + 2 : 2 * channels + 1) * (Bits(type) == 8 ? 32 : 16) * BLOCK_BYTES;
        const std::optional<WorkBuffer> buffer = call.Take(work, DType::Uint8, bytes);
        if (!buffer) {
            return;
        }
        call.RequireApart(*buffer, bytes, result.start, images * result.Bytes());
        call.RequireApart(*buffer, bytes, source.start, images * result.Bytes());
        call.Move({buffer->start, 1, bytes}, 0.0);
    }
    for (int64_t image = 0; image < images; ++image) {
        call.Move(result, source);
        source.start = source.start + result.Bytes();
        result.start = result.start + result.Bytes();
    }
}

}  // namespace cubelab::sdk::high_level
