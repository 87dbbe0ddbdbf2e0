// A list of tensors in GM, as a dynamic input of an operator arrives. It is made of 64-bit words: the offset in bytes
// of the pointers; for each tensor a header and its extents; the pointers. A header's low half is the rank.
#pragma once

#include "sdk/ascendc/tensor.h"

namespace cubelab::sdk {

/// Reports an index that the list lacks. The card reads whatever follows it.
CUBELAB_LOWERING void ReportListIndex(uint32_t index, uint32_t count);

}  // namespace cubelab::sdk

namespace AscendC {

template <class T>
class TensorDesc {
public:
    /// Where GetDesc is to put the extents.
    CUBELAB_API void SetShapeAddr(uint64_t* extents) { extents_ = extents; }
    CUBELAB_API uint64_t GetDim() const { return rank_; }
    CUBELAB_API uint64_t GetIndex() const { return index_; }
    CUBELAB_API uint64_t GetShape(uint32_t axis) const { return extents_[axis]; }
    CUBELAB_API T* GetDataPtr() const { return data_; }

    /// As on the card, its GetSize counts bytes.
    CUBELAB_API GlobalTensor<T> GetDataObj() const
    {
        uint32_t bytes = sizeof(T);
        for (uint32_t axis = 0; axis < rank_; ++axis) {
            bytes *= extents_[axis];
        }
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, bytes);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    uint32_t rank_ = 0;
    uint32_t index_ = 0;
    uint64_t* extents_ = nullptr;
    T* data_ = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    CUBELAB_API ListTensorDesc(const void* list, uint32_t bytes = UINT32_MAX, uint32_t count = UINT32_MAX)
    {
        Init(list, bytes, count);
    }

    /// The last two arguments serve only the vendor's debug build.
    CUBELAB_API void Init(const void* list, uint32_t /*bytes*/ = UINT32_MAX, uint32_t /*count*/ = UINT32_MAX)
    {
        const auto* words = static_cast<const uint64_t*>(list);
        shapes_ = words + 1;
        pointers_ = words + words[0] / sizeof(uint64_t);
        rank_ = static_cast<uint32_t>(shapes_[0]);
        // The high half of the first header is the count. If it is 0, each header has its own index there.
        count_ = shapes_[0] >> 32;
        count_ = count_ != 0 ? count_ : (*(pointers_ - WordsOfShape()) >> 32) + 1;
    }

    CUBELAB_API uint32_t GetSize() const { return count_; }

    template <class T>
    CUBELAB_API T* GetDataPtr(uint32_t index) const
    {
        if (index >= count_) {
            cubelab::sdk::ReportListIndex(index, count_);
        }
        return reinterpret_cast<T*>(pointers_[index]);
    }

    template <class T>
    CUBELAB_API void GetDesc(TensorDesc<T>& tensor, uint32_t index) const
    {
        tensor.rank_ = rank_;
        tensor.index_ = index;
        tensor.data_ = GetDataPtr<T>(index);
        for (uint32_t axis = 0; axis < rank_; ++axis) {
            tensor.extents_[axis] = shapes_[index * WordsOfShape() + 1 + axis];
        }
    }

private:
    CUBELAB_API uint64_t WordsOfShape() const { return rank_ == 0 ? 2 : uint64_t{rank_} + 1; }

    const uint64_t* shapes_ = nullptr;
    const uint64_t* pointers_ = nullptr;
    uint32_t rank_ = 0;
    uint32_t count_ = 0;
};

}  // namespace AscendC
