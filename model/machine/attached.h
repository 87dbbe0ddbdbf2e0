#pragma once

#include <utility>

#include "model/machine/device.h"

namespace cubelab {

/// A reader that sees the device for as long as it lives.
template <class Reader>
struct Attached : Reader {
    template <class... Arguments>
    explicit Attached(Arguments&&... arguments) : Reader(std::forward<Arguments>(arguments)...)
    {
        Device::Instance().AddReader(*this);
    }
    ~Attached() override { Device::Instance().RemoveReader(*this); }
};

}  // namespace cubelab
