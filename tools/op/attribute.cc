#include "tools/op/attribute.h"

#include <boost/algorithm/string.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <nlohmann/json.hpp>

#include "tools/data/refuse.h"

namespace cubelab::op {
namespace {

using Json = nlohmann::ordered_json;
using Lists = std::vector<std::vector<int64_t>>;

// Each of these is false if the JSON is something else.

bool Read(const Json& json, int64_t& value)
{
    const bool fits = json.is_number_integer() && (!json.is_number_unsigned() || json.get<uint64_t>() <= INT64_MAX);
    value = fits ? json.get<int64_t>() : 0;
    return fits;
}

bool Read(const Json& json, bool& value)
{
    value = json == true || json == 1;
    return value || json == false || json == 0;
}

bool Read(const Json& json, float& value)
{
    value = json.is_number() ? json.get<float>() : 0;
    return json.is_number();
}

template <class Element>
bool Read(const Json& json, std::vector<Element>& values)
{
    values.clear();
    for (const Json& entry : json) {
        Element element = {};
        if (!Read(entry, element)) {
            return false;
        }
        values.push_back(element);
    }
    return json.is_array();
}

template <class Value>
bool Parse(const std::string& text, Value& value)
{
    const std::string lower = boost::to_lower_copy(text);
    return Read(Json::parse(lower, nullptr, false), value) ||
           (!std::is_scalar_v<Value> && Read(Json::parse("[" + lower + "]", nullptr, false), value));
}

/// JSON has no infinity.
bool Parse(const std::string& text, float& value) { return boost::conversion::try_lexical_convert(text, value); }

bool Parse(const std::string& text, ge::AscendString& value)
{
    value = text.c_str();
    return true;
}

bool Parse(const std::string& /*text*/, std::monostate& /*value*/) { return false; }

template <class Value>
std::shared_ptr<const void> Hold(const Value& value)
{
    return std::make_shared<Value>(value);
}

std::shared_ptr<const void> Hold(std::monostate /*value*/) { return nullptr; }

std::shared_ptr<const void> Hold(const ge::AscendString& text)
{
    const auto kept = std::make_shared<ge::AscendString>(text);
    return {kept, kept->GetString()};
}

template <class Element>
std::shared_ptr<const void> Hold(const std::vector<Element>& list)
{
    struct Kept {
        std::vector<std::conditional_t<std::is_same_v<Element, bool>, uint8_t, Element>> elements;
        gert::ContinuousVector view{elements.data(), elements.size()};
    };
    const std::shared_ptr<Kept> kept(new Kept{{list.begin(), list.end()}});
    return {kept, &kept->view};
}

std::shared_ptr<const void> Hold(const Lists& lists)
{
    struct Kept {
        Lists lists;
        std::optional<gert::ContinuousVectorVector> view;
    };
    const auto kept = std::make_shared<Kept>(lists);
    std::vector<gert::ContinuousVector> views;
    for (const std::vector<int64_t>& list : kept->lists) {
        views.emplace_back(list.data(), list.size());
    }
    return {kept, &kept->view.emplace(std::move(views))};
}

}  // namespace

AttributeValue ParseAttribute(const AttributeFacts& attribute, const std::string& text)
{
    AttributeValue value = attribute.value;
    if (!std::visit([&](auto& typed) { return Parse(text, typed); }, value)) {
        data::Refuse("the attribute {} takes {}, and '{}' is not that", attribute.name.GetString(), TypeName(value),
                     text);
    }
    return value;
}

std::vector<AttributeValue> ParseUnlistedAttributes(const std::string& text)
{
    const Json list = Json::parse(text, nullptr, false);
    if (!list.is_array()) {
        data::Refuse(R"(attributes takes a JSON list, such as [0.5, 2, "text"], and '{}' is not that)", text);
    }
    std::vector<AttributeValue> values;
    for (const Json& json : list) {
        const auto take = [&](auto value) { return Read(json, value) && (values.emplace_back(value), true); };
        if (json.is_string()) {
            values.emplace_back(ge::AscendString(json.get<std::string>().c_str()));
        } else if (!take(int64_t{}) && !take(float{}) && !take(bool{}) && !take(std::vector<int64_t>()) &&
                   !take(std::vector<float>()) && !take(std::vector<bool>()) && !take(Lists())) {
            data::Refuse("no attribute can have the value {}", json.dump());
        }
    }
    return values;
}

std::string TypeName(const AttributeValue& value)
{
    constexpr std::array<const char*, std::variant_size_v<AttributeValue>> NAMES = {
        "nothing", "bool", "int", "float", "string", "list of bool", "list of int", "list of float", "lists of int"};
    return NAMES[value.index()];
}

Json ToJson(const AttributeValue& value)
{
    return std::visit(
        []<class Value>(const Value& typed) -> Json {
            if constexpr (std::is_same_v<Value, ge::AscendString>) {
                return typed.GetString();
            } else if constexpr (std::is_same_v<Value, std::monostate>) {
                return nullptr;
            } else if constexpr (std::is_same_v<Value, float>) {
                return std::stod(fmt::to_string(typed));  // 1e-6, and not the nearest double to that float
            } else {
                return typed;
            }
        },
        value);
}

std::shared_ptr<const void> HostForm(const AttributeValue& value, bool mayBeDouble)
{
    if (const auto* number = std::get_if<float>(&value)) {
        return {new float(*number), FloatHolder{*number, mayBeDouble}};
    }
    return std::visit([](const auto& typed) { return Hold(typed); }, value);
}

}  // namespace cubelab::op
