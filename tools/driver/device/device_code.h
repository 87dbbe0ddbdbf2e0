// The user's functions that the cores run, among those that a core pass has emitted.
#pragma once

#include <unordered_map>
#include <vector>

#include "tools/driver/device/device_source.h"
#include "tools/driver/device/ir_module.h"

namespace cubelab::driver {

class DeviceCode {
public:
    DeviceCode(const DeviceSource& source, IrModule& module);

    const DeviceSource& Source() const { return source_; }
    IrModule& Module() const { return module_; }
    /// Those for the cores alone, and those for both sides that they call.
    const std::vector<const IrFunction*>& Functions() const { return functions_; }
    Side SideOf(const IrFunction& function) const;

private:
    const DeviceSource& source_;
    IrModule& module_;
    std::vector<const IrFunction*> functions_;
    mutable std::unordered_map<const IrFunction*, Side> sides_;
};

}  // namespace cubelab::driver
