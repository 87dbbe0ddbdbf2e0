#include "tools/driver/device/library_calls.h"

#include <fmt/format.h>

#include <algorithm>

namespace cubelab::driver {
namespace {

constexpr std::string_view HOOKS = R"(
declare i32 @cubelab_enter_library(i32) nomerge nounwind
declare void @cubelab_leave_library(i32) nounwind
)";

/// How a function of our headers reaches the model.
enum class Reach { Never, Inlined, ThroughCalls };

class Marker {
public:
    explicit Marker(const DeviceCode& code) : code_(code), module_(code.Module()) {}

    void Run()
    {
        for (const IrFunction& function : module_.Functions()) {
            if (!function.isDefined || code_.SideOf(function) == Side::OurHeaders ||
                code_.SideOf(function) == Side::Host) {
                continue;
            }
            for (const IrInstruction& call : function.body) {
                const IrFunction* callee = module_.CalleeOf(call);
                if (callee != nullptr && ReachOf(*callee) == Reach::ThroughCalls && !call.DebugLocation().empty()) {
                    Mark(function, call);
                }
            }
        }
        if (calls_ > 0) {
            module_.Append(HOOKS);
        }
    }

private:
    Reach ReachOf(const IrFunction& function)
    {
        const auto [known, isNew] = reaches_.try_emplace(&function, Reach::Never);
        Reach& reach = known->second;
        if (isNew && !function.isDefined) {
            reach = function.symbol.starts_with("@_Z") || function.symbol.starts_with("@asc") ? Reach::Inlined
                                                                                              : Reach::Never;
        } else if (isNew && code_.SideOf(function) == Side::OurHeaders) {
            for (const IrInstruction& call : function.body) {
                const IrFunction* callee = module_.CalleeOf(call);
                reach = std::max(reach, callee == nullptr ? Reach::Never : ReachOf(*callee));
            }
            reach = reach != Reach::Never && !function.isAlwaysInlined ? Reach::ThroughCalls : reach;
        }
        return reach;
    }

    /// The instruction after which the call has returned. Null if other paths lead there too.
    static const IrInstruction* ReturnOf(const IrFunction& function, const IrInstruction& call)
    {
        if (call.opcode == "call") {
            return &call;
        }
        const std::string_view target = call.text.substr(call.text.rfind("to label %") + 10);
        const auto label = std::ranges::find_if(function.body, [&](const IrInstruction& one) {
            return one.opcode == "label" && one.rest == target.substr(0, target.find(' '));
        });
        return label != function.body.end() && label->rest.starts_with("invoke.cont") && label[1].opcode != "phi"
                   ? &*label
                   : nullptr;
    }

    void Mark(const IrFunction& function, const IrInstruction& call)
    {
        const IrInstruction* end = ReturnOf(function, call);
        if (end == nullptr) {
            return;
        }
        // The optimiser may copy a call, but the copies have one line. Other objects mostly get other marks.
        const size_t mark =
            (std::hash<std::string_view>()(module_.Functions().front().symbol) + calls_++) % UINT16_MAX + 1;
        const std::string outer = module_.NewValue();
        module_.InsertBefore(call, fmt::format("  {} = call i32 @cubelab_enter_library(i32 {}) nomerge, !dbg {}\n",
                                               outer, mark, call.DebugLocation()));
        module_.InsertAfter(
            *end, fmt::format("  call void @cubelab_leave_library(i32 {}), !dbg {}\n", outer, call.DebugLocation()));
    }

    const DeviceCode& code_;
    IrModule& module_;
    std::unordered_map<const IrFunction*, Reach> reaches_;
    size_t calls_ = 0;
};

}  // namespace

void MarkLibraryCalls(const DeviceCode& code) { Marker(code).Run(); }

}  // namespace cubelab::driver
