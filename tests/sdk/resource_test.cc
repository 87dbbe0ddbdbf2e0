// Pools, buffers at given addresses, the spill buffer, and what tensors carry besides their address.
#include "kernel_operator_list_tensor_intf.h"
#include "tests/sdk/kernel_test.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using In = TQue<TPosition::VECIN, 2>;
using Out = TQue<TPosition::VECOUT, 1>;

template <class T>
uint32_t AddressOf(const LocalTensor<T>& tensor)
{
    return tensor.address_.bufferAddr;
}

std::vector<float> Ramp(int count, float first)
{
    std::vector<float> values(count);
    for (int index = 0; index < count; ++index) {
        values[index] = first + static_cast<float>(index);
    }
    return values;
}

/// Adds 1 to 16 floats through the two queues.
template <class T>
void Step(In& in, Out& out, const GlobalTensor<T>& to, const GlobalTensor<T>& from)
{
    auto x = in.AllocTensor<T>();
    DataCopy(x, from, 16);
    in.EnQue(x);
    x = in.DeQue<T>();
    auto y = out.AllocTensor<T>();
    Adds(y, x, 1.0F, 16);
    in.FreeTensor(x);
    out.EnQue(y);
    y = out.DeQue<T>();
    DataCopy(to, y, 16);
    out.FreeTensor(y);
}

class OwnPool {
public:
    OwnPool() { Init(); }

    template <class Queue>
    void InitBuffer(Queue& queue, uint8_t count, uint32_t bytes)
    {
        queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), count, bytes);
        for (uint32_t index = 0; index < count; ++index) {
            queue.InitBufHandle(this, index, GetBufHandle(GetCurBufSize() + index), GetCurAddr() + index * bytes,
                                bytes);
        }
        SetCurAddr(GetCurAddr() + count * bytes);
        SetCurBufSize(GetCurBufSize() + count);
    }

    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 8);
};

template <class Pool>
void ExpectRounds()
{
    // More buffers in all than a TPipe has records or event ids for.
    constexpr int ROUNDS = 30;
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        const Gm<float> x(Ramp(16 * ROUNDS, 0));
        const Gm<float> y(16 * ROUNDS);
        EXPECT_EQ(OnVector([&] {
                      TPipe pipe;
                      Pool pool;
                      In in;
                      Out out;
                      pipe.InitBufPool(pool, 192);
                      for (int round = 0; round < ROUNDS; ++round) {
                          pool.InitBuffer(in, 2, 64);
                          pool.InitBuffer(out, 1, 64);
                          Step(in, out, y.Tensor()[16 * round], x.Tensor()[16 * round]);
                          pool.Reset();
                      }
                  }),
                  "");
        EXPECT_EQ(y.Values(), Ramp(16 * ROUNDS, 1));
    }
}

TEST(BufferPool, IsHandedOutAgainAfterEachReset) { ExpectRounds<TBufPool<TPosition::VECCALC>>(); }
TEST(BufferPool, MayBeTheProgramsOwn) { ExpectRounds<OwnPool>(); }

TEST(BufferPool, IsDividedAndShared)
{
    std::vector<uint32_t> addresses;
    ASSERT_EQ(OnVector([&] {
                  TPipe pipe;
                  TBuf<> before, first, second, third, after;
                  TBufPool<TPosition::VECCALC> whole, part, twin;
                  pipe.InitBuffer(before, 1);
                  pipe.InitBufPool(whole, 1000);
                  pipe.InitBuffer(after, 32);
                  whole.InitBuffer(first, 33);
                  whole.InitBufPool(part, 256);
                  whole.InitBufPool(twin, 256, part);
                  part.InitBuffer(second, 256);
                  twin.InitBuffer(third, 32);
                  for (const TBuf<>& buffer : {first, second, third, after}) {
                      addresses.push_back(AddressOf(buffer.Get<half>()));
                  }
              }),
              "");
    EXPECT_THAT(addresses, ElementsAre(32, 96, 96, 1056));
}

TEST(BufferPool, ReportsWhatDoesNotFit)
{
    const auto fill = [](int buffers, int bytes) {
        return OnVector([&] {
            TPipe pipe;
            TBufPool<TPosition::VECCALC> pool;
            In in;
            pipe.InitBufPool(pool, 256);
            pool.InitBuffer(in, buffers, bytes);
        });
    };
    EXPECT_EQ(fill(4, 64), "");
    EXPECT_THAT(fill(5, 32), Says("error", "5 buffers", "declared with 4"));
    EXPECT_THAT(fill(3, 96), Says("warning", "288 bytes", "has 256"));
}

TEST(Queue, TakesBuffersAtGivenAddressesAndByTheirHandles)
{
    std::vector<uint32_t> seen;
    ASSERT_EQ(OnVector([&] {
                  TPipe pipe;
                  In in;
                  pipe.InitBuffer(in, Std::make_tuple(4096, 64), Std::make_tuple(512U, 128U));
                  const auto first = in.AllocTensor<float>();
                  const auto second = in.AllocTensor<float>();
                  in.EnQue(second.GetBufferHandle());
                  TBufHandle handle = in.DeQue();
                  seen = {AddressOf(first), first.GetSize(), in.GetBufferAddr(handle).bufferAddr,
                          in.GetBufferAddr(handle).dataLen};
                  in.FreeBuffer(handle);
                  seen.push_back(AddressOf(in.AllocTensor<float>()));
              }),
              "");
    EXPECT_THAT(seen, ElementsAre(4096, 16, 512, 128, 512));
}

TEST(Pipe, GivesTheRestOfUbAsItsStack)
{
    for (const auto& [chip, end] : {std::pair{"910B3", 192 * 1024 - 64}, {"950PR", 248 * 1024}}) {
        UseChip(chip);
        LocalTensor<half> rest;
        ASSERT_EQ(OnVector([&] {
                      TPipe pipe;
                      TBuf<> buffer;
                      pipe.InitBuffer(buffer, 1000);
                      PopStackBuffer<half, TPosition::LCM>(rest);
                  }),
                  "");
        EXPECT_EQ(AddressOf(rest), 1024);
        EXPECT_EQ(rest.GetSize(), (end - 1024) / 2);
    }
}

TEST(Pipe, SpillsToAWorkspaceInOrder)
{
    const Gm<float> workspace(32);
    const auto spill = [&](bool hasWorkspace) {
        return OnVector([&] {
            TPipe pipe;
            if (hasWorkspace) {
                pipe.InitSpmBuffer(workspace.Tensor(), 128);
            }
            const auto x = pipe.GetAbsAddr<TPosition::VECCALC, float>(64, 16);
            Duplicate(x, 3.0F, 16);
            pipe.WriteSpmBuffer(x, 16, 16);
            Duplicate(x, 9.0F, 16);
            pipe.ReadSpmBuffer(x, DataCopyParams(1, 1, 0, 0), 24);
            Adds(x, x, 1.0F, 16);
            pipe.WriteSpmBuffer(x, 16);
        });
    };
    EXPECT_THAT(spill(false), Says("WriteSpmBuffer", "InitSpmBuffer"));
    ASSERT_EQ(spill(true), "");
    EXPECT_THAT((std::array{workspace[7], workspace[8], workspace[16], workspace[31]}), ElementsAre(4, 10, 3, 3));
}

TEST(Tensor, CarriesItsShapeThroughCopiesAndSlices)
{
    ShapeInfo local, global, none;
    ASSERT_EQ(OnVector([&] {
                  const uint32_t padded[] = {4, 16};
                  const uint32_t original[] = {3, 5, 2};
                  LocalTensor<half> x(TPosition::VECIN, 0, 64);
                  x.SetShapeInfo(ShapeInfo(2, padded, 3, original, DataFormat::NZ));
                  const auto kept = x[16];
                  x.SetShapeInfo(ShapeInfo(1, padded));
                  GlobalTensor<half> y;
                  none = y.GetShapeInfo();
                  y.SetShapeInfo(ShapeInfo(ASCENDC_SHAPE(2, 7, 9)));
                  local = kept.GetShapeInfo();
                  global = y.ReinterpretCast<int16_t>().GetShapeInfo();
              }),
              "");
    EXPECT_EQ(GetShapeSize(local), 64);
    EXPECT_THAT(local.originalShape, ElementsAre(3, 5, 2, 0, 0, 0, 0, 0));
    EXPECT_EQ(local.dataFormat, DataFormat::NZ);
    EXPECT_EQ(GetShapeSize(global), 63);
    EXPECT_EQ(global.originalShapeDim, 2);
    EXPECT_EQ(none.shapeDim, 0);
}

TEST(Tensor, IsComparedByOperators)
{
    std::vector<uint64_t> seen;
    ASSERT_EQ(OnVector([&] {
                  const LocalTensor<float> a(TPosition::VECIN, 0, 64), b(TPosition::VECIN, 256, 64);
                  const LocalTensor<uint8_t> bits(TPosition::VECOUT, 512, 32);
                  CreateVecIndex(a, 0.0F, 64);
                  Duplicate(b, 3.0F, 64);
                  bits = a < b;
                  seen.push_back(bits.GetValue(0));
                  bits = a >= b;
                  seen.push_back(bits.GetValue(0));
                  bits = a != b;
                  seen.push_back(bits.GetValue(0));
              }),
              "");
    EXPECT_THAT(seen, ElementsAre(0x07, 0xf8, 0xf7));
}

TEST(Tensor, InGmKeepsItsSizeWhenSliced) { EXPECT_EQ(Gm<float>(9).Tensor()[4].GetSize(), 9); }

TEST(Layout, MapsCoordinatesAsTheNzFormatDoes)
{
    const auto nz =
        MakeLayout(MakeShape(MakeShape(16, 3), MakeShape(8, 2)), MakeStride(MakeStride(8, 128), MakeStride(1, 384)));
    for (int row = 0; row < 48; ++row) {
        for (int column = 0; column < 16; ++column) {
            ASSERT_EQ(nz(MakeCoord(row, column)), column / 8 * 48 * 8 + row * 8 + column % 8);
            ASSERT_EQ(Crd2Idx(row + 48 * column, nz), nz(MakeCoord(row, column)));
        }
    }
    EXPECT_EQ(nz.GetSize(), 48 * 16);
    EXPECT_EQ(Std::get<1>(Std::get<0>(nz.GetStride<1>())), 384);
}

TEST(TensorTrait, StandsForItsElementInCallsAndGivesASize)
{
    using Plain = TensorTrait<float>;
    using Fixed = TensorTrait<half, TPosition::VECCALC,
                              Layout<Shape<Std::Int<3>, Std::Int<16>>, Stride<Std::Int<32>, Std::Int<1>>>>;
    static_assert(is_tensorTrait_v<Plain> && std::is_same_v<PrimT<Fixed>, half> && is_layout_v<Fixed::LiteLayoutType>);
    const Gm<float> x(Ramp(16, 0));
    const Gm<float> y(16);
    std::vector<uint32_t> seen;
    ASSERT_EQ(OnVector([&] {
                  TPipe pipe;
                  In in;
                  Out out;
                  pipe.InitBuffer(in, 1, 64);
                  pipe.InitBuffer(out, 1, 64);
                  GlobalTensor<Plain> from, to;
                  from.SetGlobalBuffer(&x[0], 16);
                  to.SetGlobalBuffer(&y[0], 16);
                  Step(in, out, to, from);
                  PipeBarrier<PIPE_ALL>();

                  LocalMemAllocator allocator;
                  const auto fixed = allocator.Alloc<Fixed>();
                  const auto layout = MakeLayout(MakeShape(2, 8), MakeStride(8, 1));
                  const auto sized =
                      allocator.Alloc<decltype(MakeTensorTrait<float, TPosition::VECIN>(layout))>(layout);
                  Duplicate(fixed, half(2), 96);
                  Cast(sized, fixed[80], RoundMode::CAST_NONE, 16);
                  Axpy(sized, sized, 3.0F, 16);
                  seen = {fixed.GetSize(), AddressOf(sized), sized.GetSize(), static_cast<uint32_t>(sized.GetValue(15)),
                          static_cast<uint32_t>(Std::get<1>(sized.GetShape()))};
              }),
              "");
    EXPECT_EQ(y.Values(), Ramp(16, 1));
    EXPECT_THAT(seen, ElementsAre(96, 192, 16, 8, 8));
}

TEST(TensorTrait, ServesTheCube)
{
    UseChip("910B3");
    using Half = TensorTrait<half>;
    const Gm<half> ones(std::vector<half>(256, 1));
    const Gm<float> c(256);
    ASSERT_EQ(OnCube([&] {
                  GlobalTensor<Half> from;
                  GlobalTensor<TensorTrait<float>> to;
                  from.SetGlobalBuffer(&ones[0]);
                  to.SetGlobalBuffer(&c[0]);
                  const LocalTensor<Half> l1(TPosition::A1, 0, 256), a(TPosition::A2, 0, 256), b(TPosition::B2, 0, 256);
                  const LocalTensor<TensorTrait<float>> sum(TPosition::CO1, 0, 256);
                  DataCopy(l1, from, Nd2NzParams(1, 16, 16, 0, 16, 16, 1, 0));
                  PipeBarrier<PIPE_ALL>();
                  LoadData(a, l1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
                  Fill(b, InitConstValueParams<half>(1, 1, 0, half(3)));
                  PipeBarrier<PIPE_ALL>();
                  Mmad(sum, a, b, MmadParams(16, 16, 16, 0, false, true));
                  PipeBarrier<PIPE_ALL>();
                  Fixpipe(to, sum, FixpipeParamsV220(16, 16, 16, 16, false));
              }),
              "");
    EXPECT_THAT(c.Values(), testing::Each(48));
}

TEST(ListTensor, ReadsBothFormsOfItsHeader)
{
    const Gm<int32_t> a(std::vector{1, 2, 3, 4, 5, 6});
    const Gm<int32_t> b(std::vector{7, 8, 9, 10});
    const auto address = [](const Gm<int32_t>& tensor) { return reinterpret_cast<uint64_t>(tensor.Address()); };
    for (const uint64_t count : {0, 2}) {
        const Gm<uint64_t> list(
            std::vector<uint64_t>{56, count << 32 | 2, 2, 3, uint64_t{1} << 32 | 2, 4, 1, address(a), address(b), 0});
        std::vector<uint64_t> seen;
        ASSERT_EQ(OnVector([&] {
                      ListTensorDesc tensors(list.Address());
                      uint64_t extents[2];
                      TensorDesc<int32_t> second;
                      second.SetShapeAddr(extents);
                      tensors.GetDesc(second, 1);
                      seen = {tensors.GetSize(),
                              second.GetDim(),
                              second.GetIndex(),
                              second.GetShape(0),
                              static_cast<uint64_t>(second.GetDataObj().GetValue(3)),
                              static_cast<uint64_t>(tensors.GetDataPtr<int32_t>(0)[5])};
                  }),
                  "");
        EXPECT_THAT(seen, ElementsAre(2, 2, 1, 4, 10, 6));
        EXPECT_THAT(OnVector([&] { ListTensorDesc(list.Address()).GetDataPtr<half>(2); }), Says("tensor 2", "has 2"));
    }
}

}  // namespace
}  // namespace cubelab::test
