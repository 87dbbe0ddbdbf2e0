#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <set>

#include "tools/driver/device/refusals.h"

namespace cubelab::driver {
namespace {

constexpr std::string_view NO_HEAP = "the cores have no heap; use a local array, or a buffer in UB or GM";
constexpr std::string_view NO_EXCEPTIONS = "code for the cores cannot throw or catch an exception";
constexpr std::string_view NO_TYPES = "code for the cores cannot use typeid or dynamic_cast at run time";

/// What the compiler calls for a construct of the language, and the C library's heap.
constexpr std::pair<std::string_view, std::string_view> RUN_TIME_SUPPORT[] = {
    {"operator new", NO_HEAP},
    {"operator new[]", NO_HEAP},
    {"operator delete", NO_HEAP},
    {"operator delete[]", NO_HEAP},
    {"malloc", NO_HEAP},
    {"calloc", NO_HEAP},
    {"realloc", NO_HEAP},
    {"free", NO_HEAP},
    {"__cxa_allocate_exception", NO_EXCEPTIONS},
    {"__cxa_begin_catch", NO_EXCEPTIONS},
    {"__dynamic_cast", NO_TYPES},
};

/// The vendor's compiler has its own of these, which a program reaches by the same words.
constexpr std::string_view ALSO_ON_CORES[] = {"printf", "sqrt", "sqrtf", "abs", "labs", "llabs", "min", "max"};

/// Clang makes an operation of each of these, and no call.
constexpr std::string_view ROUNDING_FUNCTIONS[] = {"floor", "ceil", "round", "trunc", "rint"};

std::string LibraryFunction(std::string_view name)
{
    return fmt::format(
        "'{}' is a function of the host's library, which code for the cores cannot call; use the Ascend C API, or "
        "compute the value on the host",
        name);
}

class CallCheck {
public:
    CallCheck(const DeviceCode& code, Refusals& refusals) : code_(code), module_(code.Module()), refusals_(refusals)
    {
        for (const std::string_view global : module_.Globals()) {
            // Only a class with a virtual base has this table.
            if (global.starts_with("@_ZTT")) {
                const std::string name = boost::core::demangle(("_ZTT" + std::string(global.substr(5))).c_str());
                withVirtualBases_.insert(name.substr(0, name.find('<')).substr(std::string_view("VTT for ").size()));
            }
        }
    }

    void Check(const IrFunction& function)
    {
        const size_t before = refusals_.size();
        for (const IrInstruction& call : function.body) {
            const IrFunction* callee = module_.CalleeOf(call);
            // The end of an object is not news once its start has been refused.
            if (callee != nullptr && callee->name.starts_with('~') && refusals_.size() > before) {
                continue;
            }
            std::string message(callee != nullptr ? Objection(call, *callee) : UseOfVirtualTable(function, call));
            if (!message.empty()) {
                refusals_.push_back({module_.PlaceOf(call), std::move(message)});
            }
        }
        if (!visited_.contains(&function)) {
            FindRecursion(function);
        }
    }

private:
    static std::string UseOfVirtualTable(const IrFunction& function, const IrInstruction& instruction)
    {
        // The entry before the functions is the type.
        if (instruction.opcode == "getelementptr" && instruction.rest.find(" ptr %vtable") != std::string_view::npos &&
            instruction.Operands().back().Value() == "-1") {
            return std::string(NO_TYPES);
        }
        const IrInstruction* load = instruction.callee.empty() ? nullptr : function.DefinitionOf(instruction.callee);
        return load != nullptr && load->opcode == "load" && load->Operands().at(1).Value().starts_with("%vfn")
                   ? "code for the cores cannot call a virtual function; choose the class with a template argument"
                   : "";
    }

    /// Empty if the cores may make this call.
    std::string Objection(const IrInstruction& call, const IrFunction& callee)
    {
        if (callee.symbol.starts_with("@llvm.")) {
            return ObjectionToRounding(call, callee);
        }
        const auto [known, isNew] = objections_.try_emplace(&callee);
        if (isNew) {
            known->second = ObjectionTo(callee);
        }
        return known->second;
    }

    std::string ObjectionToRounding(const IrInstruction& call, const IrFunction& callee) const
    {
        const std::string_view name = callee.symbol.substr(6, callee.symbol.find('.', 6) - 6);
        if (std::ranges::count(ROUNDING_FUNCTIONS, name) == 0 || call.Operands().at(0).IsConstant()) {
            return "";
        }
        const Tokens& tokens = code_.Source().GetTokens();
        for (auto [at, end] = code_.Source().LineAt(module_.PlaceOf(call)); at < end; ++at) {
            if (tokens[at].starts_with(name) && tokens[at + 1] == "(") {
                return LibraryFunction(tokens[at]);
            }
        }
        return "";
    }

    std::string ObjectionTo(const IrFunction& callee) const
    {
        const Side side = code_.SideOf(callee);
        if (side == Side::OurHeaders) {
            return "";
        }
        const std::string name = callee.QualifiedName();
        const size_t colon = name.rfind(':');
        const std::string_view last = std::string_view(name).substr(colon + 1);
        for (const auto& [support, message] : RUN_TIME_SUPPORT) {
            if (name == support && !callee.isDefined) {
                return std::string(message);
            }
        }
        if (colon != std::string::npos && withVirtualBases_.contains(name.substr(0, colon - 1))) {
            return "code for the cores cannot use a class with a virtual base";
        }
        // The functions of <cmath> are constexpr in name only.
        const bool isMath = callee.place.file.ends_with("/cmath");
        if (side != Side::Host && !isMath) {
            return "";
        }
        const bool isStandard = name.starts_with("std::") || name.starts_with("__gnu_cxx::");
        if (isStandard || (!callee.isDefined && !callee.symbol.starts_with("@_Z"))) {
            // An allocator is made just before its container, which is the better name to give.
            const bool passes =
                std::ranges::count(ALSO_ON_CORES, last) != 0 || last.starts_with("__") || last.ends_with("allocator");
            return passes ? "" : LibraryFunction(name);
        }
        return fmt::format(
            "'{}' is a host function, which code for the cores cannot call; declare it __aicore__, or __host_aicore__ "
            "if both sides need it",
            name);
    }

    /// The optimiser makes a loop of a call whose result is only returned.
    static bool IsTailCall(const IrFunction& function, const IrInstruction& call)
    {
        const IrInstruction* next = &call + 1;
        if (next->opcode == "store" && next->Operands().at(1).Value() == "%retval") {
            return true;
        }
        while (next->opcode == "br" && next->rest.starts_with("label %")) {
            const std::string_view label = next->Operands().at(0).Value().substr(1);
            const auto target = std::ranges::find_if(
                function.body, [&](const IrInstruction& one) { return one.opcode == "label" && one.rest == label; });
            if (target == function.body.end() || &*target < next) {
                return false;
            }
            for (next = &*target + 1; next->opcode == "phi" || next->callee.starts_with("@llvm.lifetime"); ++next) {
            }
        }
        while (next->callee.starts_with("@llvm.lifetime")) {
            ++next;
        }
        return next->opcode == "ret";
    }

    void FindRecursion(const IrFunction& function)
    {
        visited_.insert(&function);
        running_.insert(&function);
        for (const IrInstruction& call : function.body) {
            const IrFunction* callee = module_.CalleeOf(call);
            if (callee == nullptr || !callee->isDefined ||
                (code_.SideOf(*callee) != Side::Cores && code_.SideOf(*callee) != Side::HostAndCores)) {
                continue;
            }
            if (!visited_.contains(callee)) {
                FindRecursion(*callee);
            } else if (running_.contains(callee) && !(callee == &function && IsTailCall(function, call))) {
                refusals_.push_back(
                    {module_.PlaceOf(call),
                     fmt::format("this call of '{}' is recursive, which code for the cores cannot be at run time; "
                                 "use a loop, or make it constexpr",
                                 callee->name)});
            }
        }
        running_.erase(&function);
    }

    const DeviceCode& code_;
    const IrModule& module_;
    Refusals& refusals_;
    std::set<std::string> withVirtualBases_;
    std::unordered_map<const IrFunction*, std::string> objections_;
    std::set<const IrFunction*> visited_;
    std::set<const IrFunction*> running_;
};

}  // namespace

void RefuseCalls(const DeviceCode& code, Refusals& refusals)
{
    CallCheck check(code, refusals);
    for (const IrFunction* function : code.Functions()) {
        check.Check(*function);
    }
}

}  // namespace cubelab::driver
