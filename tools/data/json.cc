#include "tools/data/json.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/data/element_type.h"

namespace cubelab::data {
namespace {

/// JSON has no NaN and no infinity.
Json Number(double value) { return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value)); }

Json ToJson(const Mismatch& at)
{
    return {{"batch", at.batch},
            {"row", at.row},
            {"column", at.column},
            {"got", Number(at.got)},
            {"want", Number(at.want)}};
}

}  // namespace

Json ToJson(const Format& format)
{
    return {{"dtype", NameOf(format.type)},  {"batch", format.extent.batches},
            {"rows", format.extent.rows},    {"columns", format.extent.columns},
            {"layout", Name(format.layout)}, {"device_shape", format.DeviceShape()},
            {"bytes", format.Bytes()}};
}

Json ToJson(const Comparison& comparison)
{
    Json object = {{"match", comparison.wrong == 0},
                   {"elements", comparison.extent.Count()},
                   {"mismatches", comparison.wrong},
                   {"nans", comparison.nans},
                   {"max_error", Number(comparison.largestError)}};
    if (comparison.wrong > 0) {
        const TileMap& map = comparison.map;
        object["cause"] = {{"kind", comparison.cause.kind}, {"message", comparison.cause.message}};
        object["first"] = ToJson(comparison.first);
        object["worst"] = ToJson(comparison.worst);
        object["map"] = {
            {"batch", map.batch}, {"tile_rows", map.tileRows}, {"tile_columns", map.tileColumns}, {"lines", map.lines}};
    }
    return object;
}

// File names, and a kernel's messages, need not be UTF-8.
std::string Dump(const Json& object) { return object.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace cubelab::data
