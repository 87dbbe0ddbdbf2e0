// A block of one's own, on the Tensor API: the simplest that is correct. It has one buffer in each memory, so a pipe
// waits while the next reads what it brought.
#pragma once

#include "blaze/blaze.h"

template <class A, class PatternA, class B, class PatternB, class C>
class OwnBlock {
public:
    using AType = A;
    using BType = B;
    using CType = C;
    using LayoutA = PatternA;
    using LayoutB = PatternB;
    using LayoutC = AscendC::Te::NDExtLayoutPtn;

    __aicore__ explicit OwnBlock(const Blaze::Tiling::GemmConfig& config) : tile_(config.l0) {}

    /// The kernel has cut M and N already. The block cuts K.
    template <class TileC, class TileA, class TileB, class Size>
    __aicore__ void operator()(const TileC& c, const TileA& a, const TileB& b, const Size& size) const
    {
        using namespace AscendC::Te;
        using namespace Blaze::Gemm;
        using Event = AscendC::HardEvent;
        const int64_t m = Get<0>(size);
        const int64_t n = Get<1>(size);
        const auto sums = MakeTensor(MakeMemPtr<Location::L0C, float>(0), MakeFrameLayout<NZLayoutPtn, _16>(m, n));
        for (int64_t depth = 0; depth < Get<2>(size); depth += tile_.k) {
            const int64_t k = Blaze::Tiling::Smaller(tile_.k, Get<2>(size) - depth);
            const auto a1 =
                MakeTensor(MakeMemPtr<Location::L1, A>(0), typename L1LayoutHelper<PatternA, A>::type{}(m, k));
            const auto b1 = MakeTensor(MakeMemPtr<Location::L1, B>(sizeof(A) * tile_.m * tile_.k),
                                       typename L1LayoutHelper<PatternB, B>::type{}(k, n));
            const auto a0 = MakeTensor(MakeMemPtr<Location::L0A, A>(0), FrameOf<NZLayoutPtn, A>{}(m, k));
            const auto b0 = MakeTensor(MakeMemPtr<Location::L0B, B>(0), FrameOf<ZNLayoutPtn, B>{}(k, n));

            Copy(MakeCopy(CopyGM2L1{}), a1, a.Slice(MakeCoord(0, depth), MakeShape(m, k)));
            Copy(MakeCopy(CopyGM2L1{}), b1, b.Slice(MakeCoord(depth, 0), MakeShape(k, n)));
            Order<Event::MTE2_MTE1>();
            Copy(MakeCopy(CopyL12L0A{}), a0, a1);
            Copy(MakeCopy(CopyL12L0B{}), b0, b1);
            Order<Event::MTE1_MTE2>();
            Order<Event::MTE1_M>();
            Mmad(MakeMmad(MmadOperation{}).with(MmadParams(m, n, k, 0, depth == 0)), sums, a0, b0);
            Order<Event::M_MTE1>();
        }
        Order<Event::M_FIX>();
        Copy(MakeCopy(CopyL0C2GM{}), c, sums);
        Order<Event::FIX_M>();
    }

private:
    Blaze::Tiling::TileShape tile_;
};
