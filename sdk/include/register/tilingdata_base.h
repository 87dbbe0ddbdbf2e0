// The macros with which an operator's host code defines its tiling data. The fields lie as in a plain struct.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>

namespace cubelab::sdk {

template <class Data>
void SaveTilingData(const Data& data, void* buffer, size_t capacity)
{
    if (capacity < sizeof data) {
        std::fprintf(stderr, "SaveToBuffer: the tiling data has %zu bytes, and the buffer %zu\n", sizeof data,
                     capacity);
        return;
    }
    std::memcpy(buffer, &data, sizeof data);
}

}  // namespace cubelab::sdk

#define BEGIN_TILING_DATA_DEF(Name)                                  \
    struct alignas(8) Name {                                         \
        size_t GetDataSize() const { return sizeof(Name); }          \
        void SaveToBuffer(void* buffer, size_t capacity) const       \
        {                                                            \
            ::cubelab::sdk::SaveTilingData(*this, buffer, capacity); \
        }

#define TILING_DATA_FIELD_DEF(Type, name)            \
    Type get_##name() const { return name##_; }      \
    void set_##name(Type value) { name##_ = value; } \
    Type name##_ = 0

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                             \
    Type* get_##name() { return name##_; }                                       \
    void set_##name(const Type* values) { std::copy_n(values, count, name##_); } \
    Type name##_[count] = {}

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name

#define END_TILING_DATA_DEF }

// There is no operator framework to tell.
#define REGISTER_TILING_DATA_CLASS(op, Name) static_assert(sizeof(Name) > 0);
