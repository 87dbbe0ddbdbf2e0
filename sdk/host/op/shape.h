// Shapes, as shape inference and tiling see them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace gert {

struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

    Shape() = default;
    Shape(const std::initializer_list<int64_t>& extents)
    {
        for (const int64_t extent : extents) {
            AppendDim(extent);
        }
    }

    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }

    /// An axis beyond the rank reads as what was last put there, which shipping code relies on to be 0.
    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? extents_[axis] : kInvalidDimValue; }
    const int64_t& operator[](size_t axis) const { return extents_[axis]; }
    int64_t& operator[](size_t axis) { return extents_[axis]; }

    /// Raises the rank, if need be.
    void SetDim(size_t axis, int64_t extent)
    {
        if (axis < kMaxDimNum) {
            extents_[axis] = extent;
            rank_ = std::max(rank_, axis + 1);
        }
    }

    Shape& AppendDim(int64_t extent)
    {
        SetDim(rank_, extent);
        return *this;
    }

    /// The number of elements, or kInvalidDimValue if that overflows.
    int64_t GetShapeSize() const
    {
        int64_t count = 1;
        for (size_t axis = 0; axis < rank_; ++axis) {
            if (__builtin_mul_overflow(count, extents_[axis], &count)) {
                return kInvalidDimValue;
            }
        }
        return count;
    }

    bool operator==(const Shape& other) const
    {
        return rank_ == other.rank_ && std::equal(extents_, extents_ + rank_, other.extents_);
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    size_t rank_ = 0;
    int64_t extents_[kMaxDimNum] = {};
};

/// The logical shape of a tensor, and that of its bytes, which differs in a format such as NZ.
struct StorageShape {
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin_(origin), storage_(storage)
    {
    }

    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }

    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_;
    Shape storage_;
};

/// In elements.
struct Stride {
    static constexpr size_t kMaxDimNum = Shape::kMaxDimNum;
    static constexpr int64_t kInvalidStrideValue = Shape::kInvalidDimValue;

    Stride() = default;
    Stride(const std::initializer_list<int64_t>& strides) : strides_(strides) {}

    size_t GetDimNum() const { return strides_.GetDimNum(); }
    void SetDimNum(size_t rank) { strides_.SetDimNum(rank); }
    int64_t GetStride(size_t axis) const { return strides_.GetDim(axis); }
    void SetStride(size_t axis, int64_t stride) { strides_.SetDim(axis, stride); }
    const int64_t& operator[](size_t axis) const { return strides_[axis]; }
    int64_t& operator[](size_t axis) { return strides_[axis]; }
    Stride& AppendStride(int64_t stride)
    {
        strides_.AppendDim(stride);
        return *this;
    }

    bool operator==(const Stride& other) const { return strides_ == other.strides_; }
    bool operator!=(const Stride& other) const { return strides_ != other.strides_; }

private:
    Shape strides_;
};

template <class T>
class Range {
public:
    Range() = default;
    Range(T* least, T* most) : least_(least), most_(most) {}
    explicit Range(T* only) : Range(only, only) {}

    const T* GetMin() const { return least_; }
    const T* GetMax() const { return most_; }
    T* GetMin() { return least_; }
    T* GetMax() { return most_; }
    void SetMin(T* least) { least_ = least; }
    void SetMax(T* most) { most_ = most; }

private:
    T* least_ = nullptr;
    T* most_ = nullptr;
};

}  // namespace gert
