#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace cubelab::data {

/// Bad input is a std::invalid_argument, whose text is meant for the user.
template <class... Arguments>
[[noreturn]] void Refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments)
{
    throw std::invalid_argument(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Runs `work`, and adds the name of a file or a tensor to what it refuses.
template <class Work>
auto About(std::string_view name, const Work& work)
{
    try {
        return work();
    } catch (const std::invalid_argument& error) {
        Refuse("'{}': {}", name, error.what());
    }
}

}  // namespace cubelab::data
