// How an ACL call fails. Its body throws; the C boundary turns that into a code, a printed line and the last error.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>

#include "acl/acl.h"
#include "model/rules/rule.h"

namespace cubelab::sdk {

struct AclFailure {
    aclError code;
    std::string message;
    /// Set for a mistake that is as serious as a kernel's fault: it is reported with its line, and fails the process.
    std::optional<FindingKind> kind = std::nullopt;
    /// A launch prints its own failure, and the synchronisation only hands it on.
    bool printed = false;
};

template <class... Args>
[[noreturn]] void Refuse(aclError code, fmt::format_string<Args...> format, Args&&... args)
{
    throw AclFailure{code, fmt::format(format, std::forward<Args>(args)...)};
}

template <class T>
T* NotNull(T* pointer, const char* name)
{
    if (pointer == nullptr) {
        Refuse(ACL_ERROR_INVALID_PARAM, "{} is null", name);
    }
    return pointer;
}

/// For a rule that the runtime does not enforce, so that the call goes on. Silent when the checker is off.
void ReportBreach(const Rule& rule, const char* function, const void* site, std::string_view facts);

/// Tells the user, and makes `failure` the thread's last error. Returns its code.
aclError Publish(const char* function, const void* site, const AclFailure& failure);

/// `site` is a return address in the caller, for calls that may report a finding.
template <class Body>
aclError AclCall(const char* function, const void* site, Body body)
{
    try {
        body();
        return ACL_SUCCESS;
    } catch (const AclFailure& failure) {
        return Publish(function, site, failure);
    } catch (const std::exception& error) {
        return Publish(function, site, {ACL_ERROR_RT_INTERNAL_ERROR, error.what()});
    }
}

template <class Body>
aclError AclCall(const char* function, Body body)
{
    return AclCall(function, nullptr, body);
}

}  // namespace cubelab::sdk
