#include "sdk/cce/system.h"

#include "sdk/cce/intrinsic_call.h"
#include "sdk/lower/scalar_cache.h"

using namespace cubelab;
using namespace cubelab::cce;
using namespace cubelab::sdk;

namespace {

// The bits of CTRL that SetCtrlSpr has no access to (documented).
constexpr uint64_t HF32 = uint64_t{1} << 46;
constexpr uint64_t HF32_TIES_AWAY = uint64_t{1} << 47;
constexpr uint64_t PRODUCT_ORDER = uint64_t{1} << 51;
constexpr uint64_t MASK_COUNTS = uint64_t{1} << 56;

void SetOperation(const IntrinsicCall& call, AtomicOp op) { SetAtomic(call.Api(), op, call.Regs().atomic.type); }
void SetType(const IntrinsicCall& call, DType type) { SetAtomic(call.Api(), AtomicOp::Unchanged, type); }

void SetCounting(const IntrinsicCall& call, bool counts)
{
    call.Regs().vectorMaskCounts = counts;
    call.Regs().maskHistory.countingEndedBy = nullptr;
}

}  // namespace

int64_t get_block_idx() { return CUBELAB_CALL(__func__).GetCore().Block(); }
int64_t get_block_num() { return BlockCount(CUBELAB_INTRINSIC.Api()); }
int64_t get_subblockid() { return SubBlockIndex(CUBELAB_INTRINSIC.Api()); }
int64_t get_subblockdim() { return SubBlockCount(CUBELAB_INTRINSIC.Api()); }
// Each kind of core counts from 0 (assumed).
int64_t get_coreid() { return CUBELAB_CALL(__func__).GetCore().Id().index; }

uint64_t get_imm(uint64_t offset)
{
    const Core& core = CUBELAB_CALL(__func__).GetCore();
    // Scalar code may use a pointer into UB, and an instruction takes only the offset from any pointer.
    const bool mayBeUb = core.Id().kind == CoreKind::Vector && offset < ON_CHIP_WINDOW;
    return offset + (mayBeUb ? reinterpret_cast<uint64_t>(core.HostAddress({.space = Space::UB})) : 0);
}

int64_t get_ctrl()
{
    const auto call = CUBELAB_INTRINSIC;
    const Registers& registers = call.Regs();
    return ControlBits(call.Api()) | (registers.hf32 ? HF32 : 0) | (registers.hf32TiesToEven ? 0 : HF32_TIES_AWAY) |
           (registers.intrinsics.multipliesAlongN ? PRODUCT_ORDER : 0) | (registers.vectorMaskCounts ? MASK_COUNTS : 0);
}

void set_ctrl(uint64_t bits)
{
    const auto call = CUBELAB_INTRINSIC;
    // Naming only the bits that change leaves an atomic type that waits for its operation.
    SetControlBits(call.Api(), bits ^ get_ctrl(), bits);
    Registers& registers = call.Regs();
    registers.hf32 = (bits & HF32) != 0;
    registers.hf32TiesToEven = (bits & HF32_TIES_AWAY) == 0;
    registers.intrinsics.multipliesAlongN = (bits & PRODUCT_ORDER) != 0;
    registers.vectorMaskCounts = (bits & MASK_COUNTS) != 0;
}

int64_t get_sys_cnt() { return SystemCycle(CUBELAB_INTRINSIC.Api()); }
int64_t get_pc() { return reinterpret_cast<int64_t>(CUBELAB_CALL(__func__).Site().returnAddress); }

void set_atomic_none() { SetOperation(CUBELAB_INTRINSIC, AtomicOp::None); }
void set_atomic_add() { SetOperation(CUBELAB_INTRINSIC, AtomicOp::Add); }
void set_atomic_max() { SetOperation(CUBELAB_INTRINSIC, AtomicOp::Max); }
void set_atomic_min() { SetOperation(CUBELAB_INTRINSIC, AtomicOp::Min); }
void set_atomic_f32() { SetType(CUBELAB_INTRINSIC, DType::Fp32); }
void set_atomic_f16() { SetType(CUBELAB_INTRINSIC, DType::Fp16); }
void set_atomic_bf16() { SetType(CUBELAB_INTRINSIC, DType::Bf16); }
void set_atomic_s32() { SetType(CUBELAB_INTRINSIC, DType::Int32); }
void set_atomic_s16() { SetType(CUBELAB_INTRINSIC, DType::Int16); }
void set_atomic_s8() { SetType(CUBELAB_INTRINSIC, DType::Int8); }

void set_mask_norm() { SetCounting(CUBELAB_INTRINSIC, false); }
void set_mask_count() { SetCounting(CUBELAB_INTRINSIC, true); }
void set_vector_mask(uint64_t high, uint64_t low)
{
    Registers& registers = CUBELAB_CALL(__func__).Regs();
    registers.vectorMask = {low, high};
    registers.maskHistory = {};
}

void icache_preload(int64_t /*length*/) {}
void preload(const void* /*code*/, int64_t /*length*/) {}
int64_t get_icache_prl_st() { return 0; }

void dc_preload(const volatile void* address, int64_t offset)
{
    PreloadLine(CUBELAB_INTRINSIC.Api(), reinterpret_cast<int64_t>(address) + offset);
}
