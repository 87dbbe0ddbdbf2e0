#include "sdk/lower/system.h"

#include "model/numeric/float16.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {
namespace {

constexpr EnumSet ATOMIC_TYPES = {DType::Int8, DType::Int16, DType::Int32, DType::Fp16, DType::Bf16, DType::Fp32};

void ChangeAtomic(const Call& call, isa::Atomic atomic)
{
    const isa::Atomic old = std::exchange(call.Regs().atomic, atomic);
    if (old.op != isa::Atomic::Op::None || atomic.op != isa::Atomic::Op::None) {
        call.Issue(isa::SetAtomic{atomic}, Pipe::S);
    }
}

int64_t CoresOfKindPerBlock(const Core& core) { return core.Id().kind == CoreKind::Cube ? 1 : core.Type().vectorCores; }

}  // namespace

void ResetModes(const Call& call)
{
    ChangeAtomic(call, {});
    Registers& registers = call.Regs();
    registers.loadPadValue = 0;
    registers.loadBoundary = 0;
    registers.vectorMask = isa::ALL_LANES;
    registers.vectorMaskCounts = false;
    if (call.Arch().Has(Feature::FullReset)) {
        registers.saturatesGlobally = true;
        registers.loopsIn = registers.loopsOut = {};
        registers.dequantScale = Fp16(1).bits;
    }
}

void SetAtomic(const char* api, AtomicOp op, DType type)
{
    const Call call = CUBELAB_CALL(api);
    if (!ATOMIC_TYPES.Has(type)) {
        call.Fail(FindingKind::Unsupported, fmt::format("has no atomic operation on {}", Name(type)),
                  "the types are int8_t, int16_t, int32_t, half, bfloat16_t and float");
    }
    ChangeAtomic(call, {op == AtomicOp::Unchanged ? call.Regs().atomic.op : static_cast<isa::Atomic::Op>(op), type});
}

void SetFloatSaturation(bool saturates) { CUBELAB_CALL("SetSaturationFlag").Regs().saturateFloats = saturates; }
void SetGlobalSaturation(bool isGlobal) { CUBELAB_CALL("SetCtrlSpr").Regs().saturatesGlobally = isGlobal; }
bool GetGlobalSaturation() { return CUBELAB_CALL("GetCtrlSpr").Regs().saturatesGlobally; }
bool GetFloatSaturation() { return CUBELAB_CALL("GetSaturationFlag").Regs().saturateFloats; }

void InitModes(const char* api) { ResetModes(CUBELAB_CALL(api)); }

int64_t CoreIndex(const char* api)
{
    const Core& core = CUBELAB_CALL(api).GetCore();
    return core.Block() * CoresOfKindPerBlock(core) + core.Id().subBlock;
}

int64_t BlockCount(const char* api) { return CUBELAB_CALL(api).GetCore().Launch().blockCount; }
int64_t SubBlockIndex(const char* api) { return CUBELAB_CALL(api).GetCore().Id().subBlock; }
int64_t SubBlockCount(const char* api) { return CoresOfKindPerBlock(CUBELAB_CALL(api).GetCore()); }

}  // namespace cubelab::sdk
