#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

using RegisterForms = Workspace;

TEST_F(RegisterForms, ThatTheVendorRefusesDoNotCompile)
{
    Write("a.asc", R"(#include "kernel_operator.h"
        using namespace AscendC::Reg;
        __global__ __vector__ void K() {
            __ubuf__ float* at = nullptr;
            RegTensor<float> x;
            RegTensor<uint16_t> bits;
            MaskReg mask = CreateMask<float>();
            UnalignReg odd;
            Move<float, BUG ? MaskMergeMode::ZEROING : MaskMergeMode::MERGING>(x, x, mask);
            LoadUnAlign<float, BUG ? PostLiteral::POST_MODE_NORMAL : PostLiteral::POST_MODE_UPDATE>(x, odd, at, 3);
            MaskGenWithRegTensor<uint16_t, 15 + BUG>(mask, bits);
            CreateAddrReg<float>(0, 1, 0, 1, 0, 1, 0, 1
            #if BUG
                , 0, 1
            #endif
            );
        })");
    EXPECT_THAT(Refusal(Compile({"-c", "a.asc", "--npu-arch=dav-3510", "-DBUG=1"})),
                testing::AllOf(HasSubstr("keeps the masked lanes"), HasSubstr("always moves its pointer"),
                               HasSubstr("16 masks"), HasSubstr("at most four loops")));
    EXPECT_EQ(Compile({"-c", "a.asc", "--npu-arch=dav-3510", "-DBUG=0"}).status, 0);
}

}  // namespace
}  // namespace cubelab::driver
