#pragma once

#include <c10/util/Exception.h>

#include <string>

#include "torch_npu/csrc/core/npu/NPUMacros.h"
#include "torch_npu/csrc/core/npu/npu_log.h"
#include "torch_npu/stand_in/library.h"

enum class SubModule { PTA = 0, OPS = 1, DIST = 2, GRAPH = 3, PROF = 4 };

enum class ErrCode {
    SUC = 0,
    PARAM = 1,
    TYPE = 2,
    VALUE = 3,
    PTR = 4,
    INTERNAL = 5,
    MEMORY = 6,
    NOT_SUPPORT = 7,
    NOT_FOUND = 8,
    UNAVAIL = 9,
    SYSCALL = 10,
    TIMEOUT = 11,
    PERMISSION = 12,
    ACL = 100,
    HCCL = 200,
    GE = 300
};

inline std::string formatErrorCode(SubModule submodule, ErrCode code)
{
    const int number = 100000 + 1000 * static_cast<int>(submodule) + static_cast<int>(code);
    return "\n[ERROR] ERR" + std::to_string(number).substr(1);
}

namespace c10_npu {

inline const char* c10_npu_get_error_message()
{
    const char* message = aclGetRecentErrMsg();
    return message == nullptr ? "" : message;
}

namespace acl {
inline const char* AclGetErrMsg() { return c10_npu_get_error_message(); }
}  // namespace acl

}  // namespace c10_npu

#define PTA_ERROR(error) formatErrorCode(SubModule::PTA, error)
#define OPS_ERROR(error) formatErrorCode(SubModule::OPS, error)
#define DIST_ERROR(error) formatErrorCode(SubModule::DIST, error)
#define GRAPH_ERROR(error) formatErrorCode(SubModule::GRAPH, error)
#define PROF_ERROR(error) formatErrorCode(SubModule::PROF, error)

#define TORCH_NPU_WARN(...) TORCH_WARN(__VA_ARGS__)
#define TORCH_NPU_WARN_ONCE(...) TORCH_WARN_ONCE(__VA_ARGS__)

#define NPU_CHECK_ERROR(call, ...)                                                                                 \
    do {                                                                                                           \
        const auto npuStatus = (call);                                                                             \
        TORCH_CHECK(npuStatus == 0, #call " failed with ", npuStatus, ": ", c10_npu::c10_npu_get_error_message()); \
    } while (false)
#define NPU_CHECK_ERROR_WITHOUT_UCE(...) NPU_CHECK_ERROR(__VA_ARGS__)
#define OPS_CHECK_ERROR(...) NPU_CHECK_ERROR(__VA_ARGS__)
#define NPU_CHECK_WARN(call)                                                                          \
    do {                                                                                              \
        if (const auto npuStatus = (call); npuStatus != 0) {                                          \
            TORCH_WARN(#call " failed with ", npuStatus, ": ", c10_npu::c10_npu_get_error_message()); \
        }                                                                                             \
    } while (false)
