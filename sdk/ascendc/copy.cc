#include "sdk/ascendc/copy.h"

#include "model/rules/copy.h"
#include "sdk/ascendc/queue.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {

void ExpectRoomToConvert(const Operand& from, const AscendC::Nd2NzParams& params)
{
    const Call call = CUBELAB_CALL("DataCopy");
    AscendC::TPipe* pipe = call.Regs().pipe;
    // Without that path, the matrix is converted on its way back from GM.
    if (pipe == nullptr || from.space != Space::UB || call.GetCore().Id().kind != CoreKind::Vector ||
        call.Arch().FindRoute(Space::UB, Space::L1) == nullptr) {
        return;
    }
    const int64_t blocks = DivideUp(params.dValue * BytesOf(from.type, 1), BLOCK_BYTES);
    const int64_t needed =
        ((blocks - 1) * params.dstNzC0Stride + (params.nValue - 1) * int64_t{params.dstNzNStride} + 1) * BLOCK_BYTES;
    const int64_t free = call.Arch().documentedUbBytes - pipe->Pool().usedBytes[static_cast<int>(Space::UB)];
    call.Expect(needed <= free, rules::NZ_FROM_UB_HAS_ROOM, "needs {} bytes of UB where {} are free", needed, free);
}

}  // namespace cubelab::sdk
