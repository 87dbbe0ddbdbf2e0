// Lists of dependencies in Make's syntax. Each pass may include other headers, so the driver joins clang's lists.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cubelab::driver {

std::string QuoteForMake(std::string_view path);

/// The prerequisites of a rule that clang wrote for a single target.
std::set<std::string> ParseDepfile(std::string_view text);

/// `targets` is already quoted.
std::string FormatDepfile(const std::string& targets, const std::string& source, const std::set<std::string>& inputs,
                          bool phonyTargets);

}  // namespace cubelab::driver
