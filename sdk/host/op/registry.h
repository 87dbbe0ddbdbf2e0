// What the static initialisers of an operator's host code have registered, for whoever loaded that code.
#pragma once

#include <vector>

namespace ops {
class OpDef;
class OpAICoreConfig;
}  // namespace ops

namespace optiling {
class TilingDef;
}

namespace cubelab::op {

struct Implementation;

/// One of these is set.
struct Registration {
    const char* name;  // of the operator, or for tiling data as REGISTER_TILING_DATA_CLASS has it
    ops::OpDef (*define)(const char* name) = nullptr;
    const Implementation* implementation = nullptr;
    optiling::TilingDef (*describeTiling)() = nullptr;
    ops::OpAICoreConfig (*configure)() = nullptr;
    const char* family = nullptr;  // of the chips that `configure` is for
};

/// The name must be a literal, since its address tells which library is registering. Returns true.
bool Register(const Registration& registration);

/// What the program or library that holds `address` has registered, in order.
std::vector<Registration> RegisteredBy(const void* address);

}  // namespace cubelab::op

#define CUBELAB_JOIN_NOW(a, b) a##b
#define CUBELAB_JOIN(a, b) CUBELAB_JOIN_NOW(a, b)
/// Starts the definition of a variable that exists for its initialiser.
#define CUBELAB_AT_START(Type) [[maybe_unused]] static const Type CUBELAB_JOIN(cubelabRegistered, __COUNTER__) =
