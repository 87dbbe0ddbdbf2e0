// Address spaces in types, and variables that live on the chip.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

using OnChip = Workspace;

TEST_F(OnChip, VariablesGetAlignedAddressesAndKeepTheirMemoryInTheirType)
{
    Write("a.asc", R"(#include "kernel_operator.h"
        template <class T> __aicore__ void Show(__cbuf__ T* p) { AscendC::printf(" L1:%d", (int)(uint64_t)p); }
        template <class T> __aicore__ void Show(__ca__ T* p) { AscendC::printf(" A:%d", (int)(uint64_t)p); }
        template <class T> __aicore__ void Show(__cb__ T* p) { AscendC::printf(" B:%d", (int)(uint64_t)p); }
        template <class T> __aicore__ void Show(__cc__ T* p) { AscendC::printf(" C:%d", (int)(uint64_t)p); }
        __aicore__ inline void Show(__biasbuf__ float* p) { AscendC::printf(" BT:%d", (int)(uint64_t)p); }
        __aicore__ inline void Show(__fbuf__ uint64_t* p) { AscendC::printf(" FB:%d", (int)(uint64_t)p); }
        template <class T> struct Of { using Element = T; };
        template <class T, int N> __aicore__ void Inner() { __cbuf__ typename Of<T>::Element more[N]; Show(more); }
        __global__ __cube__ void Cube() {
            __cbuf__ half first[3], second[2][16];
            static_assert(sizeof(second) == 64);
            Show(first); Show(second[1]);
            for (int i = 0; i < 2; ++i) { Inner<float, 9>(); }
            Inner<float, 1>();
            __ca__ half a0[1], a1[1]; __cb__ int8_t b0[513]; __cb__ int8_t b1[1]; __cc__ float c0[1], c1[1];
            __biasbuf__ float t0[1], t1[1]; __fbuf__ uint64_t f0[1], f1[1];
            Show(a1); Show(b1); Show(c1); Show(t1); Show(f1);
            __cbuf__ float* cast = reinterpret_cast<__cbuf__ float*>(first) + 2;
            Show(cast); Show((__ca__ half*)uint64_t{512});
        }
        struct Pair { int values[2]; };
        __global__ __vector__ void Vector() {
            __ubuf__ Pair pair{};
            static __ubuf__ half ub[16];
            ub[3] = half(1.5F);
            pair.values[1] = 7;
            const AscendC::LocalTensor<half> tensor(AscendC::TPosition::VECCALC, 0, 32);
            AscendC::printf(" %d %d", (int)((float)tensor.GetValue(16 + 3) * 2), tensor.ReinterpretCast<int>().GetValue(1));
        }
        __global__ __cube__ void TooMuch() {
            __ca__ half most[32768 - 256];
            __ca__ half rest[257];
        }
        #include "acl/acl.h"
        int main(int argc, char**) {
            aclrtSetDevice(0);
            argc == 1 ? Cube<<<1>>>() : argc == 2 ? Vector<<<1>>>() : TooMuch<<<1>>>();
        })");
    CompileCleanly({"a.asc"});
    EXPECT_THAT(Output({"./a.out"}),
                HasSubstr(" L1:0 L1:64 L1:96 L1:96 L1:160 A:512 B:1024 C:1024 BT:64 FB:128 L1:8 A:512"));
    EXPECT_THAT(Output({"./a.out", "1"}), HasSubstr(" 3 7"));
    const ProcessResult result = Execute({"./a.out", "1", "2"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::ContainsRegex("a.asc:33: error: .*needs 514 bytes of L0A, which holds 65536"));
}

TEST_F(OnChip, AVariableThatCannotBePlacedIsNamed)
{
    Write("a.asc", R"(__cbuf__ half global[4];
        struct A { __ca__ half member[4]; __ca__ half* pointer; };
        __global__ __cube__ void K(__ubuf__ float parameter[]) {
            extern __ubuf__ float dynamic[];
            __ubuf__ int filled[2] = {1, 2};
            typedef __cbuf__ half Row[16];
            using Element = __cbuf__ half;
        })");
    const std::string errors = Refusal(Compile({"-c", "a.asc"}));
    for (const char* pattern : {"a.asc:1:[^\n]*__cbuf__ outside a function", "a.asc:2:[^\n]*__ca__ outside a function",
                                "a.asc:4:[^\n]*__ubuf__ and extern", "a.asc:5:[^\n]*cannot have an initial value"}) {
        EXPECT_THAT(errors, testing::ContainsRegex(pattern));
    }
    EXPECT_THAT(errors, Not(testing::ContainsRegex("a.asc:[367]:")));
}

}  // namespace
}  // namespace cubelab::driver
