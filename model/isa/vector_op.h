// What the vector unit can do to a lane. Kernels include this header, so it stays C++17.
#pragma once

#include <cstdint>

namespace cubelab::isa {

enum class VectorOp : uint8_t {
#define CUBELAB_OPCODE(op, inputs) op,
#include "model/isa/vector_table.h"
};

/// A call, by its place in the table.
enum class VectorRow : uint8_t {
#define CUBELAB_ROW(name, ...) name,
#include "model/isa/vector_table.h"
};

enum class ReduceOp : uint8_t { Sum, Max, Min };

}  // namespace cubelab::isa

/// `yes`, unless the table's column of `types` says NO.
#define CUBELAB_IF_ANY(types, yes, no) CUBELAB_SECOND(CUBELAB_TYPES_ARE_##types(no), yes, )
#define CUBELAB_TYPES_ARE_NO(no) , no
#define CUBELAB_SECOND(...) CUBELAB_SECOND_OF(__VA_ARGS__)
#define CUBELAB_SECOND_OF(first, second, ...) second
#define CUBELAB_NOTHING(...)
