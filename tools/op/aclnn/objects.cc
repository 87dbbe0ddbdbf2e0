#include "tools/op/aclnn/objects.h"

#include <mutex>
#include <unordered_map>

#include "aclnn/aclnn_base.h"
#include "graph/types.h"
#include "tools/op/aclnn/signature.h"
#include "tools/op/aclnn/view.h"

namespace cubelab::aclnn {
namespace {

using sdk::AclCall;
using sdk::Refuse;

// Never destroyed: programs destroy tensors from the destructors of their own statics.
std::mutex& mutex = *new std::mutex;
auto& liveObjects = *new std::unordered_map<const void*, std::pair<Kind, std::shared_ptr<void>>>;

/// Null if `make` throws.
template <class Make>
auto* Create(const char* function, Make make)
{
    using T = decltype(make());
    T* object = nullptr;
    AclCall(function, [&] {
        const auto made = std::make_shared<T>(make());
        Remember(made, T::KIND);
        object = made.get();
    });
    return object;
}

template <class T>
void Delete(const T* object)
{
    if (object == nullptr) {
        return;
    }
    const std::shared_ptr<T> owned = Shared<T>(object, "its argument");
    Forget(object);
    if constexpr (T::KIND == Kind::TensorList || T::KIND == Kind::ScalarList) {
        for (const auto* member : object->values) {
            Delete(member);
        }
    }
}

template <class T>
aclnnStatus Destroy(const char* function, const T* object)
{
    return AclCall(function, [&] { Delete(object); });
}

template <class T>
std::vector<T> Copied(const T* values, uint64_t count, const char* name)
{
    return count == 0 ? std::vector<T>() : std::vector<T>(&Pointee(values, name), values + count);
}

template <class T, class Element>
T* CreateList(const char* function, const Element* values, uint64_t count)
{
    return Create(function, [&] { return T{{Copied(values, count, "value")}}; });
}

template <class T>
aclnnStatus GetSize(const char* function, const T* list, uint64_t* size)
{
    return AclCall(function, [&] { Pointee(size, "size") = Live<T>(list, "the list").values.size(); });
}

template <class T>
aclnnStatus GetField(const char* function, const aclTensor* tensor, T aclTensor::* field, T* result)
{
    return AclCall(function,
                   [&] { Pointee(result, "the place for the result") = Live<aclTensor>(tensor, "tensor").*field; });
}

aclnnStatus GetArray(const char* function, const aclTensor* tensor, std::vector<int64_t> aclTensor::* field,
                     int64_t** values, uint64_t* count)
{
    return AclCall(function, [&] {
        const std::vector<int64_t>& array = Live<aclTensor>(tensor, "tensor").*field;
        int64_t*& result = Pointee(values, "the place for the array");
        Pointee(count, "the place for the count") = array.size();
        result = new int64_t[array.size()];
        std::ranges::copy(array, result);
    });
}

aclTensor MakeTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                     int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum, void* data)
{
    const std::vector<int64_t> shape = Copied(viewDims, viewDimsNum, "viewDims");
    return {.shape = shape,
            .strides = stride == nullptr ? ContiguousStrides(shape) : Copied(stride, viewDimsNum, "stride"),
            .storageShape = Copied(storageDims, storageDimsNum, "storageDims"),
            .offset = offset,
            .type = dataType,
            .format = format,
            .storage = data};
}

}  // namespace

void Remember(std::shared_ptr<void> object, Kind kind)
{
    const std::scoped_lock lock(mutex);
    const void* address = object.get();
    liveObjects[address] = {kind, std::move(object)};
}

void Forget(const void* object)
{
    const std::scoped_lock lock(mutex);
    liveObjects.erase(object);
}

std::shared_ptr<void> FindLive(const void* object, Kind kind, std::string_view name)
{
    if (object == nullptr) {
        Refuse(ACLNN_ERR_PARAM_NULLPTR, "{} is null", name);
    }
    const std::scoped_lock lock(mutex);
    const auto found = liveObjects.find(object);
    if (found == liveObjects.end()) {
        Refuse(
            ACLNN_ERR_PARAM_INVALID, "{} is no live {}: it was never made, or {}", name, TypeName(kind),
            kind == Kind::Executor ? "has run, and was not made repeatable" : "was destroyed, perhaps with its list");
    }
    if (found->second.first != kind) {
        Refuse(ACLNN_ERR_PARAM_INVALID, "{} is an {}, and must be an {}", name, TypeName(found->second.first),
               TypeName(kind));
    }
    return found->second.second;
}

}  // namespace cubelab::aclnn

using namespace cubelab::aclnn;

aclnnStatus aclnnInit(const char* /*configPath*/) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData)
{
    return Create(__func__, [&] {
        return MakeTensor(viewDims, viewDimsNum, dataType, stride, offset, format, storageDims, storageDimsNum,
                          tensorData);
    });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                          const int64_t* stride, int64_t offset, aclFormat format, const int64_t* storageDims,
                          uint64_t storageDimsNum, void* tensorDataAddr)
{
    return AclCall(__func__, [&] {
        Live<aclTensor>(tensor, "tensor") = MakeTensor(viewDims, viewDimsNum, dataType, stride, offset, format,
                                                       storageDims, storageDimsNum, tensorDataAddr);
    });
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum)
{
    return GetArray(__func__, tensor, &aclTensor::shape, viewDims, viewDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum)
{
    return GetArray(__func__, tensor, &aclTensor::strides, stridesValue, stridesNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum)
{
    return GetArray(__func__, tensor, &aclTensor::storageShape, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset)
{
    return GetField(__func__, tensor, &aclTensor::offset, offset);
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format)
{
    return GetField(__func__, tensor, &aclTensor::format, format);
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType)
{
    return GetField(__func__, tensor, &aclTensor::type, dataType);
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr)
{
    return GetField(__func__, tensor, &aclTensor::storage, addr);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr)
{
    return AclCall(__func__, [&] { Live<aclTensor>(tensor, "tensor").storage = addr; });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType)
{
    return Create(__func__, [&] {
        const int64_t bytes = ge::GetSizeInBytes(1, static_cast<ge::DataType>(dataType));
        if (bytes <= 0) {
            Refuse(ACLNN_ERR_PARAM_INVALID, "{} is not a type of number", static_cast<int>(dataType));
        }
        return aclScalar{dataType, Copied(static_cast<const std::byte*>(value), bytes, "value")};
    });
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size)
{
    return CreateList<aclBoolArray>(__func__, value, size);
}
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size)
{
    return CreateList<aclFloatArray>(__func__, value, size);
}
aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size)
{
    return CreateList<aclIntArray>(__func__, value, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size)
{
    return CreateList<aclTensorList>(__func__, value, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size)
{
    return CreateList<aclScalarList>(__func__, value, size);
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) { return GetSize(__func__, array, size); }
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) { return GetSize(__func__, array, size); }
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) { return GetSize(__func__, array, size); }
aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size)
{
    return GetSize(__func__, tensorList, size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size)
{
    return GetSize(__func__, scalarList, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(__func__, tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(__func__, scalar); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyScalarList(const aclScalarList* array) { return Destroy(__func__, array); }

aclnnStatus aclDumpOpTensors(const char* opType, const char* opName, aclTensor** /*tensors*/, size_t /*inputTensorNum*/,
                             size_t /*outputTensorNum*/, aclrtStream /*stream*/)
{
    return AclCall(__func__, [&] {
        Pointee(opType, "opType");
        Pointee(opName, "opName");
    });
}
