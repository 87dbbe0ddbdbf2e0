// The constraints that the vendor's reference states, as data. Each other header here is the table of one family of
// calls, and has three kinds of row. `page` is the reference's page, without ".md", or several with ", " between them.
// `test` is "Suite.Name" of a test that breaks the rule and keeps it.
//
//     CUBELAB_RULE(NAME, Error or Warning, kind, page, text, fix, test);   reported by this row, through Call::Expect
//     CUBELAB_COVERED(page, text, test);                                   a general check or the compiler reports it
//     CUBELAB_UNCHECKED(page, text, reason);
//
// An error is for what goes wrong on the card, and a warning for what only breaks the rule.
#pragma once

#include "model/report/finding.h"

namespace cubelab {

struct Rule {
    Severity severity;
    FindingKind kind;
    std::string_view page;
    std::string_view text;  // a statement that holds for a right program: "blockLen is even"
    std::string_view fix;
};

/// The message follows the names of the call and the core. `facts` say what the call did: "has blockLen = 3".
Finding Breach(const Rule& rule, std::string_view facts = {});

}  // namespace cubelab

#define CUBELAB_RULE(name, severity, kind, page, text, fix, test) \
    inline constexpr Rule name { Severity::severity, FindingKind::kind, page, text, fix }
#define CUBELAB_COVERED(page, text, test) static_assert(true)
#define CUBELAB_UNCHECKED(page, text, reason) static_assert(true)
