#include "tools/driver/device/device_code.h"

#include <algorithm>

namespace cubelab::driver {

DeviceCode::DeviceCode(const DeviceSource& source, IrModule& module) : source_(source), module_(module)
{
    for (const IrFunction& function : module.Functions()) {
        if (function.isDefined && SideOf(function) == Side::Cores) {
            functions_.push_back(&function);
        }
    }
    for (size_t next = 0; next < functions_.size(); ++next) {
        for (const IrInstruction& instruction : functions_[next]->body) {
            const IrFunction* callee = module.CalleeOf(instruction);
            if (callee != nullptr && callee->isDefined && SideOf(*callee) == Side::HostAndCores &&
                std::ranges::find(functions_, callee) == functions_.end()) {
                functions_.push_back(callee);
            }
        }
    }
}

Side DeviceCode::SideOf(const IrFunction& function) const
{
    const auto [known, isNew] = sides_.try_emplace(&function);
    return known->second = isNew ? source_.SideOf(function) : known->second;
}

}  // namespace cubelab::driver
