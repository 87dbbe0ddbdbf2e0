#include "tools/tune/shape_columns.h"

#include <algorithm>

#include "tools/data/refuse.h"
#include "tools/data/text_file.h"

namespace cubelab::tune {
namespace {

using Kind = Column::Kind;

constexpr std::string_view SIZES[] = {"m", "n", "k"};

// What other tools and people call a column, and its name here.
constexpr std::pair<std::string_view, std::string_view> OTHER_NAMES[] = {
    {"名称", "name"},          {"datatype", "dtype"},    {"inputdtype", "dtype"},
    {"indtype", "dtype"},      {"dtypea", "dtype"},      {"adtype", "dtype"},
    {"数据类型", "dtype"},     {"bdtype", "dtypeb"},     {"outputdtype", "outdtype"},
    {"dtypec", "outdtype"},    {"cdtype", "outdtype"},   {"alayout", "layouta"},
    {"blayout", "layoutb"},    {"clayout", "layoutc"},   {"transposea", "transa"},
    {"transposex1", "transa"}, {"transposeb", "transb"}, {"transposex2", "transb"},
    {"batchsize", "batch"},    {"batchcount", "batch"},  {"hasbias", "bias"},
    {"偏置", "bias"},          {"soc", "chip"},          {"socversion", "chip"},
    {"芯片", "chip"},
};

std::string KeyOf(std::string_view heading)
{
    std::string key = data::LowerCase(data::WithPlainLetters(std::string(heading)));
    std::erase_if(key, [](char letter) { return std::string_view(" _-.:*").find(letter) != std::string_view::npos; });
    return key;
}

const gemm::Option* FindOption(std::string_view key)
{
    const auto option = std::ranges::find_if(gemm::Options(), [&](const gemm::Option& each) {
        return each.topic != gemm::Topic::Data && KeyOf(each.name) == key;
    });
    return option == gemm::Options().end() ? nullptr : &*option;
}

Column ColumnOf(const std::string& heading, std::string_view key)
{
    if (const auto* size = std::ranges::find(SIZES, key); size != std::end(SIZES)) {
        return {heading, Kind::Size, nullptr, static_cast<int>(size - SIZES)};
    }
    if (key == "transa" || key == "transb") {
        return {heading, Kind::Transpose, FindOption(key == "transa" ? "layouta" : "layoutb")};
    }
    const gemm::Option* option = FindOption(key);
    return {heading, option != nullptr ? Kind::Option : key == "name" ? Kind::Name : Kind::Unused, option};
}

}  // namespace

int SizesNamedIn(const data::CsvRow& row)
{
    return static_cast<int>(std::ranges::count_if(
        SIZES, [&](std::string_view size) { return std::ranges::count(row.cells, size, KeyOf) > 0; }));
}

std::vector<Column> ColumnsOf(const data::CsvRow& header)
{
    std::vector<Column> columns;
    std::vector<std::string> keys;
    for (const std::string& heading : header.cells) {
        std::string key = KeyOf(heading);
        for (const auto& [other, own] : OTHER_NAMES) {
            key = key == other && std::ranges::count(header.cells, own, KeyOf) == 0 ? own : key;
        }
        columns.push_back(ColumnOf(heading, key));
        if (const auto same = std::ranges::find(keys, key); same != keys.end() && columns.back().kind != Kind::Unused) {
            data::Refuse("line {} has two columns for one thing, '{}' and '{}'", header.line,
                         header.cells[same - keys.begin()], heading);
        }
        keys.push_back(key);
    }
    for (const std::string_view size : SIZES) {
        if (std::ranges::count(keys, size) == 0) {
            data::Refuse("line {} names no column '{}'; the header needs m, n and k", header.line, size);
        }
    }
    if (columns[0].kind == Kind::Unused && std::ranges::count(keys, "name") == 0) {
        columns[0].kind = Kind::Name;
    }
    return columns;
}

}  // namespace cubelab::tune
