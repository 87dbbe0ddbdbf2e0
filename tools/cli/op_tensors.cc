#include "tools/cli/op_tensors.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tools/data/element_type.h"
#include "tools/data/json.h"
#include "tools/data/matrix_file.h"
#include "tools/data/npy.h"
#include "tools/data/random.h"
#include "tools/data/refuse.h"
#include "tools/data/safetensors.h"
#include "tools/op/element_types.h"

namespace cubelab::cli {
namespace {

/// Takes the text up to the next colon, or all of it, if `parse` can make something of that.
template <class Parse>
auto TakePart(std::string& rest, const Parse& parse)
{
    const size_t end = rest.find(':');
    auto value = std::filesystem::is_regular_file(rest) ? std::nullopt : parse(rest.substr(0, end));
    if (value) {
        rest.erase(0, end == std::string::npos ? end : end + 1);
    }
    return value;
}

std::optional<op::Extents> ShapeIn(const std::string& text)
{
    const op::Extents shape = data::ParseSizes(text, "xX,");
    return shape.empty() && text != "()" ? std::nullopt : std::optional(shape);
}

op::Array Written(const TensorOption& option)
{
    const data::Json list = data::Json::parse(option.values, nullptr, false);
    if (!list.is_array() || !std::ranges::all_of(list, &data::Json::is_number)) {
        data::Refuse("'{}' is no list of numbers", option.values);
    }
    const op::Extents shape = option.shape.value_or(op::Extents{std::ssize(list)});
    const bool isWhole = std::ranges::all_of(list, &data::Json::is_number_integer);
    const data::Matrix exact(isWhole ? DType::Int64 : DType::Fp64, op::ExtentOf(shape));
    if (exact.Count() != std::ssize(list) && list.size() != 1) {
        data::Refuse("{} values do not make the shape {}", list.size(), op::Spell(shape));
    }
    for (int64_t index = 0; index < exact.Count(); ++index) {
        const data::Json& value = list[index % list.size()];
        isWhole ? void(exact.Data<int64_t>()[index] = value) : void(exact.Data<double>()[index] = value);
    }
    return {*option.type, shape, data::Convert(exact, op::StoredAs(*option.type))};
}

op::Array Random(const TensorOption& option, uint64_t seed, uint64_t stream)
{
    data::Matrix elements = data::RandomMatrix(op::StoredAs(*option.type), op::ExtentOf(*option.shape), seed, stream);
    for (int64_t index = 0; option.type == ge::DT_BOOL && index < elements.Count(); ++index) {
        elements.Data<uint8_t>()[index] &= 1;
    }
    return {*option.type, *option.shape, std::move(elements)};
}

op::Array FromArrayFile(const TensorOption& option)
{
    data::TensorContents contents =
        data::ReadTensor(option.file, option.type ? std::optional(op::StoredAs(*option.type)) : std::nullopt);
    const op::Extents shape = option.shape.value_or(contents.shape);
    if (op::ExtentOf(shape).Count() != contents.elements.Count()) {
        data::Refuse("'{}' has the shape {}, and not {}", option.file, op::Spell(contents.shape), op::Spell(shape));
    }
    return {option.type.value_or(contents.isBool ? ge::DT_BOOL : op::TypeOf(contents.elements.Type())), shape,
            std::move(contents.elements)};
}

}  // namespace

std::pair<std::string, std::string> SplitSetting(const std::string& text)
{
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) {
        data::Refuse("'{}' is not NAME=VALUE", text);
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

TensorOption ParseTensor(const std::string& text)
{
    auto [name, rest] = SplitSetting(text);
    TensorOption option = {.name = name, .isAbsent = rest == "none"};
    if (option.isAbsent) {
        return option;
    }
    // A file's name has a dot or a slash, and a shape starts with a digit.
    option.type = TakePart(rest, [](const std::string& part) {
        const bool isWord = !part.empty() && std::isalpha(static_cast<unsigned char>(part[0])) != 0 &&
                            part.find_first_of("./") == std::string::npos;
        return isWord ? std::optional(op::FindType(part)) : std::nullopt;
    });
    option.shape = TakePart(rest, ShapeIn);
    (rest.starts_with('[') && rest.ends_with(']') ? option.values : option.file) = rest;
    return option;
}

op::Array LoadInput(const TensorOption& option, std::optional<ge::Format> format, uint64_t seed, uint64_t stream)
{
    if (!option.file.empty() && data::HasHeader(option.file)) {
        return FromArrayFile(option);
    }
    if (!option.file.empty() && !option.shape && !std::filesystem::is_regular_file(option.file)) {
        data::Refuse("'{}' is neither a file nor a shape such as 128x64", option.file);
    }
    if (!option.type || (!option.shape && option.values.empty())) {
        data::Refuse("{} needs a type and a shape, as in {}=fp16:128x64{}",
                     option.file.empty() ? "random data" : "a file of bytes", option.name,
                     option.file.empty() ? "" : ":" + option.file);
    }
    if (option.file.empty()) {
        return option.values.empty() ? Random(option, seed, stream) : Written(option);
    }
    const data::Format stored = {op::StoredAs(*option.type), op::ExtentOf(*option.shape),
                                 format == ge::FORMAT_FRACTAL_NZ ? data::Layout::Nz : data::Layout::Nd};
    return {*option.type, *option.shape, data::ReadMatrix(option.file, stored)};
}

void SaveArray(const std::string& path, const op::Array& array, const op::Tensor& tensor)
{
    data::OutputFile file(path, array.elements.Bytes());
    if (!data::HasHeader(path)) {
        file.Write(ToDevice(array, tensor).View());
    } else if (array.type == ge::DT_INT4) {
        file.Write(data::FormatArrayHeader(path, DType::Int8, array.shape));
        file.Write(data::Convert(array.elements, DType::Int8).View());
    } else {
        const DType stored = array.elements.Type();
        file.Write(data::IsSafetensors(path) ? data::FormatArrayHeader(path, stored, array.shape)
                                             : data::FormatNpyHeader(stored, array.shape, array.type == ge::DT_BOOL));
        file.Write(array.elements.View());
    }
    file.Finish();
}

}  // namespace cubelab::cli
