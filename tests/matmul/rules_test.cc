// The rules that take a whole Matmul object to break, on dav-2201.
#include "model/rules/matmul.h"
#include "tests/matmul/product.h"

namespace cubelab::test {
namespace {

using namespace rules;

class MatmulObject : public SUITE {};

using Plain = MatmulImpl<InGm<half>, InGm<half>, InGm<float>>;
using Remote = Matmul<InGm<half>, InGm<half>, InGm<float>>;

auto Breaks(const Rule& rule, const char* part) { return Says(std::string(rule.text), part); }

/// Runs `body` on one vector core, for a product of 32 x 32 x 32.
std::string OnVectorCore(const std::function<void(Remote&)>& body)
{
    const Gm<uint8_t> workspace(16 << 20);
    const TCubeTiling tiling = Blocks(32, 32, 32, 16, 16, 16);
    return Launch({1, 1}, 1, [&] {
        TPipe pipe;
        Remote matmul;
        REGIST_MATMUL_OBJ(&pipe, workspace.Address(), matmul, &tiling);
        body(matmul);
        matmul.End();
    });
}

constexpr MatmulConfig CAREFUL = GetNormalConfig(true);

TEST_F(MatmulObject, LongRowsNeedIntrinsicsCheck)
{
    const auto run = [&]<class Object>(int pitch) {
        const HalfProduct p(random, 16, 16, 2);
        const Gm<half> wide(std::vector<half>(2 * pitch, 1));
        const TCubeTiling tiling = Blocks(16, 16, 2, 16, 16, 16);
        return OnCube([&] {
            Object matmul;
            matmul.Init(&tiling);
            matmul.SetOrgShape(16, pitch, 2, 2, 16);
            p.GiveTo(matmul);
            matmul.SetTensorB(wide.Tensor());
            matmul.IterateAll(p.c.Tensor());
        });
    };
    using Careful = MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CAREFUL>;
    EXPECT_THAT(run.operator()<Plain>(65536), Breaks(MATMUL_LONG_ROWS, "error: IterateAll"));
    EXPECT_EQ(run.operator()<Plain>(65535), "");
    EXPECT_EQ(run.operator()<Careful>(65536), "");
}

TEST_F(MatmulObject, SetOrgShapeComesFirst)
{
    const HalfProduct p(random, 32, 32, 32);
    const auto run = [&](const std::function<void(Remote&)>& late) {
        return OnVectorCore([&](Remote& matmul) {
            for (int round = 0; round < 2; ++round) {
                matmul.SetOrgShape(32, 32, 32);
                p.GiveTo(matmul);
                late(matmul);
                matmul.IterateAll(p.c.Tensor());
            }
        });
    };
    EXPECT_EQ(run([](Remote&) {}), "");
    EXPECT_THAT(run([](Remote& matmul) { matmul.SetOrgShape(32, 32, 32); }),
                Breaks(MATMUL_ORG_SHAPE_WIPES, "error: SetOrgShape"));
    EXPECT_THAT(run([](Remote& matmul) { matmul.SetUserDefInfo(1); }), Says("error: SetUserDefInfo", "forgets"));
}

TEST_F(MatmulObject, AWaitIsAnnounced)
{
    const HalfProduct p(random, 32, 32, 32);
    const auto run = [&](bool announces) {
        return OnVectorCore([&](Remote& matmul) {
            p.GiveTo(matmul);
            matmul.IterateAll<false>(p.c.Tensor(), 0, false, announces);
            matmul.WaitIterateAll();
        });
    };
    EXPECT_EQ(run(true), "");
    EXPECT_THAT(run(false), Breaks(MATMUL_WAIT_IS_ANNOUNCED, "error: WaitIterateAll"));
}

TEST_F(MatmulObject, AWaitIsForTheOldestProduct)
{
    const HalfProduct p(random, 32, 32, 32);
    const Gm<float> second(32 * 32);
    const auto run = [&](int waits) {
        return OnVectorCore([&](Remote& matmul) {
            for (const GlobalTensor<float>& c : {p.c.Tensor(), second.Tensor()}) {
                p.GiveTo(matmul);
                matmul.IterateAll<false>(c, 0, false, true);
            }
            for (int wait = 0; wait < waits; ++wait) {
                matmul.WaitIterateAll();
            }
            DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 8), second.Tensor(), 8);
        });
    };
    EXPECT_EQ(run(2), "");
    EXPECT_THAT(run(1), Says("error", "[race]"));
}

TEST_F(MatmulObject, HoldsTwoFlags)
{
    const auto run = [](uint16_t flag) {
        return OnVectorCore([&](Remote&) {
            CrossCoreSetFlag<0, PIPE_MTE3>(flag);
            CrossCoreWaitFlag(flag);
        });
    };
    EXPECT_EQ(run(2), "");
    EXPECT_THAT(run(1), Breaks(MATMUL_HOLDS_FLAGS, "uses flag 1"));
}

TEST_F(MatmulObject, MistakesStopOrAreFound)
{
    const HalfProduct p(random, 32, 512, 32);
    const Gm<half> small(16);

    const auto run = [&](const std::function<void(TCubeTiling&)>& change, const std::function<void(Plain&)>& first) {
        TCubeTiling tiling = Blocks(32, 512, 32, 16, 16, 16);
        change(tiling);
        return OnCube([&] {
            Plain matmul;
            matmul.Init(&tiling);
            p.GiveTo(matmul);
            first(matmul);
            matmul.IterateAll(p.c.Tensor());
        });
    };
    const auto tiled = [&](const auto& change) { return run(change, [](Plain&) {}); };
    const auto after = [&](const auto& first) { return run([](TCubeTiling&) {}, first); };
    EXPECT_EQ(tiled([](TCubeTiling&) {}), "");
    EXPECT_THAT(tiled([](TCubeTiling& t) { t.baseK = 0; }), Says("has no tiling"));
    EXPECT_THAT(tiled([](TCubeTiling& t) { t.baseM = 24; }), Says("24 x 16 x 16 is not whole fractals"));
    EXPECT_THAT(tiled([](TCubeTiling& t) { t.baseM = t.baseN = 512; }), Says("exceeds L0"));
    EXPECT_THAT(tiled([](TCubeTiling& t) { t.depthA1 = t.stepKa = 2000; }), Says("bytes of L1"));
    EXPECT_THAT(tiled([](TCubeTiling& t) { t.baseN = 512; }), Says("error", "[bounds]"));
    EXPECT_THAT(tiled([](TCubeTiling& t) { t.isBias = 0; }), Says("SetBias needs a tiling with isBias"));
    EXPECT_THAT(after([&](Plain& matmul) { matmul.SetTensorA(small.Tensor()); }), Says("error", "[bounds]"));
    EXPECT_THAT(after([&](Plain& matmul) { matmul.GetTensorC(p.c.Tensor()); }), Says("call Iterate before GetTensorC"));
    EXPECT_THAT(after([](Plain& matmul) { matmul.GetTensorC(); }), Says("only after SetWorkspace"));
    EXPECT_THAT(after([](Plain& matmul) { matmul.Iterate(true); }), Says("enPartialSum needs"));
}

TEST_F(MatmulObject, ScalesComeBeforeIterate)
{
    const Gm<int8_t> ones(std::vector<int8_t>(32 * 32, 1));
    const Gm<half> c(32 * 32);
    const TCubeTiling tiling = Blocks(32, 32, 32, 32, 32, 32);
    const auto run = [&](bool isLate) {
        return OnCube([&] {
            MatmulImpl<InGm<int8_t>, InGm<int8_t>, InGm<half>> matmul;
            matmul.Init(&tiling);
            matmul.SetTensorA(ones.Tensor());
            matmul.SetTensorB(ones.Tensor());
            if (!isLate) {
                matmul.SetQuantScalar(std::bit_cast<uint32_t>(1.F));
            }
            matmul.Iterate();
            matmul.SetQuantScalar(std::bit_cast<uint32_t>(1.F));
            matmul.GetTensorC(c.Tensor());
        });
    };
    EXPECT_EQ(run(false), "");
    EXPECT_THAT(run(true), Says("needs SetQuantScalar"));
}

TEST_F(MatmulObject, NibblesOfAAreNotTransposed)
{
    const Stored<int4b_t> square(Values(random, 64, 64));
    const Gm<int32_t> c(64 * 64);
    const TCubeTiling tiling = Blocks(64, 64, 64, 64, 64, 64);
    const auto run = [&](bool transposes) {
        return OnCube([&] {
            MatmulImpl<InGm<int4b_t>, InGm<int4b_t>, InGm<int32_t>> matmul;
            matmul.Init(&tiling);
            matmul.SetTensorA(square.From(), transposes);
            matmul.SetTensorB(square.From());
            matmul.IterateAll(c.Tensor());
        });
    };
    EXPECT_EQ(run(false), "");
    EXPECT_THAT(run(true), Says("cannot transpose an A of int4b_t"));
}

TEST_F(MatmulObject, PartsOfKNeedAClearedC)
{
    const HalfProduct p(random, 32, 32, 32);
    const TCubeTiling tiling = Blocks(32, 32, 32, 16, 16, 16);
    const auto run = [&](Contents contents) {
        std::vector<float> host(32 * 32);
        const Gm<float> c(host.size(), contents);
        const std::string report = OnCube([&] {
            Plain matmul;
            matmul.Init(&tiling);
            p.GiveTo(matmul);
            matmul.IterateAll(c.Tensor(), 1);
        });
        CurrentDevice().HostCopy(host.data(), c.Address(), host.size() * sizeof(float), __builtin_return_address(0));
        return report + TakeReport();
    };
    EXPECT_EQ(run(Contents::Defined), "");
    EXPECT_THAT(run(Contents::Undefined), Says("error"));
}

TEST_F(MatmulObject, BatchesNeedTheirLayout)
{
    using Heads = InGm<half, CubeFormat::ND, LayoutMode::BSNGD>;
    const HalfProduct p(random, 48, 48, 48);
    const auto run = [&](int heads, int batchB) {
        TCubeTiling t = Blocks(16, 16, 16, 16, 16, 16);
        t.ALayoutInfoB = t.ALayoutInfoG = t.BLayoutInfoB = t.BLayoutInfoG = t.CLayoutInfoB = t.CLayoutInfoG = 1;
        t.ALayoutInfoS = t.ALayoutInfoD = t.BLayoutInfoS = t.BLayoutInfoD = t.CLayoutInfoS1 = t.CLayoutInfoS2 = 16;
        t.ALayoutInfoN = t.BLayoutInfoN = t.CLayoutInfoN = heads;
        return OnCube([&] {
            MatmulImpl<Heads, Heads, InGm<float, CubeFormat::ND, LayoutMode::BSNGD>> matmul;
            matmul.Init(&t);
            matmul.SetTensorA(p.gmA.From());
            matmul.SetTensorB(p.gmB.From());
            matmul.SetBatchNum(3, batchB);
            matmul.IterateBatch(p.c.Tensor(), 0, 0, false);
        });
    };
    EXPECT_EQ(run(3, 3), "");
    EXPECT_THAT(run(3, 2), Says("a multiple of the other"));
    EXPECT_THAT(run(0, 3), Says("SetALayout"));
}

}  // namespace
}  // namespace cubelab::test
