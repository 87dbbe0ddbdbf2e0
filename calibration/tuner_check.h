#pragma once

#include <string>

namespace cubelab::calibration {

/// Prints, for each shape of the list, the tuner's time against the best of `samples` configurations drawn at random.
void CheckTuner(const std::string& path, int samples);

}  // namespace cubelab::calibration
