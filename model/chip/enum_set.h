#pragma once

#include <cstdint>
#include <initializer_list>

namespace cubelab {

/// A set of enumerators, each below 64.
template <class Enum>
class EnumSet {
public:
    constexpr EnumSet(std::initializer_list<Enum> members = {})
    {
        for (Enum member : members) {
            bits_ |= uint64_t{1} << static_cast<int>(member);
        }
    }

    constexpr bool Has(Enum member) const { return ((bits_ >> static_cast<int>(member)) & 1) != 0; }

    constexpr EnumSet operator|(EnumSet other) const
    {
        other.bits_ |= bits_;
        return other;
    }

private:
    uint64_t bits_ = 0;
};

}  // namespace cubelab
