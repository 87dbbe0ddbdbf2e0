/* The bounded memory functions of the vendor's C library. Valid as C99 and as C++. */
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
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

/* The string functions leave an empty string when the result does not fit. */
static inline errno_t strncpy_s(char* to, size_t room, const char* from, size_t count)
{
    if (to == NULL || from == NULL) {
        return EINVAL;
    }
    size_t length = 0;
    while (length < count && from[length] != 0) {
        ++length;
    }
    if (room > 0) {
        memmove(to, from, length < room ? length : 0);
        to[length < room ? length : 0] = 0;
    }
    return length < room ? EOK : ERANGE;
}

static inline errno_t strcpy_s(char* to, size_t room, const char* from) { return strncpy_s(to, room, from, room); }

static inline errno_t strcat_s(char* to, size_t room, const char* from)
{
    if (to == NULL || memchr(to, 0, room) == NULL) {
        return EINVAL;
    }
    const errno_t status = strcpy_s(to + strlen(to), room - strlen(to), from);
    if (status != EOK) {
        to[0] = 0;
    }
    return status;
}

/* These give the length, or -1 if the text was cut. */
static inline int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list arguments)
{
    const size_t size = count < room ? count + 1 : room;
    const int length = vsnprintf(to, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

static inline int snprintf_s(char* to, size_t room, size_t count, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf_s(to, room, count, format, arguments);
    va_end(arguments);
    return length;
}

#define sprintf_s(to, room, ...) snprintf_s(to, room, room, __VA_ARGS__)
/* NOLINTEND(modernize-use-nullptr) */
