// The reports that an operator leaves for aclGetRecentErrMsg. Here they go to its log.
#pragma once

#include <string>

#include "sdk/host/op/system_log.h"

namespace cubelab::op {

/// A report whose wording is CANN's: only its code and its values are known.
template <class Words>
void LogReport(const char* file, int line, const char* code, const Words& keys, const Words& values)
{
    std::string text = code;
    for (size_t index = 0; index < keys.size() && index < values.size(); ++index) {
        text += (index == 0 ? ": " : ", ") + std::string(keys[index]) + " = " + values[index];
    }
    Log(LogLevel::Error, file, line, "%s", text.c_str());
}

inline void LogReport(const char* file, int line, const char* code) { Log(LogLevel::Error, file, line, "%s", code); }

}  // namespace cubelab::op

#define REPORT_INNER_ERR_MSG(code, ...) \
    ::cubelab::op::Log(::cubelab::op::LogLevel::Error, __FILE__, __LINE__, __VA_ARGS__)
#define REPORT_USER_DEFINED_ERR_MSG(code, ...) REPORT_INNER_ERR_MSG(code, __VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) ::cubelab::op::LogReport(__FILE__, __LINE__, __VA_ARGS__)
