#include "sdk/host/op/log_record.h"

#include <execinfo.h>
#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <utility>

#include "sdk/host/op/system_log.h"

namespace cubelab::op {
namespace {

thread_local LogCapture* capture = nullptr;
constexpr int32_t UNSET = -1;
std::atomic<int32_t> chosenLevel = UNSET;

int32_t LeastPrintedLevel()
{
    if (const int32_t level = chosenLevel; level != UNSET) {
        return level;
    }
    const char* least = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return least == nullptr ? DLOG_ERROR : *least - '0';
}

bool IsPrinted(LogLevel level)
{
    const char* prints = std::getenv("ASCEND_SLOG_PRINT_TO_STDOUT");
    return prints != nullptr && prints == std::string_view("1") && static_cast<int>(level) >= LeastPrintedLevel();
}

}  // namespace

bool IsLogged(LogLevel level) { return level >= LogLevel::Warning || IsPrinted(level); }

void LogList(LogLevel level, const char* file, int line, const char* format, va_list arguments)
{
    constexpr size_t LONGEST = 1024;  // as the vendor's log has it
    char text[LONGEST];
    std::vsnprintf(text, sizeof text, format, arguments);
    const std::string place = file == nullptr ? "" : fmt::format("{}:{}: ", file, line);
    if (IsPrinted(level)) {
        constexpr const char* NAMES[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
        fmt::print("[{}] {}{}\n", NAMES[static_cast<int>(level)], place, text);
    } else if (capture == nullptr && level == LogLevel::Error) {
        fmt::print(stderr, "{}error: {}\n", place, text);
    }
    if (capture != nullptr && level >= LogLevel::Warning) {
        constexpr int DEEPEST = 16;
        std::vector<void*> callers(DEEPEST);
        callers.resize(backtrace(callers.data(), DEEPEST));
        capture->entries.push_back({level, file, line, text, std::move(callers)});
    }
}

void Log(LogLevel level, const char* file, int line, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LogList(level, file, line, format, arguments);
    va_end(arguments);
}

LogCapture::LogCapture() : outer_(std::exchange(capture, this)) {}
LogCapture::~LogCapture() { capture = outer_; }

namespace {

/// The system's log has levels above these, for events, which are no errors.
LogLevel LevelOf(int32_t level)
{
    return level >= DLOG_DEBUG && level <= DLOG_ERROR ? static_cast<LogLevel>(level) : LogLevel::Info;
}

}  // namespace
}  // namespace cubelab::op

using namespace cubelab::op;

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) { return IsLogged(LevelOf(level)) ? 1 : 0; }
int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t level) { return CheckLogLevel(0, level); }

int32_t dlog_setlevel(int32_t /*module*/, int32_t level, int32_t /*enablesEvents*/)
{
    if (level < DLOG_DEBUG || level > DLOG_NULL) {
        return -1;
    }
    chosenLevel = level;
    return 0;
}

int32_t dlog_getlevel(int32_t /*module*/, int32_t* enablesEvents)
{
    if (enablesEvents != nullptr) {
        *enablesEvents = 0;
    }
    return LeastPrintedLevel();
}

void DlogFlush() { std::fflush(stdout); }

void DlogVaList(int32_t /*module*/, int32_t level, const char* format, va_list arguments)
{
    LogList(LevelOf(level), nullptr, 0, format, arguments);
}

void DlogRecord(int32_t module, int32_t level, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    DlogVaList(module, level, format, arguments);
    va_end(arguments);
}

int32_t AlogRecord(uint32_t /*module*/, uint32_t /*kind*/, int32_t level, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LogList(LevelOf(level), nullptr, 0, format, arguments);
    va_end(arguments);
    return 0;
}
