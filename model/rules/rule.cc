#include "model/rules/rule.h"

#include <fmt/format.h>

namespace cubelab {

Finding Breach(const Rule& rule, std::string_view facts)
{
    const std::string_view firstPage = rule.page.substr(0, rule.page.find(", "));
    return {rule.kind,
            fmt::format("{}{}breaks a documented rule: {} ({}.md)", facts, facts.empty() ? "" : ", which ", rule.text,
                        firstPage),
            {},
            std::string(rule.fix),
            rule.severity};
}

}  // namespace cubelab
