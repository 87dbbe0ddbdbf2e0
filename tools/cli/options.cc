#include "tools/cli/options.h"

#include <cmath>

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

void AddProfileOption(CLI::App& command, std::string& directory)
{
    command.add_option("--profile", directory, "Write trace.json, for Perfetto, and report.html there")
        ->type_name("DIR");
}

void AddJsonFlag(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print one JSON object"); }

void Print(const Json& object) { fmt::print("{}\n", data::Dump(object)); }

}  // namespace cubelab::cli
