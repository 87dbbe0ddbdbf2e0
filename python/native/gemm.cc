#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>

#include <nlohmann/json.hpp>

#include "model/runtime/runtime.h"
#include "python/native/bindings.h"
#include "python/native/interrupt.h"
#include "tools/data/refuse.h"
#include "tools/gemm/device_data.h"
#include "tools/gemm/json.h"
#include "tools/tune/search.h"

namespace cubelab::python {
namespace {

/// The command line's options, as names and values.
using Settings = std::map<std::string, std::string>;

gemm::Request RequestOf(const Settings& settings)
{
    gemm::Request request;
    for (const auto& [name, text] : settings) {
        data::About(name, [&] { SetOption(request, name, text); });
    }
    return request;
}

gemm::Source SourceOf(const std::string& name, const Array& array)
{
    const auto read = [&](const data::Format& format, data::Reading reading) {
        if (ExtentOf(array) != format.extent) {
            data::Refuse("{} is {}, where {} is needed", name, ToString(ExtentOf(array)), ToString(format.extent));
        }
        return Read(array, format.type, reading, name);
    };
    return {name, ExtentOf(array), TypeOf(array), read};
}

std::pair<std::optional<NewArray>, std::string> Matmul(const std::map<std::string, Array>& arrays,
                                                       const Settings& settings, bool check, bool verify)
{
    gemm::Account account = Interruptibly([&] {
        gemm::Sources sources;
        for (const gemm::Input input : gemm::INPUTS) {
            if (const auto found = arrays.find(std::string(Name(input))); found != arrays.end()) {
                sources[input] = SourceOf(found->first, found->second);
            }
        }
        const gemm::Request request = RequestOf(settings);
        const gemm::Plan plan = gemm::Choose(ProblemOf(request, sources), *request.chip, request.fixed);
        RequireMemory(plan);
        const gemm::Inputs inputs = LoadInputs(plan.problem, sources, std::nullopt, request.reading);
        const gemm::Kernel kernel(plan);
        Runtime::Current().SetChecking(check);
        gemm::Account made = {plan, check, kernel.BuildSeconds(), Run(plan, kernel, inputs)};
        if (verify && made.outcome.result) {
            made.verdict = Verify(plan, inputs, *made.outcome.result);
        }
        return made;
    });
    gemm::Json object = ToJson(account);
    if (account.verdict && !account.Verified()) {
        object["text"] = DescribeFailure(*account.verdict);
    }
    std::optional<data::Matrix>& result = account.outcome.result;
    return {result ? std::optional(HandOver(std::move(*result))) : std::nullopt, data::Dump(object)};
}

gemm::Request RequestOf(const std::array<int64_t, 3>& sizes, const Settings& settings)
{
    gemm::Request request = RequestOf(settings);
    request.sizes = sizes;
    return request;
}

std::pair<std::string, std::string> Predict(const std::array<int64_t, 3>& sizes, const Settings& settings)
{
    return Interruptibly([&] {
        const gemm::Request request = RequestOf(sizes, settings);
        const gemm::Plan plan = gemm::Choose(ProblemOf(request), *request.chip, request.fixed);
        const tune::Forecast forecast = {plan, timing::Predict(tune::Rehearse(plan), request.l2)};
        return std::pair(data::Dump(ToJson(forecast)), Describe(forecast));
    });
}

std::pair<std::string, std::string> Tune(const std::array<int64_t, 3>& sizes, const Settings& settings)
{
    return Interruptibly([&] {
        const tune::Tuning tuning = tune::Tune(RequestOf(sizes, settings));
        return std::pair(data::Dump(ToJson(tuning)), Describe(tuning));
    });
}

}  // namespace

void BindGemm(nb::module_& module) { module.def("matmul", Matmul).def("predict", Predict).def("tune", Tune); }

}  // namespace cubelab::python
