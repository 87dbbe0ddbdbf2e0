/* The bounded memory functions of the vendor's C library. Valid as C99 and as C++. */
#pragma once

#include <errno.h>
#include <string.h>

typedef int errno_t;
#define EOK 0

/* NOLINTBEGIN(modernize-use-nullptr) */

static inline errno_t memmove_s(void* to, size_t room, const void* from, size_t count)
{
    if (to == NULL || from == NULL) {
        return EINVAL;
    }
    if (room == 0 || count > room) {
        return ERANGE;
    }
    memmove(to, from, count);
    return EOK;
}

static inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t count)
{
    return memmove_s(to, room, from, count);
}

static inline errno_t memset_s(void* to, size_t room, int value, size_t count)
{
    if (to == NULL) {
        return EINVAL;
    }
    memset(to, value, count < room ? count : room);
    return room == 0 || count > room ? ERANGE : EOK;
}
/* NOLINTEND(modernize-use-nullptr) */
