#include "tests/rules/breaks.h"

namespace cubelab::test {
namespace {

CUBELAB_RULE(EVEN, Warning, Limit, "First, Second", "blockLen is even", "round it up", "");

TEST(BrokenRule, NamesTheFactsTheRuleAndItsFirstPage)
{
    const Finding finding = Breach(EVEN, "has blockLen = 3");
    EXPECT_EQ(finding.message, "has blockLen = 3, which breaks a documented rule: blockLen is even (First.md)");
    EXPECT_EQ(finding.fix, "round it up");
    EXPECT_EQ(finding.severity, Severity::Warning);
    EXPECT_EQ(Breach(EVEN).message, "breaks a documented rule: blockLen is even (First.md)");
}

TEST(BrokenRule, IsAnotherFindingThanAnotherRuleOnItsLine)
{
    constexpr Rule OTHER = {Severity::Warning, FindingKind::Limit, "Third", "blockLen is small", ""};
    EXPECT_EQ(IdentityOf(Breach(EVEN, "has blockLen = 3")), IdentityOf(Breach(EVEN, "has blockLen = 5")));
    EXPECT_NE(IdentityOf(Breach(EVEN)), IdentityOf(Breach(OTHER)));
}

}  // namespace
}  // namespace cubelab::test
