// The rules that the Tensor API reports itself.
#include "tensor_api/tensor.h"

#include "tests/rules/twins.h"

namespace cubelab::test {
namespace {

using namespace rules;
using namespace Te::Location;
using ND = Te::NDExtLayoutPtn;
using NZ = Te::NZLayoutPtn;

class TensorRules : public TwinKernels {
protected:
    TensorRules() { UseChip("950PR"); }

    template <class Place, class Pattern, class T = half, class C0 = T, class... Extents>
    static auto OnChip(Extents... extents)
    {
        return Te::MakeTensor(Te::MakeMemPtr<Place, T>(0), Te::MakeFrameLayout<Pattern, C0>(extents...));
    }
    template <class Pattern, class... Extents>
    auto Input(Extents... extents) const
    {
        return Te::MakeTensor(Te::MakeMemPtr<GM>(&ones[4096]), Te::MakeFrameLayout<Pattern, half>(extents...));
    }
    auto Sums() const
    {
        LoadFactors(in, 2);
        Mmad(c0, a0, b0, Sizes(32, 32, 16));
        HandOver<M_FIX>();
        return OnChip<L0C, NZ, float, Te::_16>(32, 32);
    }
};

template <const Te::FixpipeTrait& TRAIT>
struct With {
    using TraitType = Te::FixpipeTrait;
    static constexpr const TraitType value = TRAIT;
};

constexpr Te::FixpipeTrait HYBRID = {Te::RoundMode::HYBRID};
constexpr Te::FixpipeTrait BY_COLUMNS = {.dualDstCtl = Te::DUAL_DST_SPLIT_N};

TEST_F(TensorRules, Layouts)
{
    Twins(CUBE, Breaks(TENSOR_IS_NOT_NEGATIVE),
          [&](bool bug) { Input<ND>(32, 32).Slice(MakeCoord(1, bug ? -16 : 16), MakeShape(16, 16)); });
    Twins(CUBE, Breaks(TENSOR_IS_NOT_NEGATIVE),
          [&](bool bug) { Te::Copy(OnChip<L1, NZ>(16, 16), Input<ND>(bug ? -1 : 0, 16)); });
    Twins(CUBE, Breaks(TENSOR_SQUEEZES_ONES),
          [&](bool bug) { Te::Squeeze<0>(Input<ND>(bug ? 2 : 1, 16, 16).Layout()); });
}

TEST_F(TensorRules, Batches)
{
    Twins(CUBE, Breaks(TENSOR_BATCHES_MATCH),
          [&](bool bug) { Te::Copy(OnChip<L0A, NZ>(2, 16, 16), OnChip<L1, NZ>(bug ? 3 : 2, 16, 16)); });
    Twins(CUBE, Breaks(TENSOR_BATCH_FITS), [&](bool bug) {
        const int matrices = bug ? 4096 : 4095;
        Te::Copy(OnChip<L1, ND>(matrices, 1, 16), Input<ND>(matrices, 1, 16));
    });
}

TEST_F(TensorRules, Images)
{
    const auto load = [&](int images, int height) {
        Te::Copy(OnChip<L1, Te::NC1HWC0LayoutPtn>(1, 2, 4, 4, 16), Input<Te::NHWCLayoutPtn>(images, height, 4, 32));
    };
    Twins(CUBE, Says("error", "one image"), [&](bool bug) { load(bug ? 2 : 1, 4); });
    Twins(CUBE, Breaks(TENSOR_IMAGES_MATCH), [&](bool bug) { load(1, bug ? 5 : 4); });
    Twins(CUBE, Breaks(TENSOR_IMAGES_MATCH), [&](bool bug) {
        const auto layout = Te::MakeFrameLayout<Te::NHWCLayoutPtn, float>(1, bug ? 4 : 8, 4, 32);
        Te::Copy(Te::MakeCopy(Te::CopyL0C2GM{}), Te::MakeTensor(Te::MakeMemPtr<GM>(&result[0]), layout), Sums());
    });
}

TEST_F(TensorRules, Results)
{
    Twins(MIXED, Breaks(TENSOR_HYBRID_IS_FOR_HIFLOAT8), [&](bool bug) {
        const auto atom = Te::MakeCopy(Te::CopyL0C2UB{}, With<HYBRID>{});
        const uint64_t one = std::bit_cast<uint32_t>(1.0F);
        bug ? Te::Copy(atom, OnChip<UB, ND, int8_t>(32, 32), Sums(), one)
            : Te::Copy(atom, OnChip<UB, ND, hifloat8_t>(32, 32), Sums(), one);
    });
    Twins(MIXED, Breaks(TENSOR_NZ_SPLITS_ROWS), [&](bool bug) {
        const auto atom = Te::MakeCopy(Te::CopyL0C2UB{}, With<BY_COLUMNS>{});
        bug ? Te::Copy(atom, OnChip<UB, NZ, float, Te::_16>(32, 32), Sums())
            : Te::Copy(atom, OnChip<UB, ND, float>(32, 32), Sums());
    });
}

}  // namespace
}  // namespace cubelab::test
