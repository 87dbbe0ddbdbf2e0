#include <nlohmann/json.hpp>

#include "model/timing/prediction_json.h"
#include "tiling/core_load.h"
#include "tools/gemm/json.h"
#include "tools/tune/search.h"

namespace cubelab::tune {

data::Json ToJson(const Forecast& forecast)
{
    const gemm::Plan& plan = forecast.plan;
    data::Json object = {{"predicted_us", forecast.prediction.microseconds},
                         {"config", gemm::ToJson(plan.config)},
                         {"problem", gemm::ToJson(plan.problem)}};
    for (const auto& [name, used, size] : Budget(plan.ForTiling(), plan.config, gemm::HardwareOf(*plan.chip))) {
        object["buffers"].push_back({{"name", name}, {"used", used}, {"size", size}});
    }
    for (const auto& load : CoreLoads(plan.ForTiling(), plan.config)) {
        object["tiles_per_core"].push_back(load.tiles);
    }
    object.update(timing::ToJson(forecast.prediction));
    return object;
}

data::Json ToJson(const Tuning& tuning)
{
    const auto brief = [](const Forecast& forecast) {
        return data::Json{{"predicted_us", forecast.prediction.microseconds},
                          {"config", gemm::ToJson(forecast.plan.config)},
                          {"bound", forecast.prediction.Loads()[0].what}};
    };
    data::Json object = ToJson(tuning.best[0]);
    object.erase("cores");
    for (const Forecast& forecast : tuning.best) {
        object["candidates"].push_back(brief(forecast));
    }
    object.update({{"default", brief(tuning.usual)},
                   {"reasons", Explain(tuning)},
                   {"estimated", tuning.estimated},
                   {"timed", tuning.timed}});
    return object;
}

}  // namespace cubelab::tune
