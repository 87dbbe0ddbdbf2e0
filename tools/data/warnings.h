// What the user has to be told about data that was taken all the same. The front end shows it when the call is over.
#pragma once

#include <string>
#include <vector>

namespace cubelab::data {

/// Each thread has its own list, in which a text is kept once.
void Warn(std::string text);

/// Empties the calling thread's list.
std::vector<std::string> TakeWarnings();

}  // namespace cubelab::data
