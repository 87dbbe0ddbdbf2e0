#include "sdk/cce/nested_copies.h"

#include "model/rules/copy.h"
#include "sdk/cce/intrinsic_call.h"
#include "sdk/lower/copy.h"
#include "sdk/lower/copy_call.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;

namespace {

constexpr int DIMENSIONS = 5;

CopyLoops& Loops(const Call& call, bool isIn)
{
    call.Require(Feature::NestedCopies, "loop mode");
    return isIn ? call.Regs().loopsIn : call.Regs().loopsOut;
}

void SetSizes(const Call& call, bool isIn, uint64_t sizes)
{
    CopyLoops& loops = Loops(call, isIn);
    loops[0].count = BitsAt(sizes, 0, 21);
    loops[1].count = BitsAt(sizes, 21, 21);
    ExpectLoopsReset(call, isIn);
}

void SetStrides(const Call& call, bool isIn, int index, uint64_t strides)
{
    const int64_t inGm = strides & ((uint64_t{1} << 40) - 1);
    const int64_t inUb = BitsAt(strides, 40, 21);
    call.Expect(inUb % BLOCK_BYTES == 0, rules::LOOP_STRIDE_IS_BLOCKS, "has a stride of {} bytes in UB", inUb);
    PairedAxis& loop = Loops(call, isIn)[index];
    loop.fromStride = isIn ? inGm : inUb;
    loop.toStride = isIn ? inUb : inGm;
}

void CopyNested(const IntrinsicCall& call, InUb dst, InGm src, int bits, const std::array<uint32_t, DIMENSIONS>& sizes,
                uint8_t left, uint8_t right, bool padsWithConstant)
{
    const IntrinsicRegisters& registers = call.Regs().intrinsics;
    uint64_t fromStrides[DIMENSIONS];
    uint32_t toStrides[DIMENSIONS];
    uint8_t lefts[DIMENSIONS];
    uint8_t rights[DIMENSIONS];
    int used = 1;
    for (int index = 0; index < DIMENSIONS; ++index) {
        fromStrides[index] = registers.nestedStrides[index] >> 20;
        toStrides[index] = BitsAt(registers.nestedStrides[index], 0, 20);
        lefts[index] = index == 0 ? left : BitsAt(registers.nestedPadCounts, 16 * index - 16, 8);
        rights[index] = index == 0 ? right : BitsAt(registers.nestedPadCounts, 16 * index - 8, 8);
        used = sizes[index] != 1 || lefts[index] + rights[index] > 0 ? index + 1 : used;
    }
    const DType type = IntegerType(bits / 8, false);
    copy::Nested(call.Api(), At(dst, type), At(src, type), {used, fromStrides, toStrides, sizes.data(), lefts, rights},
                 {.isNearestValueMode = !padsWithConstant}, RepeatLowBits(registers.nestedPadValue, bits));
}

}  // namespace

void set_loop_size_outtoub(uint64_t sizes) { SetSizes(CUBELAB_CALL(__func__), true, sizes); }
void set_loop_size_ubtoout(uint64_t sizes) { SetSizes(CUBELAB_CALL(__func__), false, sizes); }
void set_loop1_stride_outtoub(uint64_t strides) { SetStrides(CUBELAB_CALL(__func__), true, 0, strides); }
void set_loop2_stride_outtoub(uint64_t strides) { SetStrides(CUBELAB_CALL(__func__), true, 1, strides); }
void set_loop1_stride_ubtoout(uint64_t strides) { SetStrides(CUBELAB_CALL(__func__), false, 0, strides); }
void set_loop2_stride_ubtoout(uint64_t strides) { SetStrides(CUBELAB_CALL(__func__), false, 1, strides); }

void set_loop0_stride_nddma(uint64_t strides) { CUBELAB_CALL(__func__).Regs().intrinsics.nestedStrides[0] = strides; }
void set_loop1_stride_nddma(uint64_t strides) { CUBELAB_CALL(__func__).Regs().intrinsics.nestedStrides[1] = strides; }
void set_loop2_stride_nddma(uint64_t strides) { CUBELAB_CALL(__func__).Regs().intrinsics.nestedStrides[2] = strides; }
void set_loop3_stride_nddma(uint64_t strides) { CUBELAB_CALL(__func__).Regs().intrinsics.nestedStrides[3] = strides; }
void set_loop4_stride_nddma(uint64_t strides) { CUBELAB_CALL(__func__).Regs().intrinsics.nestedStrides[4] = strides; }
void set_pad_cnt_nddma(uint64_t counts) { CUBELAB_CALL(__func__).Regs().intrinsics.nestedPadCounts = counts; }
void set_pad_val_nddma(uint64_t bits) { CUBELAB_CALL(__func__).Regs().intrinsics.nestedPadValue = bits; }

void nd_dma_dci()
{
    const auto call = CUBELAB_INTRINSIC;
    RefreshNdCache();
}

// clang-format off
#define CUBELAB_NESTED_COPY(bits)                                                                                      \
    void nddma_out_to_ub_b##bits(InUb dst, InGm src, Hint /*stream*/, uint32_t size0, uint32_t size1, uint32_t size2,  \
                                 uint32_t size3, uint32_t size4, uint8_t left, uint8_t right, bool padsWithConstant,   \
                                 Hint /*cache*/)                                                                       \
    {                                                                                                                  \
        CopyNested(CUBELAB_INTRINSIC, dst, src, bits, {size0, size1, size2, size3, size4}, left, right,                \
                   padsWithConstant);                                                                                  \
    }
// clang-format on
CUBELAB_NESTED_COPY(8)
CUBELAB_NESTED_COPY(16)
CUBELAB_NESTED_COPY(32)
