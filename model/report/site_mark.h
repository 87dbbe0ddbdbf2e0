// A call site in a function of our headers that was not inlined does not tell which of the user's lines led to it. So
// the top bits of the address, which no host uses, hold a mark of that line's call. Locate reads them.
#pragma once

#include <cstdint>

namespace cubelab {

using SiteMark = uint16_t;  // 0 is none
inline constexpr int SITE_MARK_SHIFT = 48;

inline const void* Marked(const void* site, SiteMark mark)
{
    return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(site) | uintptr_t{mark} << SITE_MARK_SHIFT);
}

inline SiteMark MarkOf(const void* site) { return reinterpret_cast<uintptr_t>(site) >> SITE_MARK_SHIFT; }

inline const void* Unmarked(const void* site)
{
    return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(site) & ((uintptr_t{1} << SITE_MARK_SHIFT) - 1));
}

/// Tells Locate that the user's call before `returnAddress` has this mark. Calls in different objects may share one.
void NoteMarkedCall(SiteMark mark, const void* returnAddress);

}  // namespace cubelab
