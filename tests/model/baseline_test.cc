// What a baseline takes for the same finding. The sources are only read, so they need not compile.
#include "model/report/baseline.h"

#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "model/report/finding_log.h"
#include "model/report/json_report.h"
#include "model/report/source_location.h"

namespace cubelab {
namespace {

namespace fs = std::filesystem;
using boost::replace_first_copy;
using testing::HasSubstr;

const std::string SOURCE = R"(class First {
    void Process()
    {
        Prepare();
        DataCopy(ub, x, 128);  // load
        Abs(ub, ub, 128);  // use
        Store();
        Rest();
        DataCopy(ub, x, 128);  // load again
        Abs(ub, ub, 128);  // use again
        Exp(ub, ub, 128);  // other use
    }
};
)";

class Baselines : public testing::Test {
protected:
    Baselines()
    {
        std::string name = fs::temp_directory_path() / "baselineXXXXXX";
        folder_ = mkdtemp(name.data());
        known_ = folder_ / "known.json";
    }
    ~Baselines() override { fs::remove_all(folder_); }

    void Write(const fs::path& path, const std::string& text)
    {
        fs::create_directories((folder_ / path).parent_path());
        std::ofstream(folder_ / path) << text;
    }

    std::string Known() const { return (std::ostringstream() << std::ifstream(known_).rdbuf()).str(); }

    /// The first line that ends in `comment`.
    SourceLocation At(const std::string& path, const std::string& comment, const std::string& function = "Process")
    {
        std::ifstream file(folder_ / path);
        int number = 1;
        for (std::string line; std::getline(file, line) && !line.ends_with("// " + comment);) {
            ++number;
        }
        return {folder_ / path, number, function};
    }

    Finding Race(const std::string& path, const std::string& load = "load", const std::string& use = "use",
                 const std::string& function = "Process")
    {
        return {FindingKind::Race,
                "race on UB [0x0, 0x100), vector core 3",
                {{SiteAt({At(path, use, function)}), "Abs on V reads [0x0, 0x100)"},
                 {SiteAt({At(path, load, function)}), "DataCopy on MTE2 may still be writing [0x0, 0x100)"}}};
    }

    void Know(const Finding& finding) { WriteReport(known_, std::vector{RecordOf(finding)}, {}, nullptr); }
    bool Accepts(const Finding& finding) const { return Baseline(known_).Accepts(RecordOf(finding)); }

    fs::path folder_;
    std::string known_;
};

TEST_F(Baselines, LinesFoldersShapesCoresAndOrderDoNotMatter)
{
    Write("a/k.asc", SOURCE);
    Know(Race("a/k.asc"));
    std::string moved = "// new\r\n\r\n" + boost::replace_all_copy(SOURCE, "128", "0x40");
    boost::replace_first(moved, "Prepare();", "Prepare(); /* why\n */\n        More();");
    boost::replace_first(moved, "Abs(ub, ub, 0x40);  // use", "Abs( ub,  // use\n            ub, 0x40);");
    Write("b/deeper/k.asc", moved);
    Finding race = Race("b/deeper/k.asc");
    race.message = "race on UB [0x20, 0x80), vector core 0 and vector core 1";
    std::swap(race.sites[0], race.sites[1]);
    EXPECT_TRUE(Accepts(race));
}

TEST_F(Baselines, AnotherBugOfTheKindIsNewThoughTheKnownOneIsMended)
{
    Write("k.asc",
          SOURCE + replace_first_copy(boost::replace_all_copy(SOURCE, "// ", "// second "), "First", "Second"));
    Know(Race("k.asc"));
    EXPECT_TRUE(Accepts(Race("k.asc")));
    EXPECT_FALSE(Accepts(Race("k.asc", "load", "other use")));
    EXPECT_FALSE(Accepts(Race("k.asc", "load again", "use again")));
    EXPECT_FALSE(Accepts(Race("k.asc", "second load", "second use")));
    EXPECT_FALSE(Accepts(Race("k.asc", "load", "use", "Another")));
    Write("other.asc", SOURCE);
    EXPECT_FALSE(Accepts(Race("other.asc")));
    Finding otherKind = Race("k.asc");
    otherKind.kind = FindingKind::Layout;
    EXPECT_FALSE(Accepts(otherKind));
}

TEST_F(Baselines, AHelperIsKnownByItsCaller)
{
    Write("k.asc", SOURCE);
    const auto from = [&](const std::vector<std::string>& comments) {
        std::vector<SourceLocation> frames;
        for (const std::string& comment : comments) {
            frames.push_back(At("k.asc", comment));
        }
        return Finding{FindingKind::Bounds, "overruns", {{SiteAt(frames)}}};
    };
    Know(from({"load", "use"}));
    EXPECT_FALSE(Accepts(from({"load", "other use"})));
    EXPECT_TRUE(Accepts(from({"load"})));  // no longer inlined
}

TEST_F(Baselines, TheHostsLaunchDoesNotMatter)
{
    Write("k.asc", SOURCE);
    const auto stopped = [&](const char* overrun, const char* launch) {
        return Finding{
            FindingKind::Bounds,
            "overruns",
            {{SiteAt({At("k.asc", overrun)})}, {SiteAt({At("k.asc", launch)}), "this launch of K was stopped"}}};
    };
    Know(stopped("load", "use"));
    EXPECT_TRUE(Accepts(stopped("load", "other use")));
    EXPECT_FALSE(Accepts(stopped("load again", "use")));
}

TEST_F(Baselines, FilesOfOneNameInACheckoutAreToldApart)
{
    for (const char* path : {"one/.git", "one/add/k.asc", "two/.git", "two/add/k.asc", "two/mul/k.asc"}) {
        Write(path, SOURCE);
    }
    Know(Race("one/add/k.asc"));
    EXPECT_TRUE(Accepts(Race("two/add/k.asc")));
    EXPECT_FALSE(Accepts(Race("two/mul/k.asc")));
    fs::remove_all(folder_ / "two/add");
    EXPECT_TRUE(Accepts(Race("two/mul/k.asc")));  // moved
}

TEST_F(Baselines, AKnownWarningDoesNotAcceptAnError)
{
    Write("k.asc", SOURCE);
    Finding warning = Race("k.asc");
    warning.severity = Severity::Warning;
    Know(warning);
    EXPECT_TRUE(Accepts(warning));
    EXPECT_FALSE(Accepts(Race("k.asc")));
}

TEST_F(Baselines, AnEntryOfFormat1AcceptsOnePlace)
{
    Write("k.asc", SOURCE);
    Write("known.json",
          "\xef\xbb\xbf"
          R"json({"findings": [{"count": 7, "fix": "", "kind": "race", "severity": "error",
        "message": "race on UB [0x40, 0x2000), vector core 11", "sites": [
        {"file": "/gone/k.asc", "line": 71, "note": "Abs on V reads [0x40, 0x2000)"},
        {"file": "/gone/k.asc", "line": 70, "note": "DataCopy on MTE2 may still be writing [0x0, 0x2000)"}]}]})json");
    Finding otherCall = Race("k.asc", "load", "other use");
    otherCall.sites[0].note = "Exp on V reads [0x0, 0x100)";
    Baseline baseline(known_);
    EXPECT_FALSE(baseline.Accepts(RecordOf(otherCall)));
    EXPECT_THAT(baseline.Summary(), HasSubstr("accepted 0 of its 1 finding\n  did not occur: /gone/k.asc:71: race"));
    EXPECT_TRUE(baseline.Accepts(RecordOf(Race("k.asc"))));
    EXPECT_FALSE(baseline.Accepts(RecordOf(Race("k.asc", "load again", "use again"))));
    EXPECT_TRUE(baseline.Accepts(RecordOf(Race("k.asc"))));
    EXPECT_THAT(baseline.Summary(), testing::EndsWith("accepted 1 of its 1 finding\n"));
}

TEST_F(Baselines, AStrippedBinarysFindingsStayApart)
{
    const auto of = [](const char* note) {
        return Finding{FindingKind::Race, "race on UB", {{SiteAt({{"libstripped.so"}}), note}}};
    };
    WriteReport(known_, std::vector{RecordOf(of("Abs on V reads")), RecordOf(of("Exp on V reads"))}, {}, nullptr);
    EXPECT_TRUE(Accepts(of("Abs on V reads")));
    EXPECT_TRUE(Accepts(of("Exp on V reads")));
    EXPECT_FALSE(Accepts(of("Ln on V reads")));
}

TEST_F(Baselines, TheSummaryStaysShort)
{
    std::vector<FindingRecord> findings;
    for (int line = 1; line <= 13; ++line) {
        findings.push_back(RecordOf(Finding{FindingKind::Bounds, "overruns", {{SiteAt({{"gone.asc", line}})}}}));
    }
    WriteReport(known_, findings, {}, nullptr);
    EXPECT_THAT(Baseline(known_).Summary(), testing::EndsWith("gone.asc:10: overruns [bounds]\n  nor did 3 more\n"));
}

TEST_F(Baselines, AsItsOwnReportItLosesNothing)
{
    Write("k.asc", SOURCE);
    const std::vector findings = {RecordOf(Race("k.asc")), RecordOf(Race("k.asc", "load again", "use again")),
                                  RecordOf(Race("k.asc", "load", "other use"))};
    WriteReport(known_, std::span(findings).first(2), {}, nullptr);
    Write("known.json", replace_first_copy(Known(), R"("kind")", R"("why": "ticket 7", "kind")"));
    Baseline baseline(known_);
    EXPECT_TRUE(baseline.Accepts(findings[0]));
    EXPECT_FALSE(baseline.Accepts(findings[2]));
    WriteReport(known_, std::vector{findings[0], findings[2], findings[2]}, {}, &baseline);
    const std::vector<FindingRecord> kept = ParseReport(Known());
    ASSERT_EQ(kept.size(), 3U);
    for (size_t number = 0; number < kept.size(); ++number) {
        EXPECT_EQ(IdentityOf(kept[number]), IdentityOf(findings[number]));
    }
    EXPECT_EQ(kept[2].count, 2);
    EXPECT_THAT(Known(), HasSubstr("ticket 7"));
}

TEST_F(Baselines, TheLogHandsOverOnlyWhatIsNew)
{
    Write("k.asc", SOURCE);
    Know(Race("k.asc"));
    Finding warning = Race("k.asc", "load", "other use");
    warning.severity = Severity::Warning;
    FindingLog log;
    log.SetGate({std::make_shared<Baseline>(known_), true});
    log.ReportOnce(Race("k.asc"));
    log.ReportOnce(warning);
    EXPECT_THAT(log.Take(), testing::ElementsAre(testing::Field(&Finding::severity, Severity::Error)));
    const std::vector<FindingRecord> history = RecordsOf(log.History());
    ASSERT_EQ(history.size(), 2U);
    EXPECT_TRUE(history[0].isAccepted);
    EXPECT_FALSE(history[1].isAccepted || history[1].isError);
}

TEST_F(Baselines, WhatIsNoReportIsRefusedWithTheCause)
{
    const auto refusal = [](const char* cause) {
        return testing::ThrowsMessage<std::invalid_argument>(HasSubstr(cause));
    };
    const auto read = [&] { const Baseline baseline(known_); };
    EXPECT_THAT(read, refusal("No such file"));
    for (const auto& [text, cause] :
         {std::pair{"", "line 1"},
          {"[]", R"("findings" is missing)"},
          {"\xff\xfe{", "UTF-16"},
          {R"({"format": 3})", "format is 3"},
          {R"({"findings": [{"severity": "error", "kind": 1}]})", R"(finding 1, "kind")"}}) {
        Write("known.json", text);
        EXPECT_THAT(read, refusal(cause)) << text;
    }
}

}  // namespace
}  // namespace cubelab
