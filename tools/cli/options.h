// Options that several subcommands share, so that each is spelled and parsed once.
#pragma once

#include <optional>

#include "model/timing/l2_state.h"
#include "tools/cli/commands.h"
#include "tools/data/element_type.h"
#include "tools/data/json.h"

namespace cubelab::cli {

using data::Json;

/// An option whose text goes to `take`. What that refuses is reported with the option's name.
CLI::Option* AddParsed(CLI::App& command, const std::string& name, const std::string& valueName,
                       const std::string& help, const std::function<void(const std::string&)>& take);

/// `target` may be an optional. It has to outlive the parsing.
template <class Target, class Parser>
CLI::Option* AddValue(CLI::App& command, const std::string& name, const std::string& valueName, const std::string& help,
                      Target& target, Parser parse)
{
    return AddParsed(command, name, valueName, help,
                     [&target, parse](const std::string& text) { target = parse(text); });
}

inline data::ElementType ParseType(const std::string& text) { return data::FindElementType(text); }
inline DType ParseStoredType(const std::string& text) { return data::FindElementType(text).stored; }
/// A finite number, from 0 up.
double ParseAmount(const std::string& text);

/// -I, -D and --chip.
void AddBuildOptions(CLI::App& command, std::vector<std::string>& includeDirectories, std::vector<std::string>& macros,
                     std::string& chip);
void AddL2Option(CLI::App& command, std::optional<timing::L2State>& l2);
void AddProfileOption(CLI::App& command, std::string& directory);
void AddJsonFlag(CLI::App& command, bool& json);
void Print(const Json& object);

}  // namespace cubelab::cli
