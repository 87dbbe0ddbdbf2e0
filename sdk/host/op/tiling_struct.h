// The macros with which an operator's host code defines its tiling data. The fields lie as in a plain struct, except
// that a nested struct starts at a multiple of 8 bytes, and every struct is padded to one. Each object knows its
// fields, from which the kernel's struct is written.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "sdk/host/op/registry.h"

namespace cubelab::op {

struct TilingField {
    const char* type;
    const char* name;
    size_t count;                             // 0 unless it is an array
    optiling::TilingDef (*describeNested)();  // null unless it is a struct
};

/// Where a nested struct lies.
struct Nested {
    optiling::TilingDef* outer;
    size_t offset;
};

}  // namespace cubelab::op

namespace optiling {

class TilingDef {
public:
    size_t GetDataSize() const { return size_; }
    const char* GetTilingClassName() const { return name_; }
    const std::vector<cubelab::op::TilingField>& Fields() const { return fields_; }
    /// True if kernel_tiling.h has the kernel's struct.
    bool IsBuiltIn() const { return isBuiltIn_; }

    /// From now on the fields lie there.
    void SetDataPtr(void* data) { elsewhere_ = static_cast<uint8_t*>(data); }

    void SaveToBuffer(void* buffer, size_t capacity) const
    {
        if (capacity < size_) {
            std::fprintf(stderr, "SaveToBuffer: %s has %zu bytes, and the buffer %zu\n", name_, size_, capacity);
            return;
        }
        std::memmove(buffer, Bytes(), size_);
    }

protected:
    static constexpr size_t ALIGNMENT = 8;

    TilingDef(const char* name, bool isBuiltIn, cubelab::op::Nested place = {})
        : name_(name), isBuiltIn_(isBuiltIn), place_(place)
    {
    }

    uint8_t* Bytes() const
    {
        return elsewhere_ != nullptr     ? elsewhere_
               : place_.outer != nullptr ? place_.outer->Bytes() + place_.offset
                                         : own_.get();
    }

    size_t PadTo(size_t alignment) { return size_ = (size_ + alignment - 1) / alignment * alignment; }

    /// Returns the field's offset.
    size_t AddField(const cubelab::op::TilingField& field, size_t alignment, size_t bytes)
    {
        const size_t offset = PadTo(alignment);
        size_ += bytes;
        fields_.push_back(field);
        return offset;
    }

    void FinishFields() { own_.reset(new uint8_t[PadTo(ALIGNMENT)]()); }

    /// As in CANN, a copy shares the bytes, so a function can fill a nested struct that it takes by value.
    void Share(const TilingDef& other)
    {
        const TilingDef* outermost = &other;
        while (outermost->place_.outer != nullptr) {
            outermost = outermost->place_.outer;
        }
        own_ = outermost->own_;
        elsewhere_ = other.Bytes();
    }

private:
    const char* name_;
    bool isBuiltIn_;
    cubelab::op::Nested place_;
    size_t size_ = 0;
    std::vector<cubelab::op::TilingField> fields_;
    std::shared_ptr<uint8_t[]> own_;
    uint8_t* elsewhere_ = nullptr;
};

}  // namespace optiling

namespace cubelab::op {

template <class Struct>
optiling::TilingDef DescribeTiling()
{
    return Struct();
}

}  // namespace cubelab::op

#define CUBELAB_BEGIN_TILING(Name, isBuiltIn)                                                               \
    class Name : public ::optiling::TilingDef {                                                             \
    public:                                                                                                 \
        explicit Name(::cubelab::op::Nested place) : TilingDef(#Name, isBuiltIn, place) { FinishFields(); } \
        Name() : Name(::cubelab::op::Nested()) {}                                                           \
        explicit Name(void* data) : Name() { SetDataPtr(data); }                                            \
        Name(const Name& other) : Name() { Share(other); }                                                  \
        Name& operator=(const Name& other)                                                                  \
        {                                                                                                   \
            other.SaveToBuffer(Bytes(), GetDataSize());                                                     \
            return *this;                                                                                   \
        }

#define BEGIN_TILING_DATA_DEF(Name) CUBELAB_BEGIN_TILING(Name, false)

#define TILING_DATA_FIELD_DEF(Type, name)                                                      \
    Type get_##name() const { return *reinterpret_cast<Type*>(Bytes() + name##Offset_); }      \
    void set_##name(Type value) { *reinterpret_cast<Type*>(Bytes() + name##Offset_) = value; } \
    size_t name##Offset_ = AddField({#Type, #name, 0, nullptr}, sizeof(Type), sizeof(Type));

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                                    \
    Type* get_##name() const { return reinterpret_cast<Type*>(Bytes() + name##Offset_); }               \
    void set_##name(const Type* values) { std::memmove(get_##name(), values, sizeof(Type) * (count)); } \
    size_t name##Offset_ =                                                                              \
        AddField({#Type, #name, static_cast<size_t>(count), nullptr}, sizeof(Type), sizeof(Type) * (count));

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name)              \
    Type name{::cubelab::op::Nested{this, PadTo(ALIGNMENT)}}; \
    size_t name##Offset_ =                                    \
        AddField({#Type, #name, 0, ::cubelab::op::DescribeTiling<Type>}, ALIGNMENT, name.GetDataSize());

#define END_TILING_DATA_DEF \
    }                       \
    ;

/// `name` is the operator's, or that with an underscore and a tiling key.
#define REGISTER_TILING_DATA_CLASS(name, Struct) \
    CUBELAB_AT_START(bool)::cubelab::op::Register({#name, nullptr, nullptr, ::cubelab::op::DescribeTiling<Struct>});
