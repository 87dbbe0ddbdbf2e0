#include "tools/driver/device/wrapped_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sdk/dialect/wrapped_value.h"

namespace cubelab::driver {
namespace {

using dialect::WrappedUse;

constexpr std::string_view HELPER = R"(
declare void @cubelab_value_wraps(i64, i64, i32) cold nomerge nounwind
define internal void @cubelab.limit(i64 %value, i64 %most, i32 %use) alwaysinline nounwind {
  %wraps = icmp sgt i64 %value, %most
  br i1 %wraps, label %report, label %done
report:
  call void @cubelab_value_wraps(i64 %value, i64 %most, i32 %use) nomerge
  br label %done
done:
  ret void
}
)";

bool Contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool IsIntegerOperation(const IrInstruction* instruction, std::string_view type)
{
    return instruction != nullptr && instruction->IsAny({"add", "sub", "mul"}) &&
           Contains(instruction->rest, fmt::format("{} ", type));
}

/// A value that is followed back to where it is computed.
struct Lead {
    const IrFunction* function;
    std::string_view value;
    WrappedUse use;
    bool isSigned = false;  // as the conversion that widens it has it
};

class Watcher {
public:
    explicit Watcher(const DeviceCode& code) : code_(code), module_(code.Module()) {}

    void Run()
    {
        for (const IrFunction& function : module_.Functions()) {
            if (function.isDefined && code_.SideOf(function) != Side::OurHeaders &&
                code_.SideOf(function) != Side::Host) {
                for (const IrInstruction& instruction : function.body) {
                    Note(function, instruction);
                }
            }
        }
        std::set<std::tuple<const IrFunction*, std::string_view, bool>> followed;
        for (size_t next = 0; next < leads_.size(); ++next) {
            const Lead lead = leads_[next];
            if (lead.value.starts_with('%') &&
                followed.emplace(lead.function, lead.value, lead.use == WrappedUse::Offset).second) {
                Follow(lead);
            }
        }
        if (!watched_.empty()) {
            module_.Append(HELPER);
        }
    }

private:
    struct Site {
        const IrFunction* function;
        const IrInstruction* instruction;
    };

    /// Names a local variable, or a field in all objects of its class. Empty for any other memory.
    static std::string VariableAt(const IrFunction& function, std::string_view address)
    {
        const IrInstruction* definition = function.DefinitionOf(address);
        if (definition != nullptr && definition->opcode == "alloca") {
            return fmt::format("{} {}", static_cast<const void*>(&function), address);
        }
        if (definition == nullptr || definition->opcode != "getelementptr") {
            return "";
        }
        const std::vector<IrOperand> operands = definition->Operands();
        const bool isField = operands.size() == 4 && operands[3].Type() == "i32" && operands[3].IsConstant();
        return isField ? fmt::format("{} {}", operands[0].text, operands[3].Value()) : "";
    }

    /// `name` is that of a field or a parameter of the API.
    void NoteField(const IrFunction& function, std::string_view name, const IrOperand& value)
    {
        // The card ignores a stride where there is only one thing.
        const bool isStride = Contains(name, "tride") || Contains(name, "Gap");
        if (!Contains(name, "pad") && !Contains(name, "Pad") && value.Type().starts_with('i')) {
            leads_.push_back({&function, value.Value(), isStride ? WrappedUse::PossibleField : WrappedUse::Field});
        }
    }

    void NoteCallOfApi(const IrFunction& function, const IrInstruction& call, const IrFunction& callee)
    {
        const std::vector<IrOperand> arguments = call.Operands();
        const std::vector<IrOperand> parameters = callee.Parameters();
        const bool indexes = Contains(callee.symbol.substr(0, 28), "12GlobalTensorI") &&
                             !Contains(callee.symbol, "Buffer") && !Contains(callee.symbol, "Size");
        const bool takesParams = IsParams(callee.symbol.substr(0, callee.symbol.find('E')));
        for (size_t at = 0; at < std::min(arguments.size(), parameters.size()); ++at) {
            const std::string_view name = parameters[at].Value();
            if (indexes && arguments[at].Type() == "i64") {
                leads_.push_back({&function, arguments[at].Value(), WrappedUse::Offset});
                return;
            }
            if (takesParams || name.starts_with("%repeat")) {
                NoteField(function, Contains(callee.symbol, "CubelabPut_") ? callee.symbol : name, arguments[at]);
            }
        }
    }

    /// Those of padding hold data, which may be cut on purpose.
    static bool IsParams(std::string_view name)
    {
        return Contains(name, "AscendC") && Contains(name, "Params") && !Contains(name, "Pad") &&
               !Contains(name, "Init") && !Contains(name, "Fill");
    }

    void Note(const IrFunction& function, const IrInstruction& instruction)
    {
        if (const IrFunction* callee = module_.CalleeOf(instruction); callee != nullptr && callee->isDefined) {
            if (code_.SideOf(*callee) == Side::OurHeaders) {
                NoteCallOfApi(function, instruction, *callee);
            } else {
                calls_[callee].push_back({&function, &instruction});
            }
        } else if (instruction.opcode == "store" && instruction.rest.starts_with('i')) {
            const std::vector<IrOperand> operands = instruction.Operands();
            const std::string variable = VariableAt(function, operands.at(1).Value());
            if (IsParams(variable)) {
                NoteField(function, operands[1].Value(), operands[0]);
            } else if (!variable.empty()) {
                stores_[variable].push_back({&function, &instruction});
            }
        } else if (instruction.opcode == "getelementptr") {
            if (const std::vector<IrOperand> operands = instruction.Operands(); operands.size() == 3) {
                leads_.push_back({&function, operands[2].Value(), WrappedUse::Offset});
            }
        }
    }

    void Follow(const Lead& lead)
    {
        const IrFunction& function = *lead.function;
        const bool isOffset = lead.use == WrappedUse::Offset;
        // A value that waits in a variable may never be used.
        const WrappedUse later = isOffset ? lead.use : WrappedUse::PossibleField;
        const auto follow = [&](const Site& site, size_t operand) {
            if (const std::vector<IrOperand> operands = site.instruction->Operands(); operand < operands.size()) {
                leads_.push_back({site.function, operands[operand].Value(), later, lead.isSigned});
            }
        };
        const IrInstruction* definition = function.DefinitionOf(lead.value);
        if (definition == nullptr) {
            const std::vector<IrOperand> parameters = function.Parameters();
            for (const Site& call : calls_[&function]) {
                follow(call, std::ranges::find(parameters, lead.value, &IrOperand::Value) - parameters.begin());
            }
        } else if (definition->opcode == "load") {
            for (const Site& store : stores_[VariableAt(function, definition->Operands().at(1).Value())]) {
                follow(store, 0);
            }
        } else if (definition->IsAny({"sext", "zext"})) {
            leads_.push_back({&function, definition->Source().Value(), lead.use, definition->opcode == "sext"});
        } else if (definition->opcode == "trunc") {
            WatchNarrowing(lead, *definition);
        } else if (definition->opcode == "phi") {
            for (const IrOperand& edge : definition->Operands()) {
                const std::string_view value = SplitOperands(edge.text.substr(edge.text.find('[') + 1)).at(0).text;
                leads_.push_back({&function, value, lead.use, lead.isSigned});
            }
        } else if (isOffset && IsIntegerOperation(definition, "i32")) {
            WatchProduct(lead, *definition);
        } else if (isOffset && definition->IsAny({"add", "sub", "mul", "udiv", "sdiv"})) {
            follow({&function, definition}, 0);
            follow({&function, definition}, definition->IsAny({"udiv", "sdiv"}) ? 0 : 1);
        } else if (const IrFunction* callee = module_.CalleeOf(*definition);
                   callee != nullptr && calls_.contains(callee)) {
            for (const IrInstruction& instruction : callee->body) {
                if (instruction.opcode == "ret") {
                    follow({callee, &instruction}, 0);
                }
            }
        }
    }

    void WatchNarrowing(const Lead& lead, const IrInstruction& conversion)
    {
        const IrOperand source = conversion.Source();
        const int64_t bits = LeadingNumber(conversion.TargetType().substr(1));
        // The low half of a value that is not computed here may be taken on purpose.
        const bool matters = lead.use == WrappedUse::Offset
                                 ? bits == 32 && IsIntegerOperation(lead.function->DefinitionOf(source.Value()), "i64")
                                 : bits == 8 || bits == 16;
        if (matters && (source.Type() == "i32" || source.Type() == "i64")) {
            std::string lines;
            const std::string wide =
                source.Type() == "i64" ? std::string(source.Value()) : Widen(source.Value(), lines);
            const bool hasSign = lead.isSigned && bits == 32;
            Watch(conversion, lines, wide, (int64_t{1} << (bits - (hasSign ? 1 : 0))) - 1, lead.use);
        }
    }

    std::string Widen(std::string_view value, std::string& lines)
    {
        if (!value.starts_with('%')) {
            return std::string(value);
        }
        std::string wide = module_.NewValue();
        lines += fmt::format("  {} = sext i32 {} to i64\n", wide, value);
        return wide;
    }

    /// A 32-bit expression, computed again in 64 bits. Its terms are taken as signed, so that `x - 1` stays small.
    struct Recomputed {
        std::string lines;
        std::vector<std::string_view> terms;
        bool multiplies = false;
        bool hashes = false;
    };

    std::string Recompute(const IrFunction& function, std::string_view value, Recomputed& expression)
    {
        const IrInstruction* operation = function.DefinitionOf(value);
        if (!IsIntegerOperation(operation, "i32")) {
            expression.terms.push_back(value);
            return Widen(value, expression.lines);
        }
        const std::vector<IrOperand> operands = operation->Operands();
        for (const IrOperand& operand : operation->opcode == "mul" ? operands : std::vector<IrOperand>()) {
            const int64_t factor = LeadingNumber(operand.Value());
            expression.multiplies = true;
            expression.hashes |= factor % 2 != 0 && std::abs(factor) > UINT16_MAX;
        }
        const std::string left = Recompute(function, operands.at(0).Value(), expression);
        const std::string right = Recompute(function, operands.at(1).Value(), expression);
        std::string wide = module_.NewValue();
        expression.lines += fmt::format("  {} = {} i64 {}, {}\n", wide, operation->opcode, left, right);
        return wide;
    }

    void WatchProduct(const Lead& lead, const IrInstruction& root)
    {
        Recomputed expression;
        const std::string wide = Recompute(*lead.function, lead.value, expression);
        if (expression.hashes) {
            return;
        }
        if (expression.multiplies) {
            Watch(root, expression.lines, wide, lead.isSigned ? INT32_MAX : UINT32_MAX, lead.use);
        }
        for (const std::string_view term : expression.terms) {
            leads_.push_back({lead.function, term, lead.use, lead.isSigned});
        }
    }

    void Watch(const IrInstruction& at, const std::string& lines, const std::string& value, int64_t most,
               WrappedUse use)
    {
        if (!at.DebugLocation().empty() && watched_.insert(&at).second) {
            module_.InsertBefore(at, fmt::format("{}  call void @cubelab.limit(i64 {}, i64 {}, i32 {}), !dbg {}\n",
                                                 lines, value, most, static_cast<int>(use), at.DebugLocation()));
        }
    }

    const DeviceCode& code_;
    IrModule& module_;
    std::unordered_map<std::string, std::vector<Site>> stores_;
    std::unordered_map<const IrFunction*, std::vector<Site>> calls_;
    std::vector<Lead> leads_;
    std::set<const IrInstruction*> watched_;
};

}  // namespace

void WatchForWrappedValues(const DeviceCode& code) { Watcher(code).Run(); }

}  // namespace cubelab::driver
