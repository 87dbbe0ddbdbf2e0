#include "model/timing/prediction_json.h"

#include <nlohmann/json.hpp>

namespace cubelab::timing {

nlohmann::ordered_json ErrorAsJson()
{
    return {
        {"median", TIMER_ERROR.ofMatmuls}, {"median_for_programs", TIMER_ERROR.ofPrograms}, {"text", DescribeError()}};
}

nlohmann::ordered_json ToJson(const Prediction& prediction)
{
    nlohmann::ordered_json object = {{"predicted_us", prediction.microseconds},
                                     {"chip", prediction.chip->name},
                                     {"l2", Name(prediction.l2)},
                                     {"model_error", ErrorAsJson()},
                                     {"bound", prediction.Loads()[0].what},
                                     {"launch_us", prediction.launchMicroseconds},
                                     {"roofline",
                                      {{"us", prediction.RooflineMicroseconds()},
                                       {"cube_us", prediction.cubeMicroseconds},
                                       {"memory_us", prediction.memoryMicroseconds}}},
                                     {"multiply_adds", prediction.multiplyAdds},
                                     {"necessary_bytes", prediction.traffic.necessaryBytes},
                                     {"hbm_bytes", prediction.traffic.hbmBytes},
                                     {"l2_hit_rate", prediction.L2HitRate()}};
    for (const auto& [what, share] : prediction.Loads()) {
        object["loads"].push_back({{"what", what}, {"share", share}});
    }
    for (const auto& [id, microseconds, busy] : prediction.cores) {
        nlohmann::ordered_json core = {{"kind", Name(id.kind)}, {"index", id.index}, {"us", microseconds}};
        for (int index = 0; index < PIPE_COUNT; ++index) {
            if (const auto pipe = static_cast<Pipe>(index); HasPipe(id.kind, pipe)) {
                core["busy_us"][Name(pipe)] = busy[index];
                object["busy"][Name(id.kind)][Name(pipe)] = prediction.BusyShare(id.kind, pipe);
            }
        }
        object["cores"].push_back(core);
    }
    return object;
}

}  // namespace cubelab::timing
