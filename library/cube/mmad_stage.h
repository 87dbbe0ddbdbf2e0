// The innermost stage of every matmul: operands go to the next L0 slot, a bias to its table, and the cube multiplies.
#pragma once

#include "cube/flags.h"
#include "cube/tensors.h"
#include "tensor_api/atom/copy_operations.h"
#include "tensor_api/atom/mmad.h"

namespace Blaze::Cube {

// Values of unitFlag. An Mmad with more of K to come keeps L0C's flags; the last Mmad, and Fixpipe, flip them.
inline constexpr uint8_t UNIT_FLAG_KEEP = 2;
inline constexpr uint8_t UNIT_FLAG_FLIP = 3;

template <bool GEMV, bool MICRO>
struct MmadTraitOf {
    using TraitType = Te::MmadTrait;
    static constexpr TraitType value{0, false, false, !GEMV, MICRO ? Te::MmadType::MX : Te::MmadType::NORMAL};
};

/// For each Mmad, call Begin, load A and B into the slot that it returns, perhaps call LoadBias, and call Multiply.
class MmadStage {
    using Event = AscendC::HardEvent;

    static constexpr int32_t BIAS_TABLE_FLAG = SPARE_FLAG;
    /// From so many fractals on, the hardware orders an accumulating Mmad after the one before it.
    static constexpr int64_t SELF_ORDERING_FRACTALS = 10;

public:
    /// Returns the next L0 slot, and makes MTE1 wait until the cube has read what it held.
    __aicore__ inline int32_t Begin(int32_t slots)
    {
        slot_ = slot_ + 1 < slots ? slot_ + 1 : 0;
        withBias_ = false;
        free_.Acquire(slot_);
        return slot_;
    }

    /// Loads the row at that offset in L1 to the bias table. The next Multiply starts its sums from it.
    template <class Sum, class Bias>
    __aicore__ inline void LoadBias(int64_t offset, int64_t n)
    {
        free_.Acquire(BIAS_TABLE_FLAG);
        Te::Copy(Te::MakeCopy(Te::CopyL12BT{}), RowAt<Te::Location::BIAS, Sum>(0, n),
                 RowAt<Te::Location::L1, Bias>(offset, n));
        withBias_ = true;
    }

    template <class Sum, bool MICRO, bool GEMV, class A, class B>
    __aicore__ inline void Multiply(const Te::MmadParams& params, int64_t sums, const A& a, const B& b)
    {
        const auto atom = Te::MakeMmad(Te::MmadOperation{}, MmadTraitOf<GEMV, MICRO>{}).with(params);
        const auto c = SumsAt<Sum>(sums, params.m, params.n);
        AwaitOperands();
        if (!withBias_) {
            Te::Mmad(atom, c, a, b);
        } else {
            Te::Mmad(atom, c, a, b, RowAt<Te::Location::BIAS, Sum>(0, params.n));
        }
        FreeOperands(params.m, params.n);
    }

    /// A caller that issues its own Mmad puts it between these two, in place of Multiply.
    __aicore__ inline void AwaitOperands() const { Order<Event::MTE1_M>(slot_); }

    __aicore__ inline void FreeOperands(int64_t m, int64_t n)
    {
        if (withBias_) {
            free_.Release(BIAS_TABLE_FLAG);
        }
        if ((m / Tiling::FRACTAL_ROWS) * (n / Tiling::FRACTAL_ROWS) < SELF_ORDERING_FRACTALS) {
            AscendC::PipeBarrier<PIPE_M>();
        }
        free_.Release(slot_);
    }

    __aicore__ inline void Finish() { free_.AcquireAll(); }

private:
    FreeFlags<Event::M_MTE1> free_;
    int32_t slot_ = Tiling::MAX_BUFFERS;
    bool withBias_ = false;
};

}  // namespace Blaze::Cube
