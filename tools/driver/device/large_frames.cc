#include <fmt/format.h>

#include <map>
#include <utility>

#include "tools/driver/device/refusals.h"

namespace cubelab::driver {
namespace {

/// No more than the type takes on the card: padding and our own classes count for nothing.
int64_t LeastBytes(const IrModule& module, std::string_view type)
{
    if (type.starts_with('[')) {
        const size_t element = type.find(" x ") + 3;
        return LeadingNumber(type.substr(1)) * LeastBytes(module, type.substr(element, type.size() - element - 1));
    }
    if (type.starts_with('%')) {
        const auto names = [&](std::string_view part) { return type.find(part) != std::string_view::npos; };
        const bool isOurs = (names(".cubelab::") && !names("::Float16")) || names(".AscendC::") || names(".matmul::");
        return isOurs ? 0 : LeastBytes(module, module.StructNamed(type));
    }
    if (type.starts_with('{') || type.starts_with("<{")) {
        int64_t bytes = 0;
        for (const IrOperand& field : SplitOperands(type.substr(type.find('{') + 1))) {
            bytes += LeastBytes(module, field.text);
        }
        return bytes;
    }
    return type.starts_with('i')              ? LeadingNumber(type.substr(1)) / 8
           : type == "double"                 ? 8
           : type == "float" || type == "ptr" ? 4
                                              : 0;
}

}  // namespace

void RefuseLargeFrames(const DeviceCode& code, int64_t limit, Refusals& refusals)
{
    for (const IrFunction* function : code.Functions()) {
        std::map<std::string_view, int64_t> alive;
        int64_t total = 0;
        for (const IrInstruction& instruction : function->body) {
            if (!instruction.callee.starts_with("@llvm.lifetime.")) {
                continue;
            }
            const std::string_view name = instruction.Operands().back().Value();
            const IrInstruction* variable = function->DefinitionOf(name);
            if (variable == nullptr || variable->opcode != "alloca") {
                continue;
            }
            const bool starts = instruction.callee.starts_with("@llvm.lifetime.start");
            const int64_t bytes = starts ? LeastBytes(code.Module(), variable->Operands().at(0).text) : 0;
            total += bytes - std::exchange(alive[name], bytes);
            if (total > limit) {
                refusals.push_back({code.Module().PlaceOf(instruction),
                                    fmt::format("the variables of '{}' take at least {} bytes here, and a core's stack "
                                                "has {}; keep large arrays in UB or GM",
                                                function->name, total, limit)});
                break;
            }
        }
    }
}

}  // namespace cubelab::driver
