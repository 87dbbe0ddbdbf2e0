#include "tests/sdk/on_chip.h"
#include "utils/debug/asc_dump.h"

namespace cubelab::test {
namespace {

template <class Kernel>
std::string Output(int blocks, const Kernel& kernel)
{
    testing::internal::CaptureStdout();
    const std::string report = Launch(VECTOR, blocks, kernel);
    return testing::internal::GetCapturedStdout() + report;
}

TEST(Printf, PrintsTheValueWhateverItsWidth)
{
    EXPECT_EQ(Output(1,
                     [] {
                         AscendC::printf("%u %d %x %5.2f %f|%-4s|%c %lu%% %*d\n", int64_t{5000000000}, int8_t{-3}, -1,
                                         half(1.5), bfloat16_t(-2), "ab", 'z', 7U, 3, 9);
                         AscendC::printf("%d %d %y %", 1);
                     }),
              "5000000000 -3 ffffffff  1.50 -2.000000|ab  |z 7%   9\n1 %d %y %");
}

TEST(Printf, KeepsTheTextOfEachCoreTogetherAndInOrder)
{
    std::string want;
    for (int block = 0; block < 40; ++block) {
        want += "<" + std::to_string(block) + ">";
    }
    EXPECT_EQ(Output(40,
                     [] {
                         AscendC::printf("<");
                         AscendC::PRINTF("%d>", AscendC::GetBlockIdx());
                     }),
              want);
}

TEST(DumpTensor, PrintsFlatOrByShape)
{
    EXPECT_EQ(Output(1,
                     [] {
                         const uint32_t shape[] = {2, 2};
                         AscendC::DumpTensor(Place<half>(AscendC::TPosition::VECIN, {1, -0.5}, 256), 5, 2);
                         AscendC::DumpTensor(Place<int8_t>(AscendC::TPosition::VECIN, {1, -2, 3}), 6, 3, {2, shape});
                     }),
              "DumpTensor: desc=5, addr=100, data_type=float16, position=UB, dump_size=2\n[1.000000, -0.500000]\n"
              "DumpTensor: desc=6, addr=0, data_type=int8, position=UB, dump_size=3\n[[1,-2],\n[3,-]]\n");
}

TEST(DumpTensor, ShowsSmallFloatsAsValuesAndTheTablesAsTheCardDoes)
{
    UseChip("950PR");
    testing::internal::CaptureStdout();
    EXPECT_EQ(OnCube([] {
                  using AscendC::TPosition;
                  AscendC::DumpTensor(Place<uint8_t>(TPosition::A1, {0x38, 0xc4}).ReinterpretCast<fp8_e4m3fn_t>(), 1,
                                      2);
                  AscendC::DumpTensor(Place<float>(TPosition::C2, {2.5}), 2, 1);
                  AscendC::DumpTensor(Place<uint64_t>(TPosition::C2PIPE2GM, {0x8000400000003f01}), 3, 1);
              }),
              "");
    EXPECT_THAT(testing::internal::GetCapturedStdout(),
                Says("[1.000000, -3.000000]", "position=BIAS, dump_size=1\n[2.500000]",
                     "position=FIXBUF, dump_size=1\n[" + std::to_string(0x400000002001) + "]"));
}

TEST(AscDump, FindsTheMemoryFromThePointer)
{
    const Gm<int32_t> gm({7, 8});
    EXPECT_THAT(Output(1,
                       [&] {
                           asc_dump((__ubuf__ half*)Place<half>(AscendC::TPosition::VECIN, {2}, 64).GetPhyAddr(), 1, 1);
                           asc_dump(gm.Tensor().GetPhyAddr(), 2, 2);
                       }),
                Says("addr=40, data_type=float16, position=UB, dump_size=1\n[2.000000]", "GM, dump_size=2\n[7, 8]"));
    testing::internal::CaptureStdout();
    EXPECT_EQ(OnCube([] {
                  asc_dump_l1buf<int8_t>((__cbuf__ int8_t*)Place<int8_t>(AscendC::TPosition::A1, {3}, 32).GetPhyAddr(),
                                         3, 1);
                  asc_dump((__cc__ int32_t*)Place<int32_t>(AscendC::TPosition::CO1, {4}).GetPhyAddr(), 4, 1);
              }),
              "");
    EXPECT_THAT(testing::internal::GetCapturedStdout(), Says("L1, dump_size=1\n[3]", "L0C, dump_size=1\n[4]"));
}

TEST(Assert, StopsTheLaunchAfterWhatWasPrinted)
{
    const int line = __LINE__ + 3;
    const std::string output = Output(4, [] {
        AscendC::printf("before %d\n", AscendC::GetBlockIdx());
        ascendc_assert(AscendC::GetBlockIdx() != 2, "block %u is bad\n", AscendC::GetBlockIdx());
        AscendC::printf("after %d\n", AscendC::GetBlockIdx());
    });
    EXPECT_THAT(output, Says("before 2", "print_test.cc:" + std::to_string(line), "vector core 2",
                             "failed: AscendC::GetBlockIdx() != 2: block 2 is bad [trap]"));
    EXPECT_THAT(output, testing::Not(Says("after 2")));
}

}  // namespace
}  // namespace cubelab::test
