// An operator's input or output, as its host code sees it.
#pragma once

#include "graph/types.h"
#include "sdk/host/op/shape.h"

namespace gert {

using TensorAddress = void*;

enum TensorPlacement : int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
    static bool IsOnHost(TensorPlacement placement) { return placement == kOnHost || placement == kFollowing; }
    static bool IsOnDevice(TensorPlacement placement) { return placement == kOnDeviceHbm || placement == kOnDeviceP2p; }
};

/// Which axes a format adds to a shape. No format that cubelab lays out adds any.
struct ExpandDimsType {
    uint64_t GetFullSize() const { return 0; }
};

struct StorageFormat {
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& /*added*/)
        : origin_(origin), storage_(storage)
    {
    }

    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }
    void SetOriginFormat(ge::Format format) { origin_ = format; }
    void SetStorageFormat(ge::Format format) { storage_ = format; }
    ExpandDimsType GetExpandDimsType() const { return {}; }

    bool operator==(const StorageFormat& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageFormat& other) const { return !(*this == other); }

private:
    ge::Format origin_ = ge::FORMAT_ND;
    ge::Format storage_ = ge::FORMAT_ND;
};

/// All that is known of a tensor before its shape is.
class CompileTimeTensorDesc {
public:
    ge::DataType GetDataType() const { return type_; }
    const StorageFormat& GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
    ExpandDimsType GetExpandDimsType() const { return {}; }
    bool IsExist() const { return exists_; }

    void SetDataType(ge::DataType type) { type_ = type; }
    StorageFormat& MutableFormat() { return format_; }
    void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
    void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
    void SetExist(bool exists) { exists_ = exists; }

private:
    ge::DataType type_ = ge::DT_UNDEFINED;
    StorageFormat format_;
    bool exists_ = true;
};

class Tensor : public CompileTimeTensorDesc {
public:
    Tensor() = default;
    Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
        : Tensor(shape, format, kTensorPlacementEnd, type, nullptr)
    {
    }
    Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType type,
           TensorAddress address)
        : shape_(shape), placement_(placement), address_(address)
    {
        MutableFormat() = format;
        SetDataType(type);
    }

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    /// In bytes.
    size_t GetSize() const { return static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), GetDataType())); }

    /// Null unless the operator declares that it depends on this input's values.
    const void* GetAddr() const { return address_; }
    void* GetAddr() { return address_; }
    template <class T>
    const T* GetData() const
    {
        return static_cast<const T*>(address_);
    }
    template <class T>
    T* GetData()
    {
        return static_cast<T*>(address_);
    }

    TensorPlacement GetPlacement() const { return placement_; }
    void SetPlacement(TensorPlacement placement) { placement_ = placement; }

private:
    StorageShape shape_;
    TensorPlacement placement_ = kOnDeviceHbm;
    void* address_ = nullptr;
};

}  // namespace gert
