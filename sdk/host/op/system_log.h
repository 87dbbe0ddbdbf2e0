// CANN's own log, on which some repositories build their logging macros.
#pragma once

#include <cstdint>

#include "sdk/host/op/log_record.h"

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 0x10

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
/// The modules that operators log as.
enum { TBE = 57, OP = 63, ASCENDCKERNEL = 69 };

extern "C" {
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
void DlogVaList(int32_t module, int32_t level, const char* format, va_list arguments);
void DlogFlush();
/// The level overrules ASCEND_GLOBAL_LOG_LEVEL, and holds for all modules. There are no events.
int32_t dlog_setlevel(int32_t module, int32_t level, int32_t enablesEvents);
int32_t dlog_getlevel(int32_t module, int32_t* enablesEvents);
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t AlogRecord(uint32_t module, uint32_t kind, int32_t level, const char* format, ...);
}

/// The arguments are evaluated only if the message is wanted.
#define CUBELAB_LOG(level, ...)                                                                  \
    do {                                                                                         \
        if (::cubelab::op::IsLogged(::cubelab::op::LogLevel::level)) {                           \
            ::cubelab::op::Log(::cubelab::op::LogLevel::level, __FILE__, __LINE__, __VA_ARGS__); \
        }                                                                                        \
    } while (false)

#define dlog_debug(module, ...) CUBELAB_LOG(Debug, __VA_ARGS__)
#define dlog_info(module, ...) CUBELAB_LOG(Info, __VA_ARGS__)
#define dlog_warn(module, ...) CUBELAB_LOG(Warning, __VA_ARGS__)
#define dlog_error(module, ...) CUBELAB_LOG(Error, __VA_ARGS__)
