// REG_OP declares an operator to the compiler of graphs. Tiling often includes that declaration. An OpDef says all that
// cubelab needs, so here it is only parsed.
#pragma once

namespace cubelab::op {

struct Prototype {
    constexpr Prototype Next() const { return {}; }
    constexpr bool End() const { return true; }
};

}  // namespace cubelab::op

#define REG_OP(name) static_assert(::cubelab::op::Prototype()
#define INPUT(...) Next()
#define OPTIONAL_INPUT(...) Next()
#define DYNAMIC_INPUT(...) Next()
#define OUTPUT(...) Next()
#define DYNAMIC_OUTPUT(...) Next()
#define ATTR(...) Next()
#define REQUIRED_ATTR(...) Next()
#define DATATYPE(...) Next()
#define OP_END_FACTORY_REG(name) End());
