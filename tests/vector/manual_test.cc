// Makes the manual's table of vector operations. With CUBELAB_WRITE_DOCS=1 it rewrites the page.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <sstream>

#include "model/isa/vector_rows.h"

namespace cubelab::test {
namespace {

constexpr std::string_view HEADING = "| Call | Computes | dav-2201 | dav-3510 | Registers | Cycles |\n";

constexpr const char* FORMULAS[] = {
#define CUBELAB_ROW(name, op, shape, rate, narrow, wide, registers, traits, ...) #__VA_ARGS__,
#include "model/isa/vector_table.h"
};

std::string ListOf(EnumSet<DType> types)
{
    using enum DType;
    constexpr std::pair<DType, const char*> SHORT_NAMES[] = {
        {Int8, "s8"},   {Uint8, "u8"},   {Int16, "s16"}, {Uint16, "u16"}, {Int32, "s32"}, {Uint32, "u32"},
        {Int64, "s64"}, {Uint64, "u64"}, {Fp16, "f16"},  {Bf16, "bf16"},  {Fp32, "f32"}};
    std::vector<const char*> names;
    for (const auto& [type, name] : SHORT_NAMES) {
        if (types.Has(type)) {
            names.push_back(name);
        }
    }
    return boost::replace_first_copy(fmt::format("{}", fmt::join(names, " ")), "s8 u8 s16 u16 s32 u32 s64 u64",
                                     "integers");
}

std::string Table()
{
    std::string table = fmt::format("{}|---|---|---|---|---|---|\n", HEADING);
    for (size_t index = 0; index < std::size(FORMULAS); ++index) {
        const isa::VectorCallFacts& row = isa::columns::ROWS[index];
        const std::string narrow = ListOf(row.inMemory.narrow);
        table +=
            fmt::format("| `{}` | `{}` | {} | {} | {} | {} / {} |\n", row.name,
                        boost::replace_all_copy(std::string(FORMULAS[index]), "|", "\\|"), narrow,
                        ListOf(row.inMemory.wide), ListOf(row.onRegisters),
                        narrow.empty() ? "-" : std::to_string(row.rate.narrowUnit.single), row.rate.wideUnit.single);
    }
    return table;
}

TEST(VectorTable, IsInTheManual)
{
    const std::string path = SOURCE_DIR "/docs/vector-api.md";
    std::string page = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    const size_t begin = page.find(HEADING);
    ASSERT_NE(begin, std::string::npos);
    const size_t length = page.find("\n\n", begin) + 1 - begin;
    if (std::getenv("CUBELAB_WRITE_DOCS") != nullptr) {
        std::ofstream(path) << page.replace(begin, length, Table());
        return;
    }
    EXPECT_EQ(page.substr(begin, length), Table()) << "run CUBELAB_WRITE_DOCS=1 ./dev test -R VectorTable";
}

}  // namespace
}  // namespace cubelab::test
