// The preprocessed text of a core pass while it still has the keywords, which tell where each function runs.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tools/driver/device/ir_module.h"
#include "tools/driver/syntax/function.h"

namespace cubelab::driver {

/// Where a function may run. `Either` is for one that is constexpr or made by the compiler, and for one that is
/// unclear.
enum class Side { Host, Cores, HostAndCores, Either, OurHeaders };

bool IsInOurHeaders(std::string_view file);

class DeviceSource {
public:
    explicit DeviceSource(std::string text);
    DeviceSource(const DeviceSource&) = delete;
    DeviceSource& operator=(const DeviceSource&) = delete;

    const std::string& Text() const { return text_; }
    /// Those of all files but our headers.
    const Tokens& GetTokens() const { return tokens_; }
    /// The text for the compiler, in which __gm__ leaves no mark.
    std::string WithoutGm() const;
    /// The declarations and definitions that are marked for the cores.
    const std::vector<Function>& CoreFunctions() const { return coreFunctions_; }

    Side SideOf(const IrFunction& function) const;
    /// The tokens of that line, as [first, second).
    std::pair<Index, Index> LineAt(const SourcePlace& place) const;
    SourcePlace PlaceOf(Index at) const;
    /// The innermost marked definition that holds the token.
    std::optional<Function> CoreFunctionAround(Index at) const;
    /// As clang would write it, with the line and a caret. `severity` is "error" or "warning".
    std::string Diagnostic(const SourcePlace& place, std::string_view severity, std::string_view message) const;

private:
    /// The lines between two line markers.
    struct Stretch {
        std::string_view file;
        int firstLine;
        std::string_view text;  // in `users_`
    };

    std::string_view KeepUsersLines();
    Index FirstTokenFrom(const char* position) const;
    std::string_view TextOfLine(const SourcePlace& place) const;
    Side SideOfDefinition(const IrFunction& function) const;
    bool IsDeclaredForHost(std::string_view name) const;

    std::string text_;
    std::string users_;  // the stretches that are not of our headers
    std::map<std::string_view, std::string> paths_;
    std::vector<Stretch> stretches_;
    Tokens tokens_;
    std::vector<Function> coreFunctions_;
    std::set<std::string_view> coreNames_;
};

}  // namespace cubelab::driver
