// The values of an operator's attributes, as its host code reads them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace cubelab::op {

/// The deleter of a float attribute. A hand-written aclnn call can pass a double in its place; a generated one cannot.
struct FloatHolder {
    double asDouble = 0;
    bool mayBeDouble = false;

    void operator()(const float* value) const { delete value; }
};

}  // namespace cubelab::op

namespace gert {

/// A view of a list, whose reader knows the type of its elements.
class ContinuousVector {
public:
    ContinuousVector(const void* elements, size_t count) : elements_(elements), count_(count) {}

    size_t GetSize() const { return count_; }
    size_t GetCapacity() const { return count_; }
    const void* GetData() const { return elements_; }

private:
    const void* elements_;
    size_t count_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
public:
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector {
public:
    explicit ContinuousVectorVector(std::vector<ContinuousVector> lists) : lists_(std::move(lists)) {}

    size_t GetSize() const { return lists_.size(); }
    const ContinuousVector* Get(size_t index) const { return index < lists_.size() ? &lists_[index] : nullptr; }

private:
    std::vector<ContinuousVector> lists_;
};

/// Each getter gives null for an attribute that is not there. As on the card, none checks the attribute's type.
class RuntimeAttrs {
public:
    RuntimeAttrs() = default;
    explicit RuntimeAttrs(std::vector<std::shared_ptr<const void>> values) : values_(std::move(values)) {}

    size_t GetAttrNum() const { return values_.size(); }

    template <class T>
    const T* GetAttrPointer(size_t index) const
    {
        if (index >= values_.size()) {
            return nullptr;
        }
        if constexpr (std::is_same_v<std::remove_const_t<T>, double>) {
            if (const auto* holder = std::get_deleter<cubelab::op::FloatHolder>(values_[index])) {
                if (!holder->mayBeDouble) {
                    throw std::runtime_error("it reads a float attribute as a double; use GetAttrPointer<float>");
                }
                return &holder->asDouble;
            }
        }
        return static_cast<const T*>(values_[index].get());
    }

    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector* GetListListInt(size_t index) const
    {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }

private:
    std::vector<std::shared_ptr<const void>> values_;
};

}  // namespace gert
