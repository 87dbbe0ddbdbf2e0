// The scalar unit's data cache: cleaning it, and going past it.
#pragma once

#include <type_traits>

#include "sdk/types/front.h"

namespace cubelab::sdk {

/// `lines` and `memory` have the values of cache_line_t and dcci_dst_t.
CUBELAB_LOWERING void CleanCache(const char* api, int64_t address, uint64_t lines, uint64_t memory);
/// Writes nothing back.
CUBELAB_LOWERING void DropCache(const char* api);
CUBELAB_LOWERING void PreloadLine(const char* api, int64_t address);
/// `memory` has the values of mem_dsb_t.
CUBELAB_LOWERING void AwaitAccesses(const char* api, int32_t memory);
/// The model has no cache of instructions, so this only checks the length.
CUBELAB_LOWERING void PreloadCode(const char* api, int64_t length);

CUBELAB_LOWERING void MovePastCache(const char* api, int64_t address, void* value, int64_t bytes, bool isWrite);

template <class T>
CUBELAB_API std::remove_cv_t<T> LoadPastCache(const char* api, T* address, int64_t offset)
{
    std::remove_cv_t<T> value;
    MovePastCache(api, reinterpret_cast<int64_t>(address) + offset, &value, sizeof value, false);
    return value;
}

template <class T>
CUBELAB_API void StorePastCache(const char* api, T* address, int64_t offset, std::remove_cv_t<T> value)
{
    MovePastCache(api, reinterpret_cast<int64_t>(address) + offset, &value, sizeof value, true);
}

}  // namespace cubelab::sdk
