// One call of an intrinsic or of the C API, as its body sees it. Not for kernels to include.
#pragma once

#include "sdk/cce/arguments.h"
#include "sdk/lower/call.h"

/// Only in a function that the kernel calls directly, or through another intrinsic.
#define CUBELAB_SITE (::cubelab::CallSite{__func__, __builtin_return_address(0)})
#define CUBELAB_INTRINSIC ::cubelab::cce::IntrinsicCall(CUBELAB_SITE)

namespace cubelab::cce {

/// While it lives, every lowering and every other intrinsic that it calls has its name and its place in the source.
class IntrinsicCall : public sdk::Call {
public:
    explicit IntrinsicCall(CallSite site);
    ~IntrinsicCall();
    IntrinsicCall(const IntrinsicCall&) = delete;
    IntrinsicCall& operator=(const IntrinsicCall&) = delete;

    const char* Api() const { return Site().api; }
    /// Fails if the kernel asks for an option that cubelab lacks.
    void Refuse(bool isAskedFor, const char* option) const;

private:
    bool isOutermost_;
};

/// What a pointer points to, as elements of that type.
Operand At(const Pointer& pointer, DType type);
inline Operand At(const Pointer& pointer) { return At(pointer, pointer.type); }

/// The number as C++ would convert it to that type.
isa::Pattern PatternAs(Number number, DType type);

/// Of an element in the low bits.
constexpr uint64_t Negated(uint64_t bits, DType type)
{
    return IsFloat(type) ? bits ^ uint64_t { 1 } << (Bits(type) - 1) : -bits;
}

/// A field of a word of configuration.
constexpr int32_t BitsAt(uint64_t word, int first, int count)
{
    return static_cast<int32_t>(word >> first & ((uint64_t{1} << count) - 1));
}

}  // namespace cubelab::cce
