// The Matmul object, called on the vector cores.
#include "tests/matmul/product.h"

namespace cubelab::test {
namespace {

template <TPosition POSITION, class T, CubeFormat FORMAT = CubeFormat::ND>
using In = MatmulType<POSITION, FORMAT, T>;
using Remote = Matmul<InGm<half>, InGm<half>, In<TPosition::VECIN, float>, InGm<float>>;

/// Runs `body(matmul, pipe)` on every vector core. The workspace is not cleared, as on the card.
template <class Object, class Body>
std::string OnVectors(KernelType type, int blocks, const TCubeTiling& tiling, Body body)
{
    const Gm<uint8_t> workspace(16 << 20);
    std::memset(workspace.Address(), 0x5a, 16384);
    return Launch(type, blocks, [&] {
        TPipe pipe;
        Object matmul;
        REGIST_MATMUL_OBJ(&pipe, workspace.Address(), matmul, &tiling);
        body(matmul, pipe);
        matmul.End();
    });
}

LocalTensor<float> InUb(int count) { return {TPosition::VECIN, 0, static_cast<uint32_t>(count)}; }

/// Copies a dense tile to its place in a matrix that is `width` wide.
void CopyOut(const GlobalTensor<float>& to, const LocalTensor<float>& tile, int m, int n, int width)
{
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, tile, DataCopyParams(m, n / 8, 0, (width - n) / 8));
    PipeBarrier<PIPE_ALL>();
}

TEST_F(SUITE, TilesReachUbInEveryWay)
{
    enum Way { TILE_BY_TILE, STREAMED, ON_DEMAND, IN_PLACE, ALL_AT_ONCE, WAYS };
    constexpr int M = 40, N = 56, K = 70;
    for (int way = 0; way < WAYS; ++way) {
        const KernelType type = way == ON_DEMAND ? KernelType{1, 1} : MIXED;
        const int cores = 2 * type.vectorCores;
        const HalfProduct p(random, cores * M, N, K);
        const Gm<float> streams(cores * M * N);
        EXPECT_EQ("", OnVectors<Remote>(type, 2, Blocks(M, N, K, 16, 32, 32),
                                        [&](Remote& matmul, TPipe&) {
                                            const GlobalTensor<float> c = p.c.Tensor()[GetBlockIdx() * M * N];
                                            p.GiveTo(matmul, GetBlockIdx() * M);
                                            if (way == IN_PLACE || way == ALL_AT_ONCE) {
                                                while (way == IN_PLACE && matmul.Iterate()) {
                                                    matmul.GetTensorC(InUb(M * N));
                                                }
                                                if (way == ALL_AT_ONCE) {
                                                    matmul.IterateAll(InUb(M * N));
                                                }
                                                return CopyOut(c, InUb(M * N), M, N, N);
                                            }
                                            if (way == STREAMED) {
                                                matmul.SetWorkspace(streams.Tensor()[GetBlockIdx() * M * N]);
                                            }
                                            if (way != TILE_BY_TILE) {
                                                matmul.Iterate<false>();
                                            }
                                            for (int column = 0; column < N; column += 32) {
                                                for (int row = 0; row < M; row += 16) {
                                                    EXPECT_TRUE(way != TILE_BY_TILE || matmul.Iterate());
                                                    matmul.GetTensorC<false>(InUb(16 * 32), 0, true);
                                                    CopyOut(c[row * N + column], InUb(16 * 32), std::min(16, M - row),
                                                            std::min(32, N - column), N);
                                                }
                                            }
                                            EXPECT_FALSE(way == TILE_BY_TILE && matmul.Iterate());
                                        }))
            << way;
        EXPECT_EQ("", Difference(p.c, p.Want())) << way;
    }
}

template <const auto& CFG, class... Types>
struct SamePolicy : Impl::Detail::MatmulPolicy<CFG, Types...> {};

TEST_F(SUITE, APolicyThatReplacesNothingPadsRaggedRows)
{
    using Object = Matmul<InGm<half>, InGm<half>, In<TPosition::VECIN, float>, InGm<float>, CFG_NORM,
                          MatmulCallBackFunc<>, SamePolicy>;
    constexpr int M = 10, N = 13, PITCH = 16;
    const HalfProduct p(random, M, N, 40);
    const Gm<float> stream(M * N), padded(M * PITCH);
    EXPECT_EQ("", OnVectors<Object>({1, 1}, 1, Blocks(M, N, 40, 16, 16, 32), [&](Object& matmul, TPipe&) {
                  p.GiveTo(matmul);
                  matmul.SetWorkspace(stream.Tensor());
                  matmul.Iterate<false>();
                  matmul.GetTensorC<false, true>(InUb(M * PITCH), 0, false, M, N);
                  CopyOut(padded.Tensor(), InUb(M * PITCH), M, PITCH, PITCH);
              }));
    for (int at = 0; at < M * PITCH; ++at) {
        if (at % PITCH < N) {
            p.c[at / PITCH * N + at % PITCH] = padded[at];
        } else {
            EXPECT_EQ(padded[at], 0) << at;
        }
    }
    EXPECT_EQ("", Difference(p.c, p.Want()));
}

#if __NPU_ARCH__ == 2201
TEST_F(SUITE, AKernelHasMoreThanFourObjects)
{
    const HalfProduct p(random, 16, 16, 32);
    const TCubeTiling tiling = Blocks(16, 16, 32, 16, 16, 32);
    const Gm<uint8_t> workspace(16 << 20);
    EXPECT_EQ("", Launch({1, 1}, 1, [&] {
                  TPipe pipe;
                  Remote a, b, c, d, last;
                  REGIST_MATMUL_OBJ(&pipe, workspace.Address(), a, static_cast<const void*>(&tiling), b,
                                    static_cast<const void*>(&tiling), c, &tiling, d, &tiling, last, &tiling);
                  p.GiveTo(last);
                  last.IterateAll(p.c.Tensor());
                  last.End();
              }));
    EXPECT_EQ("", Difference(p.c, p.Want()));
}
#endif

TEST_F(SUITE, OnlyTheCubeCoreNeedsTheTilings)
{
    const HalfProduct small(random, 16, 16, 32), large(random, 20, 40, 50);
    const TCubeTiling tilings[] = {Blocks(16, 16, 32, 16, 16, 32), Blocks(20, 40, 50, 16, 32, 16)};
    const Gm<uint8_t> workspace(16 << 20);
    EXPECT_EQ("", Launch(MIXED, 1, [&] {
                  TPipe pipe;
                  Remote first, second;
                  bool onCube = false;
                  if ASCEND_IS_AIC {
                      onCube = true;
                  }
                  REGIST_MATMUL_OBJ(&pipe, workspace.Address(), first, onCube ? &tilings[0] : nullptr, second,
                                    onCube ? &tilings[1] : nullptr);
                  const HalfProduct& p = GetSubBlockIdx() == 0 ? small : large;
                  Remote& matmul = GetSubBlockIdx() == 0 ? first : second;
                  p.GiveTo(matmul);
                  matmul.IterateAll(p.c.Tensor());
              }));
    EXPECT_EQ("", Difference(small.c, small.Want()));
    EXPECT_EQ("", Difference(large.c, large.Want()));
}

TEST_F(SUITE, OneVectorCoreIsServedWhileTheOtherWaitsForIt)
{
    const HalfProduct p(random, 300, 48, 20);
    EXPECT_EQ("", OnVectors<Remote>({1, 2, true}, 1, Blocks(2, 48, 20, 16, 32, 32), [&](Remote& matmul, TPipe&) {
                  for (int row = 0; GetSubBlockIdx() == 1 && row < 300; row += 2) {
                      p.GiveTo(matmul, row);
                      matmul.IterateAll<false>(p.c.Tensor()[row * 48], 0, false, true);
                  }
                  for (int row = 0; GetSubBlockIdx() == 1 && row < 300; row += 2) {
                      matmul.WaitIterateAll();
                  }
                  SyncAll();
              }));
    EXPECT_EQ("", Difference(p.c, p.Want()));
}

TEST_F(SUITE, OperandsComeFromUbAndL1)
{
    using Object = Matmul<In<TPosition::VECOUT, half>, In<TPosition::TSCM, half, CubeFormat::NZ>, InGm<float>,
                          In<TPosition::VECOUT, float>>;
    constexpr int M = 20, N = 48, K = 80;
    const HalfProduct products[] = {{random, M, N, K}, {random, M, N, K}};
    EXPECT_EQ("", OnVectors<Object>(MIXED, 1, Blocks(M, N, K, 16, 32, 32), [&](Object& matmul, TPipe& pipe) {
                  const HalfProduct& p = products[GetSubBlockIdx()];
                  const LocalTensor<half> a(TPosition::VECOUT, 0, M * K);
                  const LocalTensor<float> bias(TPosition::VECOUT, 8192, N);
                  TSCM<TPosition::GM, 1> l1;
                  pipe.InitBuffer(l1, 1, K * N * sizeof(half));
                  LocalTensor<half> b = l1.AllocTensor<half>();
                  DataCopy(a, p.gmA.From(), M * K);
                  DataCopy(bias, p.gmBias.From(), N);
                  DataCopy(b, p.gmB.From(), Nd2NzParams(1, K, N, 0, N, K, 1, 0));
                  l1.EnQue(b);
                  b = l1.DeQue<half>();
                  matmul.SetTensorA(a);
                  matmul.SetTensorB(b);
                  matmul.SetBias(bias);
                  matmul.IterateAll(p.c.Tensor());
                  l1.FreeTensor(b);
              }));
    for (const HalfProduct& p : products) {
        EXPECT_EQ("", Difference(p.c, p.Want()));
    }
}

TEST_F(SUITE, AVectorCoreFillsL1FromUb)
{
    using Object = Matmul<In<TPosition::VECOUT, half>, In<TPosition::TSCM, half, CubeFormat::NZ>, InGm<float>,
                          In<TPosition::VECOUT, float>>;
    constexpr int M = 16, N = 48, K = 32;
    const HalfProduct p(random, M, N, K);
    EXPECT_EQ("", OnVectors<Object>({1, 1}, 1, Blocks(M, N, K, 16, 32, 32), [&](Object& matmul, TPipe& pipe) {
                  const LocalTensor<half> a(TPosition::VECOUT, 0, M * K), b(TPosition::VECOUT, 8192, K * N);
                  TSCM<TPosition::VECIN, 1> queue;
                  pipe.InitBuffer(queue, 1, K * N * sizeof(half));
                  LocalTensor<half> l1 = queue.AllocTensor<half>();
                  DataCopy(a, p.gmA.From(), M * K);
                  DataCopy(b, p.gmB.From(), K * N);
                  PipeBarrier<PIPE_ALL>();
                  Muls(b, b, half(1), K * N);  // the copy waits for this by itself
                  DataCopy(l1, b, Nd2NzParams(1, K, N, 0, N, K, 1, 0));
                  queue.EnQue(l1);
                  l1 = queue.DeQue<half>();
                  matmul.SetTensorA(a);
                  matmul.SetTensorB(l1);
                  matmul.IterateAll(p.c.Tensor());
                  queue.FreeTensor(l1);
              }));
    EXPECT_EQ("", Difference(p.c, Multiply(p.a, p.b)));
}

using Shared = InGm<half, CubeFormat::ND, LayoutMode::NONE, true>;
constexpr MatmulConfig TWO_MASTERS =
    GetNormalConfig(false, false, false, {}, true, IterateOrder::UNDEF, {}, true, true);

/// With atomic adds, work that is done twice shows. The vector cores then read the result.
template <class Object>
void ExpectWorkDoneOnce(std::mt19937& random)
{
    const HalfProduct p(random, 32, 48, 40);
    const Gm<float> seen(32 * 48);
    EXPECT_EQ("", OnVectors<Object>({1, 2, true}, 1, Blocks(32, 48, 40, 16, 32, 32), [&](Object& matmul, TPipe&) {
                  p.GiveTo(matmul);
                  matmul.IterateAll(p.c.Tensor(), 1);
                  if ASCEND_IS_AIV {
                      const int start = GetSubBlockIdx() * 16 * 48;
                      DataCopy(InUb(16 * 48), p.c.Tensor()[start], 16 * 48);
                      CopyOut(seen.Tensor()[start], InUb(16 * 48), 16, 48, 48);
                  }
              }));
    EXPECT_EQ("", Difference(seen, p.Want()));
}

TEST_F(SUITE, SharedOperandsAreMultipliedOnceForBothVectorCores)
{
    ExpectWorkDoneOnce<Matmul<Shared, Shared, InGm<float>>>(random);
    ExpectWorkDoneOnce<Matmul<Shared, Shared, InGm<float>, InGm<float>, TWO_MASTERS>>(random);
}

#if __NPU_ARCH__ == 3510
TEST_F(SUITE, EachVectorCoreGetsHalfTheColumns)
{
    using Object = Matmul<Shared, Shared, In<TPosition::VECIN, float>, InGm<float>, CFG_NORM, MatmulCallBackFunc<>,
                          Impl::Detail::SplitNMatmulPolicy>;
    const HalfProduct p(random, 30, 64, 32);
    EXPECT_EQ("", OnVectors<Object>(MIXED, 1, Blocks(30, 64, 32, 32, 64, 32), [&](Object& matmul, TPipe&) {
                  p.GiveTo(matmul);
                  while (matmul.Iterate()) {
                      matmul.GetTensorC(InUb(30 * 32), 0, true);
                  }
                  CopyOut(p.c.Tensor()[GetSubBlockIdx() * 32], InUb(30 * 32), 30, 32, 64);
              }));
    EXPECT_EQ("", Difference(p.c, p.Want()));
}
#endif

TEST_F(SUITE, ABatchBroadcastsItsSmallerOperand)
{
    using A = InGm<half, CubeFormat::ND, LayoutMode::NORMAL>;
    using Object = Matmul<A, A, InGm<float, CubeFormat::ND, LayoutMode::NORMAL>, InGm<float>>;
    constexpr int M = 20, N = 24, K = 40;
    const Values a(random, 6 * M, K), b(random, 2 * K, N), bias(random, 6, N);
    const Stored<half> gmA(a), gmB(b);
    const Stored<float> gmBias(bias);
    const Gm<float> c(6 * M * N);
    EXPECT_EQ("", OnVectors<Object>({1, 1}, 1, Blocks(M, N, K, 16, 16, 32), [&](Object& matmul, TPipe&) {
                  matmul.SetTensorA(gmA.From());
                  matmul.SetTensorB(gmB.From());
                  matmul.SetBias(gmBias.From());
                  matmul.IterateBatch(InUb(6 * M * N), 6, 2, true);
                  CopyOut(c.Tensor(), InUb(6 * M * N), 6 * M, N, N);
              }));
    for (int batch = 0; batch < 6; ++batch) {
        const Values row = PartOf(bias, batch, 6, false);
        EXPECT_EQ("", Difference(c, Multiply(PartOf(a, batch, 6, false), PartOf(b, batch / 3, 2, false), &row),
                                 [&](int m, int n) { return (batch * M + m) * N + n; }));
    }
}

TEST_F(SUITE, InterleavedHeadsAreKeptApartOrAddedUp)
{
    using A = InGm<half, CubeFormat::ND, LayoutMode::BSNGD>;
    constexpr int M = 20, N = 24, K = 40, HEADS = 3;
    const Values a(random, M, HEADS * K), b(random, K, HEADS * N);
    const Stored<half> gmA(a), gmB(b);
    for (const int headsOfC : {HEADS, 1}) {
        const Gm<float> c(M * headsOfC * N);
        matmul_tiling::BatchMatmulTiling host;
        host.SetAType({}, {}, matmul_tiling::DataType::DT_FLOAT16);
        host.SetBType({}, {}, matmul_tiling::DataType::DT_FLOAT16);
        host.SetOrgShape(M, N, K);
        host.SetFixSplit(16, 16);
        host.SetALayout(1, M, 1, HEADS, K);
        host.SetBLayout(1, K, 1, HEADS, N);
        host.SetCLayout(1, M, 1, headsOfC, N);
        host.SetBatchNum(HEADS);
        TCubeTiling tiling;
        ASSERT_EQ(0, host.GetTiling(tiling));
        EXPECT_EQ("", OnCube([&] {
                      MatmulImpl<A, A, InGm<float, CubeFormat::ND, LayoutMode::BSNGD>> matmul;
                      matmul.Init(&tiling);
                      matmul.SetTensorA(gmA.From());
                      matmul.SetTensorB(gmB.From());
                      matmul.SetBatchNum(HEADS, HEADS);
                      matmul.IterateBatch(c.Tensor(), false, 0, false);
                  }));
        Values want(M, headsOfC * N);
        for (int head = 0; head < HEADS; ++head) {
            const Values one = Multiply(PartOf(a, head, HEADS, true), PartOf(b, head, HEADS, true));
            for (int index = 0; index < M * N; ++index) {
                want(index / N, head % headsOfC * N + index % N) += one.all[index];
            }
        }
        EXPECT_EQ("", Difference(c, want));
    }
}

constexpr MatmulConfig MANY_BATCHES = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulBatchParams{true, {}, false});

TEST_F(SUITE, WholeHeadsMeetInterleavedOnesAndLeaveAsShortPanels)
{
    constexpr int M = 20, N = 24, K = 40, HEADS = 2, GROUP = 2, BATCH = HEADS * GROUP;
    const Values a(random, BATCH * M, K), b(random, K, HEADS * N);
    const Stored<half> gmA(a), gmB(b);
    const Gm<float> c(BATCH * M * 32);
    TCubeTiling tiling = Blocks(M, N, K, 16, 16, 32);
    tiling.BLayoutInfoB = tiling.BLayoutInfoG = 1;
    tiling.BLayoutInfoS = K;
    tiling.BLayoutInfoN = HEADS;
    tiling.BLayoutInfoD = N;
    tiling.ALayoutInfoG = tiling.CLayoutInfoG = GROUP;
    EXPECT_EQ(
        "", OnCube([&] {
            MatmulImpl<InGm<half, CubeFormat::ND, LayoutMode::BNGS1S2>, InGm<half, CubeFormat::ND, LayoutMode::BSNGD>,
                       InGm<float, CubeFormat::NZ, LayoutMode::BNGS1S2>>
                matmul;
            matmul.Init(&tiling);
            matmul.SetTensorA(gmA.From());
            matmul.SetTensorB(gmB.From());
            matmul.SetBatchNum(BATCH, HEADS);
            matmul.IterateBatch(c.Tensor(), false, 0, false);
        }));
    for (int head = 0; head < BATCH; ++head) {
        const Values want = Multiply(PartOf(a, head, BATCH, false), PartOf(b, head / GROUP, HEADS, true));
        EXPECT_EQ("", Difference(c, want, [&](int row, int column) {
                      return ((2 * head + column / 16) * M + row) * 16 + column % 16;
                  }));
    }
}

TEST_F(SUITE, SeveralBatchesShareABiasAndAreCollectedInTurn)
{
    using A = InGm<half, CubeFormat::ND, LayoutMode::SBNGD>;
    using Object = Matmul<A, A, InGm<float, CubeFormat::ND, LayoutMode::BNGS1S2>, InGm<float>, MANY_BATCHES>;
    constexpr int M = 20, N = 24, K = 40;
    const Values a(random, M, 4 * K), b(random, K, 4 * N), bias(random, 1, N);
    const Stored<half> gmA(a), gmB(b);
    const Stored<float> gmBias(bias);
    const Gm<float> workspace(4 * M * N), c(4 * M * N);
    TCubeTiling t = Blocks(M, N, K, 16, 16, 32);
    t.ALayoutInfoB = t.BLayoutInfoB = t.ALayoutInfoG = t.BLayoutInfoG = t.CLayoutInfoG = 2;
    t.ALayoutInfoN = t.BLayoutInfoN = 1;
    t.ALayoutInfoS = M;
    t.ALayoutInfoD = t.BLayoutInfoS = K;
    t.BLayoutInfoD = N;
    EXPECT_EQ("", OnVectors<Object>({1, 1}, 1, t, [&](Object& matmul, TPipe&) {
                  matmul.SetTensorA(gmA.From());
                  matmul.SetTensorB(gmB.From());
                  matmul.SetBias(gmBias.From());
                  matmul.SetWorkspace(workspace.Tensor());
                  matmul.IterateNBatch<false>(2, 2, 2, false);
                  for (const int loop : {0, 1}) {
                      matmul.GetBatchTensorC<false>(InUb(2 * M * N), 2, 2);
                      CopyOut(c.Tensor()[loop * 2 * M * N], InUb(2 * M * N), 2 * M, N, N);
                  }
              }));
    for (int batch = 0; batch < 4; ++batch) {
        EXPECT_EQ("", Difference(c, Multiply(PartOf(a, batch, 4, true), PartOf(b, batch, 4, true), &bias),
                                 [&](int m, int n) { return (batch * M + m) * N + n; }));
    }
}

TEST_F(SUITE, VectorCoresFillGmAndCombineWholeTensors)
{
    constexpr int COUNT = 2501;
    const Gm<float> filled(std::vector<float>(4 * COUNT + 1)), combined(4 * 8);
    EXPECT_EQ("", Launch(MIXED, 2, [&] {
                  TPipe pipe;
                  Fill(filled.Tensor()[GetBlockIdx() * COUNT], COUNT, 5 + block_idx);
                  PipeBarrier<PIPE_ALL>();  // it works in the UB that the TPipe has not handed out
                  if ASCEND_IS_AIV {
                      const LocalTensor<float> a(TPosition::VECIN, 8192, 8), b(TPosition::VECIN, 8224, 8);
                      Duplicate(a, 3.0F, 8);
                      Duplicate(b, 2.0F, 8);
                      PipeBarrier<PIPE_V>();
                      a = a * b;
                      PipeBarrier<PIPE_V>();
                      b = a - b;
                      CopyOut(combined.Tensor()[GetBlockIdx() * 8], b, 1, 8, 8);
                  }
              }));
    std::vector<float> want(2 * COUNT, 5);
    want.resize(4 * COUNT, 6);
    want.push_back(0);
    EXPECT_EQ(filled.Values(), want);
    EXPECT_THAT(combined.Values(), testing::Each(4));
}

TEST_F(SUITE, TheCubeCoreNeedNotServeVectorCoresThatAskNothing)
{
    const TCubeTiling tiling = Blocks(16, 16, 16, 16, 16, 16);
    const Gm<uint8_t> workspace(16 << 20);
    EXPECT_EQ("", Launch(MIXED, 1, [&] {
                  if ASCEND_IS_AIV {
                      TPipe pipe;
                      Remote matmul;
                      REGIST_MATMUL_OBJ(&pipe, workspace.Address(), matmul, &tiling);
                  }
              }));
}

TEST_F(SUITE, AMissingWorkspaceIsNamed)
{
    const TCubeTiling tiling = Blocks(16, 16, 16, 16, 16, 16);
    EXPECT_THAT(Launch(MIXED, 1,
                       [&] {
                           TPipe pipe;
                           Remote matmul;
                           REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &tiling);
                       }),
                Says("__kfc_workspace__"));
}

}  // namespace
}  // namespace cubelab::test
