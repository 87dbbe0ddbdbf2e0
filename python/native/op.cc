// A registered operator.
#include <nanobind/stl/map.h>

#include <nlohmann/json.hpp>

#include "python/native/bindings.h"
#include "python/native/interrupt.h"
#include "tools/data/refuse.h"
#include "tools/op/description.h"
#include "tools/op/element_types.h"

namespace cubelab::python {
namespace {

using Names = std::vector<std::string>;
/// The elements, the type, the shape and the format. A bool array comes as uint8, with that type.
using Argument =
    std::tuple<std::optional<Array>, std::optional<std::string>, std::optional<Shape>, std::optional<std::string>>;
using Tensors = std::map<std::string, std::vector<Argument>>;
using Attributes = std::map<std::string, std::string>;
/// The name, the place in its list, the elements, the type and the shape.
using Result = std::tuple<std::string, size_t, NewBytes, std::string, Shape>;

op::Request MakeRequest(const Tensors& tensors, const Attributes& attributes, bool isDeterministic)
{
    op::Request request = {.attributes = attributes, .isDeterministic = isDeterministic};
    for (const auto& [name, given] : tensors) {
        std::vector<op::Argument>& arguments = request.tensors[name];
        for (const auto& [array, type, shape, format] : given) {
            op::Argument& argument = arguments.emplace_back();
            argument.shape = shape;
            data::About(name, [&] {
                argument.format = format ? std::optional(op::FindFormat(*format)) : std::nullopt;
                argument.type = type ? std::optional(op::FindType(*type)) : std::nullopt;
                if (array) {
                    const ge::DataType wanted = type ? *argument.type : op::TypeOf(TypeOf(*array));
                    argument.array = {wanted, std::get<Shape>(*array), Read(*array, op::StoredAs(wanted))};
                }
            });
        }
    }
    return request;
}

void AddResult(std::vector<Result>& results, const std::string& name, size_t member, op::Array& array)
{
    results.emplace_back(name, member, HandOver(std::move(array.elements)).first, op::Spell(array.type), array.shape);
}

std::string Tile(const op::Operator& loaded, const Tensors& tensors, const Attributes& attributes, bool isDeterministic)
{
    const op::Request request = MakeRequest(tensors, attributes, isDeterministic);
    return data::Dump(ToJson(loaded.GetDefinition(), MakePlan(loaded.GetDefinition(), request)));
}

/// The account as JSON, the outputs, and the inputs that the kernel changed.
auto Run(op::Operator& loaded, const Tensors& tensors, const Attributes& attributes, bool isDeterministic)
{
    const op::Definition& definition = loaded.GetDefinition();
    const op::Request request = MakeRequest(tensors, attributes, isDeterministic);
    const op::Plan plan = MakePlan(definition, request);
    const op::Kernel* kernel =
        plan.tiling ? Interruptibly([&] { return &loaded.KernelFor(plan.call.combination, plan.tiling->key); })
                    : nullptr;
    op::Outcome outcome = Interruptibly([&] { return op::Run(definition, request, plan, kernel); });

    data::Json account = ToJson(definition, plan);
    account["stopped"] = outcome.wasStopped;
    account["warnings"] = kernel != nullptr ? kernel->warnings : "";
    account["predicted_us"] = outcome.prediction ? data::Json(outcome.prediction->microseconds) : data::Json();
    std::vector<Result> outputs;
    for (auto& [name, arrays] : outcome.outputs) {
        for (size_t member = 0; member < arrays.size(); ++member) {
            AddResult(outputs, name, member, arrays[member]);
        }
    }
    std::vector<Result> changed;
    for (auto& [place, array] : outcome.changedInputs) {
        AddResult(changed, place.first, place.second, array);
    }
    return std::tuple(data::Dump(account), outputs, changed);
}

op::Operator* Load(const std::string& directory, const std::string& name, const std::string& chip,
                   const Names& includes, const Names& macros, const Names& sources)
{
    return Interruptibly([&] {
               return std::make_unique<op::Operator>(
                   op::Project{directory, name, &FindChip(chip), includes, macros, sources});
           })
        .release();
}

}  // namespace

void BindOperator(nb::module_& module)
{
    nb::class_<op::Operator>(module, "LoadedOperator")
        .def("definition", [](const op::Operator& loaded) { return data::Dump(ToJson(loaded.GetDefinition())); })
        .def("describe", [](const op::Operator& loaded) { return Describe(loaded.GetDefinition()); })
        .def("warnings", &op::Operator::Warnings)
        .def("tile", Tile)
        .def("run", Run);
    module.def("load_operator", Load, nb::rv_policy::take_ownership);
}

}  // namespace cubelab::python
