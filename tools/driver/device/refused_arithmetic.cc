#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tools/driver/device/refusals.h"

namespace cubelab::driver {
namespace {

// The vendor's compiler for this architecture has no scalar half arithmetic, and no conversion of unsigned integers to
// or from floats (observed).
constexpr int PLAIN_SCALAR_UNIT = 2201;

// The starts of mangled names: see model/numeric/float16.h and sdk/dialect/half_operators.h.
constexpr std::string_view HALF_MEMBER = "@_ZN7cubelab7Float16ILi5EE";
constexpr std::string_view HALF_FROM_BF16 = "@_ZN7cubelab7Float16ILi5EEC2ILi8EE";
constexpr std::string_view TO_BF16 = "@_ZN7cubelab7Float16ILi8EEC";
constexpr std::string_view FROM_BF16 = "@_ZNK7cubelab7Float16ILi8EEcvfEv";

class ArithmeticCheck {
public:
    ArithmeticCheck(const DeviceCode& code, const IrFunction& function, const Architecture& arch)
        : code_(code), function_(function), arch_(arch)
    {
    }

    /// Empty if the scalar unit can do this.
    std::string Objection(const IrInstruction& instruction) const
    {
        if (UsesDeclaredDouble(instruction)) {
            return "code for the cores cannot compute with double, or convert to or from it; use float";
        }
        if (ConvertsBf16(instruction)) {
            return "the scalar unit cannot convert to or from bfloat16_t, or compute with it; use AscendC::ToFloat and "
                   "AscendC::ToBfloat16, or Cast a tensor";
        }
        if (arch_.number != PLAIN_SCALAR_UNIT) {
            return "";
        }
        if (ConvertsUnsigned(instruction)) {
            return fmt::format(
                "on {}, code for the cores cannot convert between an unsigned integer and a float; go by way of "
                "int32_t or int64_t",
                arch_.name);
        }
        if (IsOperatorOf(instruction, "ILi5E") || IsHalfAssignment(instruction)) {
            return fmt::format("on {}, scalar code cannot compute with half or compare it; cast each operand to float",
                               arch_.name);
        }
        return "";
    }

private:
    static bool IsOperatorOf(const IrInstruction& call, std::string_view exponent)
    {
        constexpr std::string_view OURS = "@_ZN7cubelab";
        // An operator's name is two letters, and any other starts with its length.
        return call.callee.starts_with(OURS) && std::islower(call.callee.at(OURS.size())) != 0 &&
               call.callee.substr(OURS.size() + 2).starts_with(exponent);
    }

    static bool IsHalfAssignment(const IrInstruction& call)
    {
        return call.callee.starts_with(HALF_MEMBER) && call.callee.size() == HALF_MEMBER.size() + 4 &&
               call.callee.ends_with("Ef");
    }

    bool Spells(Index begin, Index end, std::string_view word) const
    {
        for (; begin < end && code_.Source().GetTokens()[begin] != word; ++begin) {
        }
        return begin < end;
    }

    /// Shipping code has `x * 0.5` everywhere, so a double counts only where the program asks for that type.
    bool UsesDeclaredDouble(const IrInstruction& instruction) const
    {
        const bool converts = instruction.IsAny({"fpext", "fptrunc", "sitofp", "uitofp", "fptosi", "fptoui"});
        if ((!converts && !instruction.IsAny({"fadd", "fsub", "fmul", "fdiv", "fcmp"})) ||
            instruction.rest.find("double") == std::string_view::npos) {
            return false;
        }
        const auto [begin, end] = code_.Source().LineAt(code_.Module().PlaceOf(instruction));
        const Tokens& tokens = code_.Source().GetTokens();
        const std::optional<Function> around = code_.Source().CoreFunctionAround(begin);
        const auto isDeclared = [&](const IrOperand& operand) {
            const IrInstruction* load = function_.DefinitionOf(operand.Value());
            if (load == nullptr || load->opcode != "load" || !load->rest.starts_with("double")) {
                return false;
            }
            const IrInstruction* address = function_.DefinitionOf(load->Operands().at(1).Value());
            return (address != nullptr && address->opcode == "getelementptr") ||
                   (around && Spells(around->begin, tokens.Partner(around->end), "double"));
        };
        return Spells(begin, end, "double") ||
               std::ranges::any_of(converts ? std::vector{instruction.Source()} : instruction.Operands(), isDeclared);
    }

    bool IsResultOfConstexpr(std::string_view value) const
    {
        const IrInstruction* call = function_.DefinitionOf(value);
        const IrFunction* callee = call == nullptr ? nullptr : code_.Module().CalleeOf(*call);
        return callee != nullptr && callee->isDefined &&
               std::ranges::all_of(call->Operands(), &IrOperand::IsConstant) && code_.SideOf(*callee) != Side::Cores;
    }

    /// The vendor's own code for dav-2201 divides a float by an unsigned field, with no cast (observed).
    bool PromotesField(const IrInstruction& conversion) const
    {
        const IrInstruction* load = function_.DefinitionOf(conversion.Source().Value());
        if (conversion.opcode != "uitofp" || load == nullptr || load->opcode != "load") {
            return false;
        }
        const IrInstruction* address = function_.DefinitionOf(load->Operands().at(1).Value());
        const auto [begin, end] = code_.Source().LineAt(code_.Module().PlaceOf(conversion));
        return address != nullptr && address->opcode == "getelementptr" && !Spells(begin, end, "float");
    }

    bool ConvertsUnsigned(const IrInstruction& instruction) const
    {
        const auto isWide = [](std::string_view type) { return type == "i16" || type == "i32" || type == "i64"; };
        if (instruction.IsAny({"uitofp", "fptoui"})) {
            const IrOperand source = instruction.Source();
            return (isWide(source.Type()) || isWide(instruction.TargetType())) &&
                   !IsResultOfConstexpr(source.Value()) && !PromotesField(instruction);
        }
        // The constructor of half, whose template argument is the code of an unsigned type.
        const std::string_view member =
            instruction.callee.substr(std::min(HALF_MEMBER.size(), instruction.callee.size()));
        return instruction.callee.starts_with(HALF_MEMBER) && member.starts_with('C') &&
               std::string_view("tjmy").find(member.at(3)) != std::string_view::npos &&
               !instruction.Operands().at(1).IsConstant();
    }

    /// The vendor's compiler refuses these after it has optimised, so a constant may be converted.
    bool ConvertsBf16(const IrInstruction& call) const
    {
        std::set<std::string_view> seen;
        if (call.callee.starts_with(TO_BF16) || call.callee.starts_with(HALF_FROM_BF16)) {
            return IsData(call.Operands().at(1).Value(), seen);
        }
        return (call.callee == FROM_BF16 || IsOperatorOf(call, "ILi8E")) &&
               std::ranges::any_of(call.Operands(), [&](const IrOperand& one) { return IsData(one.Value(), seen); });
    }

    /// Whether the value, or what it points to, surely comes from a tensor or from a kernel's parameter.
    bool IsData(std::string_view value, std::set<std::string_view>& seen) const
    {
        if (!value.starts_with('%') || !seen.insert(value).second) {
            return false;
        }
        const IrInstruction* definition = function_.DefinitionOf(value);
        if (definition == nullptr) {
            return std::ranges::any_of(function_.body, [](const IrInstruction& one) {
                return one.text.find("cubelabKernelKey") != std::string_view::npos;
            });
        }
        const auto isData = [&](const IrOperand& operand) { return IsData(operand.Value(), seen); };
        if (definition->opcode == "alloca") {
            return std::ranges::any_of(function_.body, [&](const IrInstruction& one) {
                const bool copies = one.callee.starts_with("@llvm.memcpy");
                const std::vector<IrOperand> operands =
                    copies || one.opcode == "store" ? one.Operands() : std::vector<IrOperand>();
                return !operands.empty() && Whole(operands.at(copies ? 0 : 1).Value()) == value &&
                       isData(operands.at(copies ? 1 : 0));
            });
        }
        if (!definition->callee.empty()) {
            const std::string_view callee = definition->callee;
            const bool isOurs = callee.starts_with("@_ZNK7AscendC") || callee.starts_with("@_ZN7AscendC") ||
                                callee.starts_with("@_ZNK7cubelab");
            return isOurs && (callee.find("8GetValueE") != std::string_view::npos ||
                              std::ranges::any_of(definition->Operands(), isData));
        }
        return definition->TargetType().empty() ? std::ranges::any_of(definition->Operands(), isData)
                                                : isData(definition->Source());
    }

    /// A 16-bit float is a struct, which clang fills through its one field.
    std::string_view Whole(std::string_view address) const
    {
        return address.starts_with("%coerce.dive") ? function_.DefinitionOf(address)->Operands().at(1).Value()
                                                   : address;
    }

    const DeviceCode& code_;
    const IrFunction& function_;
    const Architecture& arch_;
};

}  // namespace

void RefuseArithmetic(const DeviceCode& code, const Architecture& arch, Refusals& refusals)
{
    for (const IrFunction* function : code.Functions()) {
        const ArithmeticCheck check(code, *function, arch);
        for (const IrInstruction& instruction : function->body) {
            if (std::string message = check.Objection(instruction); !message.empty()) {
                refusals.push_back({code.Module().PlaceOf(instruction), std::move(message)});
            }
        }
    }
}

}  // namespace cubelab::driver
