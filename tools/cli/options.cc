#include "tools/cli/options.h"

#include <cmath>

#include "model/chip/chip.h"
#include "tools/data/refuse.h"

namespace cubelab::cli {

CLI::Option* AddParsed(CLI::App& command, const std::string& name, const std::string& valueName,
                       const std::string& help, const std::function<void(const std::string&)>& take)
{
    const auto named = [name, take](const std::string& text) {
        try {
            take(text);
        } catch (const std::invalid_argument& error) {
            data::Refuse("{}: {}", name, error.what());
        }
    };
    return command.add_option_function<std::string>(name, named, help)->type_name(valueName);
}

double ParseAmount(const std::string& text)
{
    char* end = nullptr;
    const double amount = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !std::isfinite(amount) || amount < 0) {
        data::Refuse("'{}' is not a number from 0 up", text);
    }
    return amount;
}

void AddBuildOptions(CLI::App& command, std::vector<std::string>& includeDirectories, std::vector<std::string>& macros,
                     std::string& chip)
{
    chip = DefaultChip().name;
    command.add_option("-I", includeDirectories, "Look for headers here too")
        ->type_name("DIR")
        ->allow_extra_args(false);
    command.add_option("-D", macros, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
    command.add_option("--chip", chip, "A chip, a family or an architecture; see 'cubelab chips'")
        ->type_name("NAME")
        ->envname("CUBELAB_CHIP")
        ->capture_default_str();
}

void AddL2Option(CLI::App& command, std::optional<timing::L2State>& l2)
{
    AddValue(command, "--l2", "cold|warm",
             "For the prediction: L2 is empty (the default), or as the same launch left it", l2, timing::FindL2State);
}

void AddProfileOption(CLI::App& command, std::string& directory)
{
    command.add_option("--profile", directory, "Write trace.json, for Perfetto, and report.html there")
        ->type_name("DIR");
}

void AddJsonFlag(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print one JSON object"); }

void Print(const Json& object) { fmt::print("{}\n", data::Dump(object)); }

}  // namespace cubelab::cli
