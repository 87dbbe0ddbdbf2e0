// The logging macros of operators. Their first argument names the operator, which cubelab knows already.
#pragma once

#include <sstream>
#include <string>

#include "sdk/host/op/error_report.h"
#include "sdk/host/op/shape.h"
#include "sdk/host/op/status.h"
#include "sdk/host/op/type_names.h"

inline constexpr int32_t OP_MODULE_ID = OP;

namespace Ops::Base {

inline const char* GetSafeStr(const char* text) { return text == nullptr ? "nil" : text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

inline const char* GetOpInfo(const char* name) { return GetSafeStr(name); }
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): operators keep the c_str() of the result
inline const std::string& GetOpInfo(const std::string& name) { return name; }
template <class Context>
auto GetOpInfo(const Context* context) -> decltype(std::string(context->GetNodeName()))
{
    return context == nullptr ? "nil" : context->GetNodeName();
}

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

inline std::string ToString(const gert::Shape& shape)
{
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        text += (axis == 0 ? "" : ", ") + std::to_string(shape[axis]);
    }
    return '[' + text + ']';
}

inline std::string ToString(const std::vector<const gert::Shape*>& shapes)
{
    std::string text;
    for (const gert::Shape* shape : shapes) {
        text += (text.empty() ? "" : ", ") + ToString(*shape);
    }
    return '[' + text + ']';
}

}  // namespace Ops::Base

namespace cubelab::op {

template <class... Parts>
std::string Joined(const Parts&... parts)
{
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

}  // namespace cubelab::op

#ifndef likely
#define likely(condition) __builtin_expect((condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect((condition), 0)
#endif

#define OpLogSub(module, level, op, ...)            \
    do {                                            \
        if (CheckLogLevel(module, level) == 1) {    \
            DlogRecord(module, level, __VA_ARGS__); \
        }                                           \
    } while (false)
#define OpLogErrSub(module, level, op, ...) OpLogSub(module, level, op, __VA_ARGS__)

// The message may be left out.
#define OP_LOGD(op, ...) CUBELAB_LOG(Debug, "" __VA_ARGS__)
#define OP_LOGI(op, ...) CUBELAB_LOG(Info, "" __VA_ARGS__)
#define OP_LOGW(op, ...) CUBELAB_LOG(Warning, "" __VA_ARGS__)
#define OP_LOGE(op, ...) CUBELAB_LOG(Error, "" __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(op, ...) CUBELAB_LOG(Error, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(op, ...) CUBELAB_LOG(Error, __VA_ARGS__)
#define D_OP_LOGD(op, ...) CUBELAB_LOG(Debug, __VA_ARGS__)
#define D_OP_LOGI(op, ...) CUBELAB_LOG(Info, __VA_ARGS__)
#define D_OP_LOGW(op, ...) CUBELAB_LOG(Warning, __VA_ARGS__)
#define D_OP_LOGE(op, ...) CUBELAB_LOG(Error, __VA_ARGS__)

#define OP_CHECK_IF(condition, log, leave) \
    do {                                   \
        if (condition) {                   \
            log;                           \
            leave;                         \
        }                                  \
    } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, CUBELAB_LOG(Error, "%s is null", #pointer), return ::ge::GRAPH_FAILED)

#define CUBELAB_LOG_PARTS(...) CUBELAB_LOG(Error, "%s", ::cubelab::op::Joined(__VA_ARGS__).c_str())
// The last argument is what was expected, or the reason.
#define CUBELAB_LOG_WRONG(property, link, parameter, found, ...) \
    CUBELAB_LOG_PARTS(std::string(property), " of ", parameter, ": ", found, link, __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(op, ...) CUBELAB_LOG_WRONG("shape", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(op, ...) CUBELAB_LOG_WRONG("value", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(op, ...) CUBELAB_LOG_WRONG("size", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(op, ...) CUBELAB_LOG_WRONG("size", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(op, ...) CUBELAB_LOG_WRONG("format", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(op, ...) CUBELAB_LOG_WRONG("type", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(op, ...) CUBELAB_LOG_WRONG("shape", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(op, ...) CUBELAB_LOG_WRONG("rank", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(op, ...) CUBELAB_LOG_WRONG("size", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(op, ...) CUBELAB_LOG_WRONG("format", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(op, ...) CUBELAB_LOG_WRONG("type", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, ...) CUBELAB_LOG_WRONG("length", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(op, ...) CUBELAB_LOG_WRONG("value", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(op, ...) CUBELAB_LOG_WRONG("length", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(op, ...) CUBELAB_LOG_WRONG("stride", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("shape", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("shapes", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("rank", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("ranks", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("size", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("sizes", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("format", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("formats", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("type", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("types", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("lengths", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("value", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("values", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(op, ...) CUBELAB_LOG_WRONG("length", ": ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(op, parameter) CUBELAB_LOG_PARTS(parameter, " is missing")
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, parameter, reason) CUBELAB_LOG_PARTS(parameter, ": ", reason)
#define OP_LOGE_FOR_INVALID_CONFIG(op, file, ...) CUBELAB_LOG_WRONG("setting", ", where it should be ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, file, ...) CUBELAB_LOG_WRONG("setting", ": ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(op, file, ...) CUBELAB_LOG_WRONG("settings", ": ", __VA_ARGS__)
