// asc_dump and its kin, which take a pointer or a register where DumpTensor takes a tensor.
#pragma once

#include "sdk/cce/print.h"
#include "sdk/lower/dump.h"
#include "sdk/lower/reg/lowerings.h"

#define CUBELAB_DUMP(name, qualifier, space)                                                       \
    template <class T>                                                                             \
    CUBELAB_API void name(const qualifier T* from, uint32_t label, uint32_t count)                 \
    {                                                                                              \
        cubelab::sdk::DumpAddress<T>(#name, space, reinterpret_cast<int64_t>(from), label, count); \
    }

CUBELAB_DUMP(asc_dump_gm, __gm__, cubelab::Space::GM)
CUBELAB_DUMP(asc_dump_ubuf, __ubuf__, cubelab::Space::UB)
CUBELAB_DUMP(asc_dump_l1buf, __cbuf__, cubelab::Space::L1)
CUBELAB_DUMP(asc_dump_cbuf, __cc__, cubelab::Space::L0C)
CUBELAB_DUMP(asc_dump, __gm__, cubelab::sdk::SpaceOfPointer(from))
#ifdef __clang__
CUBELAB_DUMP(asc_dump, __cbuf__, cubelab::Space::L1)
CUBELAB_DUMP(asc_dump, __cc__, cubelab::Space::L0C)
CUBELAB_DUMP(asc_dump, __biasbuf__, cubelab::Space::BiasTable)
CUBELAB_DUMP(asc_dump, __fbuf__, cubelab::Space::FixpipeBuffer)
#endif

#define CUBELAB_DUMP_REGISTER(name)                                                  \
    template <class T, class U, class = typename U::RegType>                         \
    CUBELAB_API void name(const U& from, uint32_t label, uint32_t count)             \
    {                                                                                \
        cubelab::sdk::vector::reg::Value value = from;                               \
        value.type = value.high == nullptr ? cubelab::sdk::DTYPE_OF<T> : value.type; \
        if (CUBELAB_PRINTS) {                                                        \
            cubelab::sdk::vector::reg::DumpRegister(#name, value, label, count);     \
        }                                                                            \
    }

#if CUBELAB_3510_OR_HOST
CUBELAB_DUMP_REGISTER(asc_dump_reg)
CUBELAB_DUMP_REGISTER(asc_dump)
#endif

#undef CUBELAB_DUMP_REGISTER
#undef CUBELAB_DUMP
