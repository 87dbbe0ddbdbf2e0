#pragma once

#include <utility>

#include "model/runtime/runtime.h"

namespace cubelab {

/// A reader that sees the calling thread's device for as long as it lives.
template <class Reader>
class Attached : public Reader {
public:
    template <class... Arguments>
    explicit Attached(Arguments&&... arguments) : Reader(std::forward<Arguments>(arguments)...)
    {
        device_.AddReader(*this);
    }
    ~Attached() override { device_.RemoveReader(*this); }

private:
    Device& device_ = CurrentDevice();
};

}  // namespace cubelab
