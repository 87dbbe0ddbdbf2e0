#include "sdk/lower/system.h"

#include "model/numeric/float16.h"
#include "model/rules/scalar.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {
namespace {

constexpr EnumSet ATOMIC_TYPES = {DType::Int8, DType::Int16, DType::Int32, DType::Fp16, DType::Bf16, DType::Fp32};

// The fields of CTRL (documented).
constexpr int ATOMIC_TYPE_SHIFT = 6;
constexpr int ATOMIC_OP_SHIFT = 9;
constexpr uint64_t ATOMIC_BITS = 0x1f << ATOMIC_TYPE_SHIFT;
constexpr int OVERFLOW_BIT = 48;
constexpr int SCOPE_BIT = 60;
constexpr uint64_t SCALAR_CACHE_BITS = 0xff << 16;
constexpr std::array ATOMIC_TYPE_CODES = {DType::Fp32,  DType::Fp16, DType::Int16,
                                          DType::Int32, DType::Int8, DType::Bf16};  // from 1
constexpr std::pair<int, const char*> UNMODELLED_BITS[] = {{45, "fp8 operands taken as hifloat8 (bit 45 of CTRL)"},
                                                           {50, "NaN kept in saturated fp8 (bit 50 of CTRL)"},
                                                           {53, "saturating integer arithmetic (bit 53 of CTRL)"},
                                                           {59, "casts to integers that wrap (bit 59 of CTRL)"}};

uint64_t ControlOf(const Registers& registers)
{
    uint64_t bits = registers.inertControlBits | uint64_t{!registers.saturateFloats} << OVERFLOW_BIT |
                    uint64_t{registers.saturatesGlobally} << SCOPE_BIT;
    if (const isa::Atomic atomic = registers.atomic; atomic.op != isa::Atomic::Op::None) {
        const uint64_t type = std::ranges::find(ATOMIC_TYPE_CODES, atomic.type) - ATOMIC_TYPE_CODES.begin() + 1;
        bits = (bits & ~ATOMIC_BITS) | type << ATOMIC_TYPE_SHIFT |
               (static_cast<uint64_t>(atomic.op) - 1) << ATOMIC_OP_SHIFT;
    }
    return bits;
}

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
    registers.maskHistory = {};
    if (call.Arch().Has(Feature::FullReset)) {
        registers.saturatesGlobally = true;
        registers.loopsIn = registers.loopsOut = {};
        registers.inertControlBits = 0;
        registers.storeAtomic = {4, 2};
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

uint64_t ControlBits(const char* api) { return ControlOf(CUBELAB_CALL(api).Regs()); }

void SetControlBits(const char* api, uint64_t mask, uint64_t bits)
{
    const Call call = CUBELAB_CALL(api);
    Registers& registers = call.Regs();
    call.Expect(mask == uint64_t{1} << OVERFLOW_BIT || call.Arch().Has(Feature::FullReset) ||
                    !std::string_view(api).ends_with("CtrlSpr"),
                rules::ONLY_THE_OVERFLOW_BIT, "sets the bits {:#x}", mask);
    bits = (ControlOf(registers) & ~mask) | (bits & mask);
    for (const auto& [bit, what] : UNMODELLED_BITS) {
        if ((bits >> bit & 1) != 0) {
            call.NotModelled(what);
        }
    }
    registers.saturateFloats = (bits >> OVERFLOW_BIT & 1) == 0;
    registers.saturatesGlobally = (bits >> SCOPE_BIT & 1) != 0;
    // An atomic operation may be chosen before a type turns it on.
    registers.inertControlBits = bits & (SCALAR_CACHE_BITS | 3 << ATOMIC_OP_SHIFT);
    if ((mask & ATOMIC_BITS) != 0) {
        const uint64_t type = bits >> ATOMIC_TYPE_SHIFT & 7;
        const uint64_t op = bits >> ATOMIC_OP_SHIFT & 3;
        if (type > ATOMIC_TYPE_CODES.size() || op == 3) {
            call.Fail(FindingKind::Unsupported, fmt::format("sets the atomic type {} and operation {}", type, op),
                      "the types are 0 to 6, and the operations 0 to 2");
        }
        ChangeAtomic(call, type == 0 ? isa::Atomic()
                                     : isa::Atomic{static_cast<isa::Atomic::Op>(op + 1), ATOMIC_TYPE_CODES[type - 1]});
    }
}

void SetStoreAtomic(int type, int op) { CUBELAB_CALL("SetStoreAtomicConfig").Regs().storeAtomic = {type, op}; }
void GetStoreAtomic(uint16_t& type, uint16_t& op)
{
    std::tie(type, op) = CUBELAB_CALL("GetStoreAtomicConfig").Regs().storeAtomic;
}

int64_t SystemCycle(const char* api) { return CUBELAB_CALL(api).GetCore().ReadClock(); }
int64_t ProgramCounter() { return reinterpret_cast<int64_t>(__builtin_return_address(0)); }

void PrintTimeStamp(const char* api, uint32_t label)
{
    const Call call = CUBELAB_CALL(api);
    const int64_t now = call.GetCore().ReadClock();
    call.GetCore().Print(fmt::format("descId is {}, rsv is 0, timeStamp is {}, pcPtr is {}, entry is {}.\n", label, now,
                                     reinterpret_cast<int64_t>(call.Site().returnAddress),
                                     call.GetCore().ClockAtLaunch()));
}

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
