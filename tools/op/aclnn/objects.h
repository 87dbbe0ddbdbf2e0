// What aclCreateTensor and its kin make. The live ones are known, so a stale pointer gets an error and not a crash.
#pragma once

#include <memory>
#include <vector>

#include "aclnn/acl_meta.h"
#include "opdev/op_errno.h"
#include "sdk/host/acl_call.h"
#include "sdk/host/op/generated_call.h"

struct aclTensor {
    static constexpr auto KIND = cubelab::aclnn::Kind::Tensor;

    std::vector<int64_t> shape;
    std::vector<int64_t> strides;
    std::vector<int64_t> storageShape;
    int64_t offset = 0;
    aclDataType type = ACL_DT_UNDEFINED;
    aclFormat format = ACL_FORMAT_ND;
    void* storage = nullptr;
};

struct aclScalar {
    static constexpr auto KIND = cubelab::aclnn::Kind::Scalar;

    aclDataType type;
    std::vector<std::byte> bytes;
};

namespace cubelab::aclnn {

template <class T, Kind Which>
struct List {
    static constexpr Kind KIND = Which;

    std::vector<T> values;
};

/// Makes the object live until Forget. Whoever shares it then keeps it, but it is no longer valid as an argument.
void Remember(std::shared_ptr<void> object, Kind kind);
void Forget(const void* object);
/// Throws sdk::AclFailure if it is null, or is no live object of that kind.
std::shared_ptr<void> FindLive(const void* object, Kind kind, std::string_view name);

template <class T>
std::shared_ptr<T> Shared(const void* object, std::string_view name)
{
    return std::static_pointer_cast<T>(FindLive(object, T::KIND, name));
}

template <class T>
T& Live(const void* object, std::string_view name)
{
    return *Shared<T>(object, name);
}

template <class T>
T& Pointee(T* pointer, std::string_view name)
{
    if (pointer == nullptr) {
        sdk::Refuse(ACLNN_ERR_PARAM_NULLPTR, "{} is null", name);
    }
    return *pointer;
}

}  // namespace cubelab::aclnn

struct aclBoolArray : cubelab::aclnn::List<bool, cubelab::aclnn::Kind::BoolArray> {};
struct aclFloatArray : cubelab::aclnn::List<float, cubelab::aclnn::Kind::FloatArray> {};
struct aclIntArray : cubelab::aclnn::List<int64_t, cubelab::aclnn::Kind::IntArray> {};
struct aclTensorList : cubelab::aclnn::List<const aclTensor*, cubelab::aclnn::Kind::TensorList> {};
struct aclScalarList : cubelab::aclnn::List<const aclScalar*, cubelab::aclnn::Kind::ScalarList> {};
