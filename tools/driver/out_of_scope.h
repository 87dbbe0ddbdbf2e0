// What cubelab leaves out on purpose is refused by name, in one error.
#pragma once

#include <optional>
#include <string>

namespace cubelab::driver {

struct UnsupportedUse {
    std::string place;  // FILE:LINE:COLUMN
    std::string part;   // of CANN
    std::string message;
    std::string missingHeader;  // empty if what is missing is a name
};

/// The first error of a failed compilation that comes from such a part.
std::optional<UnsupportedUse> FindUnsupportedUse(const std::string& diagnostics);

/// The error to give in place of a failed compilation's own, if those miss a header or a name of such a part of CANN.
/// Otherwise empty.
std::string RefusalByName(const std::string& diagnostics);

}  // namespace cubelab::driver
