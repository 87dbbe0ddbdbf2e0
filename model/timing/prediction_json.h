#pragma once

#include <nlohmann/json_fwd.hpp>

#include "model/timing/prediction.h"

namespace cubelab::timing {

nlohmann::ordered_json ToJson(const Prediction& prediction);
/// The `model_error` that goes with every predicted time.
nlohmann::ordered_json ErrorAsJson();

}  // namespace cubelab::timing
