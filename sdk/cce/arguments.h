// The arguments of the intrinsics and of the C API.
//
// There are about a thousand of these calls, and a kernel uses few. So their headers only declare them: the types here
// erase what a kernel passes, and libcubelab has the bodies. Since that takes a conversion, a program's own function
// of the same name is preferred.
#pragma once

#include "sdk/types/front.h"

// The host pass drops the bodies of a core's functions, and needs none of the calls that move or compute.
#if defined(__NPU_ARCH__) || !defined(CUBELAB_ARCH)
#define CUBELAB_MAY_BE_CORE 1
#else
#define CUBELAB_MAY_BE_CORE 0
#endif
#if defined(__NPU_ARCH__) ? !CUBELAB_3510 : !defined(CUBELAB_ARCH)
#define CUBELAB_MAY_BE_2201_CORE 1
#else
#define CUBELAB_MAY_BE_2201_CORE 0
#endif

namespace cubelab::cce {

struct Pointer {
    uint64_t address;
    Space space;
    DType type;  // bytes, for a pointer to void
    bool isTyped;
};

// clang-format off
#define CUBELAB_POINTER(Name, qualifier, SPACE)                                                                        \
    struct Name : Pointer {                                                                                            \
        template <class T>                                                                                             \
        CUBELAB_API Name(const volatile qualifier T* pointer)                                                          \
            : Pointer{reinterpret_cast<uint64_t>(pointer), Space::SPACE,                                               \
                      sdk::DTYPE_OF<std::conditional_t<std::is_void_v<T>, uint8_t, T>>, !std::is_void_v<T>}            \
        {                                                                                                              \
        }                                                                                                              \
        constexpr Name(std::nullptr_t) : Pointer{0, Space::SPACE, DType::Uint8, false} {}                              \
    };
// clang-format on
CUBELAB_POINTER(InGm, , GM)
CUBELAB_POINTER(InUb, , UB)
CUBELAB_POINTER(InL1, __cbuf__, L1)
CUBELAB_POINTER(InL0A, __ca__, L0A)
CUBELAB_POINTER(InL0B, __cb__, L0B)
CUBELAB_POINTER(InL0C, __cc__, L0C)
CUBELAB_POINTER(InFixpipeBuffer, __fbuf__, FixpipeBuffer)
#undef CUBELAB_POINTER

/// A scalar of any type.
struct Number {
    template <class T>
    CUBELAB_API Number(T value) : pattern(sdk::PatternOf(value)), type(sdk::DTYPE_OF<T>)
    {
    }

    uint64_t pattern;
    DType type;
};

/// A number or an enumerator that changes no value: a stream id, or a hint for the L2 cache.
struct Hint {
    template <class T>
    CUBELAB_API Hint(T /*hint*/)
    {
    }
};

/// A load walks up or down its source.
enum addr_cal_mode_t { inc, dec };

}  // namespace cubelab::cce

// `dec` needs the name of its type, or it would clash with std::dec in the host's code of a single-source program.
using cubelab::cce::addr_cal_mode_t;
#if CUBELAB_MAY_BE_CORE
using cubelab::cce::inc;
#endif

enum bm_t { BM_DISABLE, BM_ENABLE };
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };
enum QuantMode_post { NoConv };
