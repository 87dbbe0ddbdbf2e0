// Every row names a test, every rule is used, and the manual has the counts. CUBELAB_WRITE_DOCS=1 rewrites them.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "model/rules/rule.h"

namespace cubelab::test {
namespace {

namespace fs = std::filesystem;

enum class Handling : uint8_t { Error, Warning, Covered, Unchecked };

struct Row {
    std::string file;
    Handling handling;
    std::string name;
    std::string page;
    std::string text;
    std::string testOrReason;
};

std::vector<Row>& Rows()
{
    static std::vector<Row> rows;
    return rows;
}

struct Listed {
    explicit Listed(Row row) { Rows().push_back(std::move(row)); }
};

}  // namespace
}  // namespace cubelab::test

#undef CUBELAB_RULE
#undef CUBELAB_COVERED
#undef CUBELAB_UNCHECKED
#define CUBELAB_JOIN(a, b) a##b
#define CUBELAB_LIST(number, handling, ...) \
    const test::Listed CUBELAB_JOIN(ROW_, number)({__FILE_NAME__, test::Handling::handling, __VA_ARGS__})
#define CUBELAB_RULE(name, severity, kind, page, text, fix, by) \
    CUBELAB_LIST(__COUNTER__, severity, #name, page, text, by)
#define CUBELAB_COVERED(page, text, by) CUBELAB_LIST(__COUNTER__, Covered, "", page, text, by)
#define CUBELAB_UNCHECKED(page, text, reason) CUBELAB_LIST(__COUNTER__, Unchecked, "", page, text, reason)

#include "model/rules/copy.h"
#include "model/rules/cube.h"
#include "model/rules/dialect.h"
#include "model/rules/high_level.h"
#include "model/rules/host.h"
#include "model/rules/matmul.h"
#include "model/rules/registers.h"
#include "model/rules/resources.h"
#include "model/rules/scalar.h"
#include "model/rules/sync.h"
#include "model/rules/vector.h"

namespace cubelab::test {
namespace {

const fs::path ROOT = SOURCE_DIR;

std::string TextOf(const fs::path& file) { return (std::ostringstream() << std::ifstream(file).rdbuf()).str(); }

/// Each file's name and text, but for the tables themselves.
std::string TextUnder(std::initializer_list<const char*> folders)
{
    std::string text;
    for (const char* folder : folders) {
        for (const fs::path& file : fs::recursive_directory_iterator(ROOT / folder)) {
            if (fs::is_regular_file(file) && file.parent_path() != ROOT / "model/rules") {
                text += fmt::format("<{}>{}", file.filename().string(), TextOf(file));
            }
        }
    }
    return text;
}

TEST(RuleTable, HasEveryFamily)
{
    for (const fs::path& file : fs::directory_iterator(ROOT / "model/rules")) {
        EXPECT_TRUE(file.stem() == "rule" || std::ranges::count(Rows(), file.filename().string(), &Row::file) > 0)
            << file;
    }
}

TEST(RuleTable, NamesATestForEachCheckedRow)
{
    const std::string tests = TextUnder({"tests"});
    for (const Row& row : Rows()) {
        const std::string& test = row.testOrReason;
        const std::string sought = test.ends_with(".py")
                                       ? fmt::format("<{}>", test)
                                       : fmt::format("({})", boost::replace_first_copy(test, ".", ", "));
        EXPECT_FALSE(row.page.empty() || test.empty()) << row.text;
        EXPECT_TRUE(row.handling == Handling::Unchecked || tests.find(sought) != std::string::npos) << test;
    }
}

TEST(RuleTable, HasNoRuleThatNothingReports)
{
    const std::string sources = TextUnder({"model", "sdk", "tools"});
    for (const Row& row : Rows()) {
        EXPECT_NE(sources.find(row.name), std::string::npos) << row.name;
    }
}

std::string Counts()
{
    std::map<std::string, std::array<int, 4>> families;
    std::array<int, 4> all = {};
    for (const Row& row : Rows()) {
        ++families[row.file][static_cast<int>(row.handling)];
        ++all[static_cast<int>(row.handling)];
    }
    const auto line = [](const std::string& title, const std::array<int, 4>& counts) {
        return fmt::format("| {} | {} | {} | {} | {} | {} |\n", title, counts[0] + counts[1] + counts[2] + counts[3],
                           counts[0], counts[1], counts[2], counts[3]);
    };
    std::string table =
        "| Table | Constraints | Errors | Warnings | By a general check | Unchecked |\n|---|---|---|---|---|---|\n";
    for (const auto& [file, counts] : families) {
        table += line(fmt::format("[{0}](../model/rules/{0})", file), counts);
    }
    return table + line("All", all);
}

std::string Unchecked()
{
    std::string table = "| Page | Constraint | Why it is not checked |\n|---|---|---|\n";
    for (const Row& row : Rows()) {
        if (row.handling == Handling::Unchecked) {
            const auto cell = [](const std::string& text) {
                return boost::replace_all_copy(boost::replace_all_copy(text, "|", "\\|"), "<", "&lt;");
            };
            table += fmt::format("| {} | {} | {} |\n", row.page.substr(0, row.page.find(", ")), cell(row.text),
                                 cell(row.testOrReason));
        }
    }
    return table;
}

TEST(RuleTable, IsInTheManual)
{
    const fs::path path = ROOT / "docs/rules.md";
    const std::string page = TextOf(path);
    const size_t begin = page.find("## Counts\n");
    ASSERT_NE(begin, std::string::npos);
    const std::string tables = fmt::format("## Counts\n\n{}\n## Unchecked\n\n{}", Counts(), Unchecked());
    if (std::getenv("CUBELAB_WRITE_DOCS") != nullptr) {
        std::ofstream(path) << page.substr(0, begin) << tables;
        return;
    }
    EXPECT_TRUE(page.substr(begin) == tables) << "run CUBELAB_WRITE_DOCS=1 ./dev test -R RuleTable";
}

}  // namespace
}  // namespace cubelab::test
