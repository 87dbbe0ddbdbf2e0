// What cubelab leaves out on purpose is refused by name, in one error.
#pragma once

#include <string>

namespace cubelab::driver {

/// The error to give in place of a failed compilation's own, if those miss a header or a name of such a part of CANN.
/// Otherwise empty.
std::string RefusalByName(const std::string& diagnostics);

}  // namespace cubelab::driver
