// A tiling key that is made of the kernel's template arguments. Each argument has some bits of the key, the first one
// the lowest. An ASCENDC_TPL_UINT goes there as its index among the declared values, and any other as its value.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace cubelab::op {

inline constexpr uint64_t NO_TILING_KEY = UINT64_MAX;

struct KeyField {
    const char* name;
    uint32_t bits;
    bool isIndexed;
    std::vector<uint64_t> values;
};

/// Takes the form of a list (ASCENDC_TPL_UI_RANGE, _LIST or _MIX) and then its numbers. Gives every value.
std::vector<uint64_t> ExpandKeyValues(const std::vector<uint64_t>& written);

/// NO_TILING_KEY, with an error in the log, for a value that is not declared.
uint64_t EncodeKey(const std::vector<KeyField>& fields, const std::vector<uint64_t>& arguments);

/// Tiling code passes integers of any type, and enumerators.
struct KeyValue {
    template <class Value>
    KeyValue(Value given) : value(static_cast<uint64_t>(given))
    {
    }
    operator uint64_t() const { return value; }

    uint64_t value;
};

inline std::vector<uint64_t> KeyValues(std::initializer_list<KeyValue> values)
{
    return {values.begin(), values.end()};
}

}  // namespace cubelab::op
