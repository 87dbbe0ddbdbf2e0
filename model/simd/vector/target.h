// The headers of this folder hold the loops that all instruction sets share, written with Highway. An instruction
// set's file compiles them for itself by defining, before it includes any of them:
//
//     HWY_BASELINE_TARGETS   Highway's target
//     CUBELAB_SIMD_TARGET    a namespace, which keeps its copy of the loops apart from the others
//     CUBELAB_SIMD_FEATURES  what the compiler may use between CUBELAB_SIMD_BEGIN and CUBELAB_SIMD_END
//
// Compiler flags would be simpler, but they also reach the standard library's inline functions, and the linker might
// then hand an AVX-512 copy of one to code that runs on every host.
#pragma once

#define HWY_COMPILE_ONLY_STATIC
#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "model/simd/routines.h"

#define CUBELAB_SIMD_BEGIN                     \
    HWY_PUSH_ATTRIBUTES(CUBELAB_SIMD_FEATURES) \
    namespace cubelab::simd::CUBELAB_SIMD_TARGET {
#define CUBELAB_SIMD_END \
    }                    \
    HWY_POP_ATTRIBUTES

// Arrays of vectors stay in registers only if every loop over them is unrolled.
#define CUBELAB_UNROLL _Pragma("clang loop unroll(full)")

CUBELAB_SIMD_BEGIN

namespace hn = hwy::HWY_NAMESPACE;

/// A whole register of 32-bit words: one lane for each column of C.
using WordTag = hn::ScalableTag<uint32_t>;
using Words = hn::Vec<WordTag>;
using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::ScalableTag<int32_t>;

/// A register that is no longer than a row of an input fractal.
template <class T>
using BlockTag = hn::CappedTag<T, BLOCK_BYTES / sizeof(T)>;

template <class Tag>
inline constexpr int BYTES = hn::MaxLanes(Tag()) * sizeof(hn::TFromD<Tag>);

template <class Tag>
HWY_INLINE hn::Vec<Tag> Load(Tag tag, const std::byte* from)
{
    return hn::BitCast(tag, hn::LoadU(hn::Repartition<uint8_t, Tag>(), reinterpret_cast<const uint8_t*>(from)));
}

template <class Vector>
HWY_INLINE void Store(std::byte* to, Vector value)
{
    const hn::Repartition<uint8_t, hn::DFromV<Vector>> bytes;
    hn::StoreU(hn::BitCast(bytes, value), bytes, reinterpret_cast<uint8_t*>(to));
}

CUBELAB_SIMD_END
