// What shipping kernels write that the vendor's compiler accepts and its documents leave out.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

class ShippingForms : public Workspace {
protected:
    /// Builds and runs `Kernel`, which takes 256 bytes of GM.
    static ProcessResult RunKernel(const std::string& source)
    {
        Write("a.asc", "#include \"acl/acl.h\"\n" + source + R"(
            int main() {
                void* memory;
                aclrtSetDevice(0);
                aclrtMalloc(&memory, 256, ACL_MEM_MALLOC_HUGE_FIRST);
                Kernel<<<1, nullptr, nullptr>>>((GM_ADDR)memory);
                aclrtSynchronizeDevice();
                aclrtFree(memory);
            })");
        CompileCleanly({"a.asc"});
        return Execute({"./a.out"});
    }
};

TEST_F(ShippingForms, ADefaultTypeMayStandOutsideAndOlderChipsTypesAreIgnored)
{
    Write("a.asc", R"(#include "probes.h"
        __global__ __aicore__ void Old() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_VECTOR_CORE); vector::Probe(); }
        KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
        template <int> __global__ __aicore__ void A() {}
        __global__ __cube__ void B() {}
        __global__ __aicore__ void C() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY); }
        int main() { Old<<<1>>>(); A<0><<<1>>>(); B<<<1>>>(); C<<<1>>>(); })");
    EXPECT_EQ(Launches({"a.asc"}), "Old<1> 0:1\nA<1> 1:1 mixed\nB<1> 1:0\nC<1> 0:1\n");
}

TEST_F(ShippingForms, AMissingMemberIsAnErrorOnlyWhereItIsInstantiated)
{
    Write("a.asc", R"(constexpr event_t NONE = static_cast<event_t>(-1);
        template <bool TAKEN> struct Operator {
            __aicore__ int Step() { if constexpr (TAKEN) { return this->stride; } return NONE; }
        };
        __global__ __vector__ void Kernel() { Operator<IS_TAKEN>().Step(); })");
    CompileCleanly({"-fsyntax-only", "a.asc", "-DIS_TAKEN=false"});
    const ProcessResult result = Compile({"-fsyntax-only", "a.asc", "-DIS_TAKEN=true"});
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr("a.asc:3:"), HasSubstr("no member named 'stride'")));
}

TEST_F(ShippingForms, AnOperatorsKernelMayDeclareThingsOnlyForItsChip)
{
    Write("a.asc", R"(#if __CCE_AICORE__ == 220
        enum class Order { Rows };
        #endif
        constexpr Order ORDER = Order::Rows;
        __global__ __vector__ void Kernel() {})");
    EXPECT_EQ(Compile({"-fsyntax-only", "a.asc", "-DCUBELAB_KERNEL_ONLY"}).status, 0);
    EXPECT_NE(Compile({"-fsyntax-only", "a.asc"}).status, 0);
}

TEST_F(ShippingForms, UndocumentedCallsGiveTheirValues)
{
    const ProcessResult result = RunKernel(R"(#include "adv_api/math/sin.h"
        #include "lib/math/kernel_operator_cos_intf.h"
        #include "pad/broadcast.h"
        using namespace AscendC;
        using Floats = const LocalTensor<float32_t>&;
        static_assert(std::is_same_v<float16_t, half> && UFMode3 == 3);
        template <class T> __aicore__ int Copy(const LocalTensor<T>&, const LocalTensor<T>&, uint32_t) { return 77; }
        template <void (*CALL)(Floats, Floats, const float&, const int32_t&)> __aicore__ void WithScalar(Floats x) {
            CALL(x, x, 4, 8);
        }
        __global__ __vector__ void Kernel(GM_ADDR memory) {
            TPipe pipe;
            TBuf<TPosition::VECCALC> first, second;
            pipe.InitBuffer(first, 256);
            pipe.InitBuffer(second, 256);
            LocalTensor<float> x, y = second.Get<float>();
            x.SetAddr(first.GetBufferAddr(first.Get<float>().GetBufferHandle()));
            LocalTensor<float> same;
            same.address_.logicPos = y.GetPosition();
            same.address_.bufferHandle = y.GetBufferHandle();
            same.address_.bufferAddr = y.address_.bufferAddr;
            auto at = [](Floats tensor) { PipeBarrier<PIPE_ALL>(); return (__ubuf__ float*)tensor.GetPhyAddr(); };

            DropOutBitModeInit(y);
            DuplicateImpl(at(x), 3.0F, 8);
            at(x);
            WithScalar<Adds>(x);
            at(x);
            void (*binary)(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&) = Mul;
            binary(x, x, x, 8, 1, {});
            void (*unary)(Floats, Floats, uint32_t) = Cos<float, false>;
            at(x);
            unary(x[8], y, 8);
            const auto gm = (__gm__ float*)memory;
            DataCopyUB2GMImpl(gm, at(x), {1, 2, 0, 0});
            DataCopyPadUB2GMImpl(gm + 1, at(y), DataCopyExtParams{1, 4, 0, 0, 0});
            DataCopyGM2UBImpl(at(x[16]), gm, {1, 2, 0, 0});
            DataCopyUB2UBImpl(at(same), at(x[16]), {1, 2, 0, 0});
            at(x);
            float got[9];
            copy_data_align64((uint8_t*)got, memory, sizeof got);
            AscendC::printf("%d %d %d %d, %d %d, %d %d", (int)same.GetValue(0), (int)same.GetValue(1),
                            (int)same.GetValue(2), (int)(same.GetValue(8) + 0.5F), (int)got[2], (int)y.GetValue(63),
                            Copy(x, y, 8), (int)get_repeat_ceiling(65, 64));
        })");
    EXPECT_THAT(result.out, HasSubstr("49 0 49 1, 49 0, 77 2"));
    EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(ShippingForms, AFieldHasTheCardsTypeAndItsWrappingIsStillReported)
{
    const ProcessResult result = RunKernel(R"(#include "kernel_operator.h"
        using namespace AscendC;
        template <class T> __aicore__ T Up(T value, T step) { return (value + step - 1) / step * step; }
        __global__ __cube__ void Kernel(GM_ADDR memory) {
            Nd2NzParams params(1, 2, 16, 0, 16, 16, 1, 0);
            params.nValue += 1;
            AscendC::printf("%d %d.", Up(params.nValue, uint16_t{16}), Up(params.dValue, uint16_t{5}));
            params.nValue = 65536 + 2;
            DataCopyGM2L1ND2NZImpl((__cbuf__ half*)0, (__gm__ half*)memory, params);
        })");
    EXPECT_THAT(result.out, HasSubstr("16 20."));
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr("nValue"), HasSubstr("65538")));
}

}  // namespace
}  // namespace cubelab::driver
