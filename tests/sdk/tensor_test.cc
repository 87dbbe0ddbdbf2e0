#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;

TEST(Tensor, TakesItsAddressFromAnother)
{
    const Gm<int32_t> out(3);
    ASSERT_EQ(OnVector([&] {
                  const LocalTensor<int16_t> whole(TPosition::VECIN, 64, 32);
                  LocalTensor<int32_t> part;
                  part.SetAddr(whole[16].address_);
                  part.SetValue(1, 0x50006);

                  TBuffAddr address;
                  address.logicPos = static_cast<uint8_t>(TPosition::VECOUT);
                  LocalTensor<int16_t> placed;
                  placed.SetAddr(address);
                  placed.InitBuffer(96, 4);

                  GlobalTensor<int32_t> rest;
                  rest.address_ = out.Tensor()[1].address_;
                  out.Tensor().SetValue(0, part.GetSize());
                  rest.SetValue(0, whole.GetValue(18));
                  rest.SetValue(1, likely(placed.GetSize() == 4) ? placed.GetValue(3) : -1);
              }),
              "");
    EXPECT_THAT(out.Values(), testing::ElementsAre(8, 6, 5));
}

}  // namespace
}  // namespace cubelab::test
