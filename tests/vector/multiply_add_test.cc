// Where each multiply-add rounds. dav-2201 rounds the product, and dav-3510 only the result.
#include <cmath>

#include "tests/vector/register_test.h"

namespace cubelab::test::registers {
namespace {

using testing::Each;

/// a * b + c by each call that the chip has. `axpy` is the result of the one on tensors.
template <class T>
struct Results {
    Results(const char* chip, float a, float b, float c, bool saturates = false)
    {
        const auto run = [&](float to, float first, float second, const std::function<void()>& kernel) {
            Ub ub(chip);
            ub.Put<T>(0, {T(to)});
            ub.Put<T>(A, {T(first)});
            ub.Put<T>(B, {T(second)});
            ub.Run([&] {
                sdk::SetFloatSaturation(saturates);
                kernel();
            });
            return static_cast<float>(ub.Get<T>(0, 1)[0]);
        };
        axpy = run(c, a, 0, [&] { Axpy(At<T>(0), At<T>(A), T(b), 1); });
        others = {run(c, a, b, [] { MulAddDst(At<T>(0), At<T>(A), At<T>(B), 1); }),
                  run(b, a, c, [] { FusedMulAdd(At<T>(0), At<T>(A), At<T>(B), 1); }),
                  run(b, a, c, [] { MulAddRelu(At<T>(0), At<T>(A), At<T>(B), 1); })};
        if (FindChip(chip).arch->vectorRegisterBytes == 0) {
            return;
        }
        const auto inRegisters = [&](float to, float second, auto call) {
            others.push_back(run(to, a, second, [&] {
                RegTensor<T> result = Loaded<T>(0);
                call(result, Loaded<T>(A), Loaded<T>(B), CreateMask<T>());
                StoreAll(0, result);
            }));
        };
        inRegisters(c, b,
                    [](auto& to, const auto& x, const auto& y, const MaskReg& all) { Reg::MulAddDst(to, x, y, all); });
        inRegisters(b, c,
                    [](auto& to, const auto& x, const auto& y, const MaskReg& all) { Reg::MulDstAdd(to, x, y, all); });
        if constexpr (!std::is_same_v<T, bfloat16_t>) {
            inRegisters(c, 0,
                        [&](auto& to, const auto& x, const auto&, const MaskReg& all) { Reg::Axpy(to, x, T(b), all); });
        }
    }

    float axpy;
    std::vector<float> others;
};

template <class T>
void ExpectAll(const Results<T>& results, float want)
{
    EXPECT_EQ(results.axpy, want);
    EXPECT_THAT(results.others, Each(want));
}

// (1 + e)^2 - 1 is 2e + e^2, of which a rounded product keeps only 2e.
TEST(MultiplyAdd, OnlyDav3510IsFused)
{
    ExpectAll(Results<float>("910B3", 1 + 0x1p-13F, 1 + 0x1p-13F, -1), 0x1p-12F);
    ExpectAll(Results<half>("910B3", 1 + 0x1p-7F, 1 + 0x1p-7F, -1), 0x1p-6F);
    ExpectAll(Results<float>("950", 1 + 0x1p-13F, 1 + 0x1p-13F, -1), 0x1p-12F + 0x1p-26F);
    ExpectAll(Results<half>("950", 1 + 0x1p-7F, 1 + 0x1p-7F, -1), 0x1p-6F + 0x1p-14F);
}

TEST(MultiplyAdd, AxpyOnBf16IsTwoInstructions)
{
    const Results<bfloat16_t> results("950", 1 + 0x1p-5F, 1 + 0x1p-5F, -1);
    EXPECT_EQ(results.axpy, 0x1p-4F);
    EXPECT_THAT(results.others, Each(0x1p-4F + 0x1p-10F));
}

// Each product lies midway between two numbers, and an addend far below a float's last bit decides the tie.
TEST(MultiplyAdd, AFusedResultOf16BitsIsRoundedOnce)
{
    ExpectAll(Results<half>("950", 3, 683, 0x1p-24F), 2050);
    ExpectAll(Results<half>("950", 7, 293, -0x1p-24F), 2050);
    EXPECT_THAT(Results<bfloat16_t>("950", 7, 37, -0x1p-100F).others, Each(258));
}

TEST(MultiplyAdd, TheProductOverflowsOrSaturatesByItselfOnDav2201)
{
    ExpectAll(Results<half>("910B3", 65504, 2, -65504), INFINITY);
    ExpectAll(Results<half>("910B3", 65504, 65504, -65504, true), 0);
    ExpectAll(Results<half>("950", 65504, 2, -65504), 65504);
}

TEST(MultiplyAdd, HalvesThatAddToAFloatKeepTheirWholeProduct)
{
    Ub ub("910B3");
    ub.Put<float>(0, {-1});
    ub.Put<half>(A, {half(1 + 0x1p-10F)});
    ub.Run([] { Axpy(At<float>(0), At<half>(A), half(1 + 0x1p-10F), 1); });
    EXPECT_EQ(ub.Get<float>(0, 1)[0], 0x1p-9F + 0x1p-20F);
}

}  // namespace
}  // namespace cubelab::test::registers
