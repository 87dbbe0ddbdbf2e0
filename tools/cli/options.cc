#include "tools/cli/options.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/data/refuse.h"

namespace cubelab::cli {
namespace {

/// JSON has no NaN and no infinity.
Json Number(double value) { return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value)); }

Json ToJson(const data::Mismatch& at)
{
    return {{"batch", at.batch},
            {"row", at.row},
            {"column", at.column},
            {"got", Number(at.got)},
            {"want", Number(at.want)}};
}

}  // namespace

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

void AddJsonFlag(CLI::App& command, bool& json) { command.add_flag("--json", json, "Print one JSON object"); }

// File names need not be UTF-8.
void Print(const Json& object) { fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace)); }

Json ToJson(const data::Format& format)
{
    return {{"dtype", data::NameOf(format.type)},
            {"batch", format.extent.batches},
            {"rows", format.extent.rows},
            {"columns", format.extent.columns},
            {"layout", Name(format.layout)},
            {"device_shape", format.DeviceShape()},
            {"bytes", format.Bytes()}};
}

Json ToJson(const data::Comparison& comparison)
{
    Json object = {{"match", comparison.wrong == 0},
                   {"elements", comparison.extent.Count()},
                   {"mismatches", comparison.wrong},
                   {"nans", comparison.nans},
                   {"max_error", Number(comparison.largestError)}};
    if (comparison.wrong > 0) {
        const data::TileMap& map = comparison.map;
        object["cause"] = {{"kind", comparison.cause.kind}, {"message", comparison.cause.message}};
        object["first"] = ToJson(comparison.first);
        object["worst"] = ToJson(comparison.worst);
        object["map"] = {
            {"batch", map.batch}, {"tile_rows", map.tileRows}, {"tile_columns", map.tileColumns}, {"lines", map.lines}};
    }
    return object;
}

}  // namespace cubelab::cli
