// One call of the register API, as its lowering sees it. Its steps join the core's open vector function, which is
// issued before the core's next instruction.
#pragma once

#include <unordered_map>

#include "sdk/lower/reg/lowerings.h"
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

inline constexpr int32_t SCRATCH_REGISTERS = 2;

struct Recorder {
    /// By the variable's address, so that one declared in a loop takes no more than one.
    std::unordered_map<const void*, int32_t> numbers;
    std::shared_ptr<std::vector<std::byte>> registers = std::make_shared<std::vector<std::byte>>();
    std::shared_ptr<isa::RegisterProgram> program;
    std::vector<int32_t> unwritten;  // the numbers of variables that are new, until a step writes them
    bool isOpen = false;
    CallSite site;
};

/// Elements of `bits` bits, `strideBits` apart.
constexpr isa::LaneStrides Every(int32_t strideBits, int32_t bits)
{
    return {strideBits, strideBits, 8, static_cast<uint16_t>(bits)};
}
constexpr isa::LaneStrides PackedBytes(int32_t bytes) { return Every(8 * bytes, 8 * bytes); }

/// Moves elements of that size as they are.
constexpr isa::Formula Copying(int32_t bytes)
{
    const DType type = IntegerType(bytes, false);
    return {.to = type, .from = {type, type, DType::Uint8}};
}

class RegisterCall : public VectorCall {
public:
    explicit RegisterCall(const CallSite& site);

    StepOperand In(const Register& source, const isa::LaneStrides& strides, int32_t offset = 0) const;
    /// The same for a mask, which it first puts in a register if it has none.
    StepOperand InMask(const Predicate& mask, const isa::LaneStrides& strides, int32_t offset = 0) const;
    StepOperand InUb(const void* address, const isa::LaneStrides& strides, int32_t alignment) const;
    /// One of the registers that no variable has.
    static Register Scratch(int32_t index) { return {index}; }

    /// Leaves the step the lanes that the mask allows. A lane's bit is found as its element would be with `strides`.
    void Govern(RegisterStep& step, const Predicate& mask, const isa::LaneStrides& strides, int32_t offset = 0) const;
    void Record(const RegisterStep& step, bool dependsOnData = false) const;
    /// A step that fills a register with elements as they are.
    void Copy(const StepOperand& to, const StepOperand& from, int32_t lanes, bool clears = true) const;

private:
    Recorder& recorder_;
};

}  // namespace cubelab::sdk::vector::reg
