// Before the cube starts, all vector cores together copy an operand into the workspace with another pitch.
#pragma once

#include "blaze/epilogue/tile/ub_copy.h"

namespace Blaze::Prologue {

/// Deals pieces of work to all the vector cores of the launch in turn.
class Dealer {
public:
    __aicore__ inline bool IsMine() { return dealt_++ % Cores() == core_; }
    __aicore__ inline int64_t Cores() const { return cores_; }

private:
    int64_t core_ = AscendC::GetBlockIdx();
    int64_t cores_ = AscendC::GetBlockNum() * AscendC::GetSubBlockNum();
    int64_t dealt_ = 0;
};

/// Where the cube finds an operand: in the workspace, if the plan has a copy of it.
__aicore__ inline Gemm::Stack AfterPadding(Gemm::Stack stack, GM_ADDR workspace, const Tiling::Restaged& copy)
{
    return copy.ring.slotBytes == 0
               ? stack
               : Gemm::Stack{workspace + copy.ring.start, copy.storage, copy.ring.slotBytes, stack.own, stack.all};
}

/// `length` is that of the operand's lines, in elements. The filler is never read, and is not written either.
__aicore__ inline void PadOperand(const Gemm::Stack& from, const Gemm::Stack& to, Tiling::Matrix matrix, int64_t length,
                                  int64_t batches)
{
    namespace Ub = Epilogue::Ub;
    using Event = AscendC::HardEvent;
    if (from.address == to.address) {
        return;
    }
    const int64_t lines = to.storage.lines;
    const int64_t lineBytes = matrix.Bytes(length);
    const int64_t fromPitch = matrix.Bytes(from.storage.pitch);
    const int64_t toPitch = matrix.Bytes(to.storage.pitch);
    const int64_t width = Tiling::Smaller(toPitch, Ub::BUFFER_BYTES);
    const int64_t ubPitch = Tiling::RoundUp(width, Ub::BLOCK_BYTES);
    Dealer dealer;
    const int64_t height = Tiling::Smaller(Ub::BUFFER_BYTES / ubPitch, Tiling::DivideUp(lines, dealer.Cores()));

    int32_t slot = 0;
    AscendC::SetFlag<Event::MTE3_MTE2>(EVENT_ID0);
    AscendC::SetFlag<Event::MTE3_MTE2>(EVENT_ID1);
    for (int64_t index = 0; index < from.Count(batches); ++index) {
        for (int64_t byte = 0, bytes = 0; byte < lineBytes; byte += bytes) {
            bytes = Tiling::Smaller(Tiling::Smaller(width, toPitch - byte % toPitch), lineBytes - byte);
            GM_ADDR panel = to.Matrix(index) + byte / toPitch * lines * toPitch + byte % toPitch;
            for (int64_t line = 0; line < lines; line += height) {
                if (dealer.IsMine()) {
                    const auto buffer = Ub::At<uint8_t>(Ub::SUMS + slot * Ub::BUFFER_BYTES);
                    const int64_t count = Tiling::Smaller(height, lines - line);
                    AscendC::WaitFlag<Event::MTE3_MTE2>(slot);
                    Ub::CopyIn(buffer, from.Matrix(index) + line * fromPitch + byte,
                               {count, bytes, fromPitch, ubPitch});
                    Gemm::Order<Event::MTE2_MTE3>();
                    Ub::CopyOut(panel + line * toPitch, buffer, {count, bytes, toPitch, ubPitch});
                    AscendC::SetFlag<Event::MTE3_MTE2>(slot);
                    slot ^= 1;
                }
            }
        }
    }
    AscendC::WaitFlag<Event::MTE3_MTE2>(EVENT_ID0);
    AscendC::WaitFlag<Event::MTE3_MTE2>(EVENT_ID1);
}

}  // namespace Blaze::Prologue
