// How a call reaches the model. Its front is a template that only erases types; a lowering in libcubelab builds the
// instruction, so users' kernels compile quickly. The lowering's return address is the call site. One that serves
// several calls takes `api`, the name that the user wrote.
#pragma once

#include "model/isa/operand.h"
#include "sdk/dialect/keywords.h"
#include "sdk/types/builtin_types.h"

#ifdef __clang__
/// Inlined without debug information of its own, so reports and breakpoints land on the caller's line.
#define CUBELAB_API __attribute__((always_inline, nodebug)) inline
/// Two calls that the optimiser merged would share one line number.
#define CUBELAB_LOWERING __attribute__((nomerge))
#else
#define CUBELAB_API __attribute__((always_inline, artificial)) inline
#define CUBELAB_LOWERING
#endif

// The driver infers a kernel's type from the marks of the lowerings that it reaches. Either kind of core may copy.
#define CUBELAB_CUBE_LOWERING CUBELAB_LOWERING __attribute__((abi_tag("cube_work")))
#define CUBELAB_VECTOR_LOWERING CUBELAB_LOWERING __attribute__((abi_tag("vector_work")))
#define CUBELAB_CROSS_LOWERING CUBELAB_LOWERING __attribute__((abi_tag("cross_core_work")))
#define CUBELAB_COPY_LOWERING CUBELAB_LOWERING __attribute__((abi_tag("copy_work")))

/// The body of a template that cubelab declares, so that programs which mention it compile, but does not have.
#define CUBELAB_NOT_SUPPORTED(T, name) \
    static_assert(sizeof(T) == 0, "cubelab does not support " name "; docs/kernel-api.md lists what it does")

/// The struct that a template argument refers to, read at compile time. If it is a static variable of a function
/// template, clang can leave it uninstantiated, and at run time it then holds zeros.
#define CUBELAB_VALUE_OF(reference)       \
    [] {                                  \
        constexpr auto VALUE = reference; \
        return VALUE;                     \
    }()

/// The two accessors of a field of the vendor's "bit mode" parameters.
#define CUBELAB_ACCESSORS(Name, field)                         \
    void Set##Name(decltype(field) value) { (field) = value; } \
    auto Get##Name() const { return field; }

// A property looks like a field, and calls a function when it is read or assigned. The driver turns them on.
#define CUBELAB_HAS_PROPERTIES 0
#ifdef __clang__
#if !__is_identifier(__declspec)
#undef CUBELAB_HAS_PROPERTIES
#define CUBELAB_HAS_PROPERTIES 1
#endif
#endif

/// A `Wide` field that programs read back and pass to templates, which must deduce the type that it has on the card.
/// CUBELAB_GIVEN(name) holds what it was given.
#if CUBELAB_HAS_PROPERTIES
#define CUBELAB_GIVEN(name) cubelabGiven_##name
#define CUBELAB_TYPED_FIELD(OnCard, Kept, name)                                            \
    Kept CUBELAB_GIVEN(name) = 0;                                                          \
    CUBELAB_API OnCard CubelabGet_##name() const { return CUBELAB_GIVEN(name); }           \
    CUBELAB_API Kept CubelabPut_##name(Kept value) { return CUBELAB_GIVEN(name) = value; } \
    __declspec(property(get = CubelabGet_##name, put = CubelabPut_##name)) OnCard name
#else
#define CUBELAB_GIVEN(name) name
#define CUBELAB_TYPED_FIELD(OnCard, Kept, name) Kept name = 0
#endif

namespace cubelab {

/// A parameter that is a `Narrow` on the card. It keeps what it was given, so that a value that wraps can be reported.
template <class Narrow>
using Wide = std::conditional_t<(sizeof(Narrow) < sizeof(int32_t)), int32_t, int64_t>;

}  // namespace cubelab

namespace cubelab::sdk {

/// A value's bytes, repeated to fill 64 bits.
template <class T>
CUBELAB_API uint64_t PatternOf(T value)
{
    uint64_t pattern = 0;
    __builtin_memcpy(&pattern, &value, sizeof value < sizeof pattern ? sizeof value : sizeof pattern);
    // The other 4-bit types are pairs, which fill their byte.
    constexpr bool IS_NIBBLE = std::is_same_v<T, Int4>;
    pattern &= IS_NIBBLE ? 0xf : UINT64_MAX;
    for (int64_t bits = IS_NIBBLE ? 4 : 8 * sizeof value; bits < 64; bits *= 2) {
        pattern |= pattern << bits;
    }
    return pattern;
}

}  // namespace cubelab::sdk
