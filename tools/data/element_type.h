// Element types as users name them. A name can say more than a DType does: hf32 is stored as fp32, and
// mxfp8 as fp8 with scales.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/numeric/dtype.h"

namespace cubelab::data {

struct ElementType {
    std::string_view name;
    DType stored;
    bool scaled = false;  // MX: each 32 elements along K share a power of two

    bool operator==(const ElementType&) const = default;
};

inline constexpr ElementType HF32 = {"hf32", DType::Fp32};

/// Takes cubelab's, NumPy's, PyTorch's and Ascend C's spellings, in any letter case. Refuses anything else.
ElementType FindElementType(std::string_view spelling);

/// The type that is `stored` and no more.
ElementType ElementTypeOf(DType stored);

inline std::string_view NameOf(DType stored) { return ElementTypeOf(stored).name; }

/// What files call a type. Empty in a format that has no code for it.
struct FileCodes {
    std::string_view npy;
    std::string_view safetensors;
};

FileCodes CodesOf(DType stored);
std::optional<DType> FindByCode(std::string_view FileCodes::* format, std::string_view code);

/// The largest error of rounding to nearest, relative to the value. 0 for integers.
double UnitRoundoff(DType type);

/// The gap between zero and the next value. 0 for integers.
double SmallestFloat(DType type);

/// True if every value of `narrow` is one of `wide`.
bool Holds(DType wide, DType narrow);

bool IsUnsigned(DType type);

std::string LowerCase(std::string_view text);

}  // namespace cubelab::data
