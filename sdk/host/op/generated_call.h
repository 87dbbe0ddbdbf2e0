// What the generated aclnn calls of an operator project call, in libnnopbase. A project may build them as C++11.
#pragma once

#include <initializer_list>

#include "aclnn/acl_meta.h"

namespace cubelab {
namespace aclnn {

/// The kernels of one package, as `cubelab-opbuild pack` wrote them. It lies in the library that has their host code.
struct PackedKernels {
    const char* bytes;
    size_t size;
};

enum class Kind : uint8_t {
    Tensor,
    TensorList,
    Scalar,
    ScalarList,
    BoolArray,
    FloatArray,
    IntArray,
    Bool,
    Float,
    Int,
    String,
    Executor
};

// clang-format off
struct Argument {
    Argument(const aclTensor* value) : kind(Kind::Tensor), pointer(value) {}
    Argument(const aclTensorList* value) : kind(Kind::TensorList), pointer(value) {}
    Argument(const aclScalar* value) : kind(Kind::Scalar), pointer(value) {}
    Argument(const aclScalarList* value) : kind(Kind::ScalarList), pointer(value) {}
    Argument(const aclBoolArray* value) : kind(Kind::BoolArray), pointer(value) {}
    Argument(const aclFloatArray* value) : kind(Kind::FloatArray), pointer(value) {}
    Argument(const aclIntArray* value) : kind(Kind::IntArray), pointer(value) {}
    Argument(bool value) : kind(Kind::Bool), integer(value) {}
    Argument(double value) : kind(Kind::Float), real(value) {}
    Argument(int64_t value) : kind(Kind::Int), integer(value) {}
    Argument(const char* value) : kind(Kind::String), pointer(value) {}

    Kind kind;
    const void* pointer = nullptr;
    int64_t integer = 0;
    double real = 0;
};
// clang-format on

/// One of the functions of an operator.
struct Entry {
    const PackedKernels* kernels;
    const char* operatorName;
    const char* function;
    const void* site;  // the caller's return address
    uint32_t version;
    bool valuesAsTensors;
};

aclnnStatus Prepare(const Entry& entry, std::initializer_list<Argument> arguments, uint64_t* workspaceSize,
                    aclOpExecutor** executor);
aclnnStatus Execute(const Entry& entry, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                    aclrtStream stream);

/// Chooses a chip that the package was built for, if the default is none of them and CUBELAB_CHIP is not set.
void DeclareChipOf(const PackedKernels& kernels);

}  // namespace aclnn
}  // namespace cubelab
