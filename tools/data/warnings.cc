#include "tools/data/warnings.h"

#include <algorithm>
#include <utility>

namespace cubelab::data {
namespace {

thread_local std::vector<std::string> warnings;

}  // namespace

void Warn(std::string text)
{
    if (std::ranges::find(warnings, text) == warnings.end()) {
        warnings.push_back(std::move(text));
    }
}

std::vector<std::string> TakeWarnings() { return std::exchange(warnings, {}); }

}  // namespace cubelab::data
