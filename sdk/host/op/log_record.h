// Where the messages of an operator's host code go.
#pragma once

#include <cstdarg>
#include <vector>

#include "sdk/host/op/text.h"

namespace cubelab::op {

/// The values are those of ASCEND_GLOBAL_LOG_LEVEL.
enum class LogLevel : int { Debug, Info, Warning, Error };

struct LogEntry {
    LogLevel level;
    const char* file;  // null if it is not known
    int line;
    ge::AscendString text;
    std::vector<void*> callers;  // the innermost return addresses
};

/// True for warnings and errors, and for what ASCEND_SLOG_PRINT_TO_STDOUT=1 prints.
bool IsLogged(LogLevel level);
void Log(LogLevel level, const char* file, int line, const char* format, ...);
void LogList(LogLevel level, const char* file, int line, const char* format, va_list arguments);

/// Keeps this thread's warnings and errors for as long as it lives. Without one, errors go to standard error.
class LogCapture {
public:
    LogCapture();
    LogCapture(const LogCapture&) = delete;
    ~LogCapture();

    std::vector<LogEntry> entries;

private:
    LogCapture* outer_;
};

}  // namespace cubelab::op
