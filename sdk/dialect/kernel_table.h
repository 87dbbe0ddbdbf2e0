// What the driver records about each kernel, and the runtime reads at a launch.
//
// A kernel's type may depend on functions in other sources, so the driver does not decide it. It records what each
// function reaches within its own source, and the linker joins those records into a graph.
#pragma once

#include <cstdint>

namespace cubelab::dialect {

/// The bits of Reach::facts.
enum Fact : uint64_t {
    CUBE_WORK = 1U << 0,
    VECTOR_WORK = 1U << 1,
    CROSS_CORE_WORK = 1U << 2,
    COPY_WORK = 1U << 3,
    SCALAR_STORE = 1U << 4,
};
// A declared type sets the bit at one of these positions plus its KernelMetaType.
inline constexpr int TYPE_IN_BODY_SHIFT = 8;
inline constexpr int TYPE_BY_QUALIFIER_SHIFT = 16;

/// What a function can reach on one kind of core.
struct Reach {
    uint64_t facts;
    const Reach* const* callees;  // functions of other sources
    uint64_t calleeCount;
};

struct CoreFunction {
    void (*code)();  // null when the kernel was not compiled for this kind of core
    Reach reach;
};

/// One row of the section cubelab_kernels. Every field is a 64-bit word.
struct KernelRow {
    const void* key;  // a static variable of the kernel's stub in the host pass
    CoreFunction cube;
    CoreFunction vector;
};

}  // namespace cubelab::dialect
