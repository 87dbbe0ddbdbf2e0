// One call of the register API, as its lowering sees it. Its steps join the core's open vector function, which is
// issued before the core's next instruction.
#pragma once

#include <unordered_map>

#include "model/rules/registers.h"
#include "sdk/lower/reg/lowerings.h"
#include "sdk/lower/reg/store_bounds.h"
#include "sdk/lower/vector/vector_call.h"

/// Declares `call`, in a function that the kernel calls directly. A cube core returns at once.
#define CUBELAB_REGISTER_CALL(api)                               \
    const RegisterCall call({api, __builtin_return_address(0)}); \
    if (!call.IsFor(CoreKind::Vector))                           \
    return

namespace cubelab::sdk::vector::reg {

using isa::REGISTER_BYTES;
using isa::RegisterStep;
using isa::StepOperand;

/// The numbers of the registers that no variable has. Only the last two keep their values from call to call.
enum ScratchNumber : int32_t { SOURCES, RESULTS = 3, HALF_MASK = 5, SQUEEZED_MASK, SQUEEZED_BYTES, SCRATCH_REGISTERS };

constexpr Register Scratch(int32_t number) { return {number}; }

struct Squeezes {
    bool wasCleared = false;           // the AR register
    int32_t unstoredElementBytes = 0;  // of the squeeze that waits for its store, if one does
};

struct Recorder {
    /// By the variable's address, so that one declared in a loop takes no more than one.
    std::unordered_map<const void*, int32_t> numbers;
    std::shared_ptr<std::vector<std::byte>> registers = std::make_shared<std::vector<std::byte>>();
    std::shared_ptr<isa::RegisterProgram> program;
    std::vector<int32_t> unwritten;  // the numbers of variables that are new, until a step writes them
    bool isOpen = false;
    bool isInFunction = false;
    uint64_t issuedBeforeFunction = 0;
    Squeezes squeezes;
    StoreBounds storeBounds;
    CallSite site;
};

/// Elements of `bits` bits, `strideBits` apart.
constexpr isa::LaneStrides Every(int32_t strideBits, int32_t bits)
{
    return {strideBits, strideBits, 8, static_cast<uint16_t>(bits)};
}
constexpr isa::LaneStrides PackedBytes(int32_t bytes) { return Every(8 * bytes, 8 * bytes); }

/// Blocks of elements, `stride` blocks apart.
constexpr isa::LaneStrides Blocks(int32_t bytes, int64_t stride)
{
    return {8 * bytes, static_cast<int32_t>(stride * BLOCK_BYTES), static_cast<uint16_t>(BLOCK_BYTES / bytes),
            static_cast<uint16_t>(8 * bytes)};
}

/// All elements of a block share `bits` bits, and the next block has those 4 bytes on.
constexpr isa::LaneStrides WordForEachBlock(int32_t bytes, int32_t bits)
{
    return {0, 4, static_cast<uint16_t>(BLOCK_BYTES / bytes), static_cast<uint16_t>(bits)};
}

constexpr StepOperand Later(StepOperand operand, int32_t bytes)
{
    operand.address += bytes;
    return operand;
}

// An element has a word in each register of its value.
constexpr int32_t Words(const Value& value) { return value.high != nullptr ? 2 : 1; }
constexpr const Register& Word(const Value& value, int32_t word) { return word == 0 ? *value.source : *value.high; }
constexpr int32_t ElementBytes(const Value& value) { return (Bits(value.type) + 7) / 8; }
constexpr int32_t WordBytes(const Value& value) { return ElementBytes(value) / Words(value); }

/// The mask is now in its register, and all that is known of it is its reach.
inline void Forget(Predicate& mask, int32_t reach = REGISTER_BYTES)
{
    mask.reach = reach;
    mask.period = 0;
}

/// Moves elements of that size as they are.
constexpr isa::Formula Copying(int32_t bytes, uint8_t cycles = 1)
{
    const DType type = IntegerType(bytes, false);
    return {.to = type, .from = {type, type, DType::Uint8}, .cycles = cycles};
}

class RegisterCall : public VectorCall {
public:
    explicit RegisterCall(const CallSite& site);

    StepOperand In(const Register& source, const isa::LaneStrides& strides, int32_t offset = 0) const;
    /// The same for a mask, which it first puts in a register if it has none.
    StepOperand InMask(const Predicate& mask, const isa::LaneStrides& strides, int32_t offset = 0) const;
    StepOperand InUb(const void* address, const isa::LaneStrides& strides, int32_t alignment) const;
    void RequireOneRegister(const Value& value) const;

    /// Leaves the step the lanes that the mask allows. A lane's bit is found as its element would be with `strides`.
    void Govern(RegisterStep& step, const Predicate& mask, const isa::LaneStrides& strides, int32_t offset = 0) const;
    /// A step that moves its first input to `to`, lane by lane. No value may have two registers.
    RegisterStep Lanewise(const Modes& modes, const Value& to, std::span<const Value> from) const;

    void Record(const RegisterStep& step, bool dependsOnData = false) const;
    void Record(isa::StepBarrier barrier) const;
    /// A gather or a scatter, whose indices are unsigned and count in `unit` bytes.
    void RecordIndexed(RegisterStep step, const StepOperand& indices, int32_t unit) const;
    /// A step that fills a register with elements as they are.
    void Copy(const StepOperand& to, const StepOperand& from, int32_t lanes, bool clears = true) const;
    void Clear(const Register& target) const;
    /// Spreads one half of a mask over the even bits of another.
    void UnpackMask(Predicate& to, const Predicate& from, int32_t half) const;
    /// Fills a mask with `times` copies of each of the bits.
    void SpreadBits(Predicate& to, const StepOperand& bits, int32_t times) const;

    /// What the register holds once pipe V has run all steps so far.
    std::array<std::byte, REGISTER_BYTES> Await(const Register& source) const;
    Squeezes& GetSqueezes() const { return recorder_.squeezes; }
    /// After an unaligned store of [begin, end), which may have no register for its odd bytes.
    void NoteStore(OddBytes* odd, int32_t begin, int32_t end) const;

private:
    isa::RegisterProgram& OpenProgram() const;

    Recorder& recorder_;
};

}  // namespace cubelab::sdk::vector::reg
