// Each misuse is one compile error that says what to change.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

struct Misuse {
    const char* code;
    const char* advice;
};

class TensorApiMisuse : public Workspace {
protected:
    static void Check(const std::string& arch, const std::vector<Misuse>& misuses)
    {
        std::string source = R"(#include "tensor_api/tensor.h"
            using namespace AscendC::Te;
            using namespace Location;
            using ND = NDExtLayoutPtn; using DN = DNExtLayoutPtn; using NZ = NZLayoutPtn; using ZN = ZNLayoutPtn;
            template <class Place, class Pattern, class T, class Trait = T> __aicore__ auto In() {
                return MakeTensor(MakeMemPtr<Place, T>(0), MakeFrameLayout<Pattern, Trait>(64, 64));
            }
            template <class Operation, class... Ts> __aicore__ void Do(Ts... ts) { Copy(MakeCopy(Operation{}), ts...); }
            template <class... Ts> __aicore__ void Mul(Ts... ts) { Mmad(MakeMmad(MmadOperation{}), ts...); }
            __global__ __cube__ void Kernel() {
                const auto sums = In<L0C, NZ, float, _16>();
        )";
        for (const Misuse& misuse : misuses) {
            source += std::string(misuse.code) + ";\n";
        }
        Write("a.asc", source + "}\n");
        const std::string errors = Refusal(Compile({"-c", "a.asc", "--npu-arch=" + arch, "-ferror-limit=0"}));
        EXPECT_EQ(Count(errors, "error: "), std::ssize(misuses)) << errors;
        for (const Misuse& misuse : misuses) {
            EXPECT_THAT(errors, testing::ContainsRegex(std::string("error: [^\n]{0,140}") + misuse.advice))
                << misuse.code;
        }
    }
};

TEST_F(TensorApiMisuse, OnEitherArchitecture)
{
    Check("dav-3510", {
                          {"Do<CopyGM2L1>(In<L1, NZ, int8_t>(), In<GM, NZ, int8_t, LayoutTraitDefault<>>())",
                           "C0 does not fit the element type T: make the layout with LayoutTraitDefault<T>"},
                          {"Do<CopyL0C2GM>(In<GM, ND, float>(), In<L0C, NZ, float>())", "with a C0 of 16"},
                          {"Do<CopyL0C2GM>(In<GM, NZ, half, _32>(), sums)", "C0 does not fit the NZ result"},
                          {"Do<CopyGM2L1>(In<GM, ND, half>(), In<L1, NZ, half>())", "Copy.atom, dst, src"},
                          {"Do<CopyGM2L1>(In<L1, NZ, half>(), In<GM, ND, float>())", "same element type"},
                          {"Do<CopyGM2L1>(In<L1, NZ, half>(), In<GM, ZN, half>())", "use NZ for an ND or NZ source"},
                          {"Do<CopyGM2L1>(In<L1, ZZLayoutPtn, half>(), In<GM, ND, half>())", "in L1 use NZ or ZN"},
                          {"Do<CopyGM2L1>(In<L1, NZ, half>(), MakeTensor(MakeMemPtr<GM, half>(0), MakeShape(8, 8), "
                           "MakeStride(8, 1)))",
                           "make it with MakeFrameLayout"},
                          {"Do<CopyL12L0B>(In<L0B, NZ, half>(), In<L1, NZ, half>())", "L0B takes ZN"},
                          {"Copy(In<L0A, NZ, half>(), In<GM, NZ, half>())", "no path joins these two memories"},
                          {"Do<CopyL12BT>(In<BIAS, ND, half>(), In<L1, ND, half>())", "the bias table holds float"},
                          {"Do<CopyGM2UB>(In<UB, NZ, half>(), In<GM, ND, half>())", "one matrix pattern on both sides"},
                          {"Do<CopyL0C2GM>(In<GM, ND, int8_t>(), sums)", "without a scale"},
                          {"Do<CopyL0C2GM>(In<GM, ND, half>(), sums, 0.5F)", "a scale is a uint64_t"},
                          {"Mul(sums, In<L0A, NZ, half>(), In<L0B, ZN, float>())", "give A and B one type"},
                          {"Mul(sums, In<L0B, ZN, half>(), In<L0A, NZ, half>())", "in that order"},
                          {"MakeFrameLayout<DefaultPtn>(1, 1)", "Unsupported layout pattern: give MakeFrameLayout"},
                      });
}

TEST_F(TensorApiMisuse, OfLayouts)
{
    Check(
        "dav-3510",
        {
            {"GetShape<2>(MakeFrameLayout<ND>(4, 4))", "the index names no mode"},
            {"In<GM, ND, half>().Layout()(MakeCoord(1, 2, 3))", "one entry for each mode"},
            {"Do<CopyL12L0ScaleA>(In<L0ScaleA, NNLayoutPtn, fp8_e8m0_t, _2>(), In<L1, NNLayoutPtn, fp8_e8m0_t, _2>())",
             "as ZZ for A"},
        });
}

TEST_F(TensorApiMisuse, OfWhatTheOlderArchitectureLacks)
{
    Check("dav-2201", {
                          {"Do<CopyGM2L1>(In<L1, NZ, half>(), In<GM, DN, half>())", "ZN for a DN"},
                          {"Do<CopyL0C2GM>(In<GM, DN, float>(), sums)", "cannot write DN: use ND"},
                          {"Do<CopyL0C2UB>(In<UB, ND, float>(), sums)", "from L0C to UB: go through GM"},
                          {"Do<CopyUB2L1>(In<L1, ND, float>(), In<UB, ND, float>())", "UB and L1: go through GM"},
                          {"Do<CopyL12BT>(In<BIAS, ND, float>(), In<L1, ND, bfloat16_t>())", "pass it as float"},
                          {"In<L0A, NZ, half>().Slice(MakeCoord(0, 16), MakeShape(16, 16))", "slice it in L1"},
                      });
}

}  // namespace
}  // namespace cubelab::driver
