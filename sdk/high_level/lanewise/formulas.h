// What each call of call_table.h computes. Not for kernels to include.
#pragma once

#include "sdk/high_level/lanewise/call_name.h"
#include "sdk/high_level/lanewise/operations.h"

namespace cubelab::sdk::high_level::lanewise {

/// A call's options, and its sources in the order of its front.
struct Inputs : Options {
    Recipe& recipe;
    Value a;
    Value b;
    Value c;

    bool HasRegisters() const { return recipe.Call().HasRegisters(); }
};

// Each gives the call's last result.
#define CUBELAB_LANE_CALL(Name, ...) Value Name##Of(const Inputs& in);
#include "sdk/high_level/lanewise/call_table.h"

/// Of an angle within pi / 2 of 0.
Value SmallSine(const Value& angle);

}  // namespace cubelab::sdk::high_level::lanewise
