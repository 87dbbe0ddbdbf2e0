#pragma once

#include <nlohmann/json_fwd.hpp>

#include "model/timing/prediction.h"

namespace cubelab::timing {

nlohmann::ordered_json ToJson(const Prediction& prediction);

}  // namespace cubelab::timing
