#include "tools/gemm/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/report/json_report.h"
#include "model/timing/prediction_json.h"

namespace cubelab::gemm {

Json ToJson(const GemmConfig& config)
{
    Json object;
    for (auto [name, value] : OptionsFor(config)) {
        std::ranges::replace(name, '-', '_');
        const std::vector<int64_t> number = data::ParseSizes(value, "");
        object[name] = number.empty() ? Json(value) : Json(number[0]);
    }
    return object;
}

Json ToJson(const Problem& problem)
{
    return {{"m", problem.m},
            {"n", problem.n},
            {"k", problem.k},
            {"batch", problem.batch},
            {"dtype", problem.typeA.name},
            {"dtype_b", problem.typeB.name},
            {"out_dtype", data::NameOf(problem.typeC)},
            {"layout_a", Name(problem.layoutA)},
            {"layout_b", Name(problem.layoutB)},
            {"layout_c", Name(problem.layoutC)},
            {"text", ToString(problem)}};
}

Json ToJson(const std::vector<Input>& inputs)
{
    Json names = Json::array();
    for (const Input input : inputs) {
        names.push_back(Name(input));
    }
    return names;
}

Json ToJson(const Account& account)
{
    Json object = {{"verified", account.Verified()},
                   {"checked", account.checked},
                   {"findings", Json::parse(JsonReport(account.outcome.findings))["findings"]},
                   {"host_seconds", account.outcome.hostSeconds},
                   {"build_seconds", account.buildSeconds},
                   {"verify_seconds", account.verifySeconds},
                   {"chip", account.plan.chip->name},
                   {"problem", ToJson(account.plan.problem)},
                   {"config", ToJson(account.plan.config)}};
    object["random_inputs"] = ToJson(account.randomInputs);
    object["predicted_us"] = account.prediction ? Json(account.prediction->microseconds) : Json();
    object["model_error"] = timing::ErrorAsJson();
    if (const std::optional<Verdict>& verdict = account.verdict) {
        object["tolerance_used"] = verdict->worstShare;
        object["not_finite"] = verdict->notFinite;
        if (verdict->differences) {
            object["differences"] = ToJson(*verdict->differences);
        }
    }
    return object;
}

}  // namespace cubelab::gemm
