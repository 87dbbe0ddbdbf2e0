#include "model/report/settings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string.hpp>
#include <cstdlib>

namespace cubelab {
namespace {

uint32_t ParseKinds(std::string_view names)
{
    std::vector<std::string> words;
    boost::split(words, names, boost::is_any_of(", "));
    std::erase(words, "");
    uint32_t kinds = 0;
    for (const std::string& word : words) {
        const auto* found = std::ranges::find(FINDING_KIND_NAMES, word);
        if (found == std::end(FINDING_KIND_NAMES)) {
            throw std::invalid_argument(
                fmt::format("'{}' is no kind of finding; the kinds are {}", word, fmt::join(FINDING_KIND_NAMES, ", ")));
        }
        kinds |= 1U << (found - FINDING_KIND_NAMES);
    }
    return kinds;
}

uint32_t KindsFromEnvironment()
{
    try {
        return ParseKinds(boost::to_lower_copy(Setting("CUBELAB_IGNORE")));
    } catch (const std::invalid_argument& error) {
        ExitForBadUsage(fmt::format("CUBELAB_IGNORE: {}", error.what()));
    }
}

// Read when the library loads, so that a misspelt kind is refused before the run.
std::atomic<uint32_t> ignored = KindsFromEnvironment();

}  // namespace

std::string Setting(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool IsOn(const char* name, bool byDefault)
{
    const std::string text = boost::to_lower_copy(Setting(name));
    return text.empty() ? byDefault : text != "0" && text != "off" && text != "false";
}

bool IsIgnored(FindingKind kind) { return ((ignored >> static_cast<int>(kind)) & 1) != 0; }
void IgnoreKinds(std::string_view names) { ignored = ParseKinds(names); }

}  // namespace cubelab
