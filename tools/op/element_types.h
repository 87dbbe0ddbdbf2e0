// The operator framework's element types and formats, as users and kernels name them.
#pragma once

#include <string>
#include <string_view>

#include "graph/types.h"
#include "model/numeric/dtype.h"

namespace cubelab::op {

/// Takes what data::FindElementType does, and "bool".
ge::DataType FindType(std::string_view spelling);
ge::DataType TypeOf(DType stored);
/// A bool is stored as uint8. Refuses a type that cubelab cannot hold.
DType StoredAs(ge::DataType type);
/// Such as "fp16".
std::string Spell(ge::DataType type);
/// Such as "half". Empty for a type that kernels have no name for.
std::string SpellInKernel(ge::DataType type);

/// Takes "nz", and the framework's names in any letter case.
ge::Format FindFormat(std::string_view spelling);
std::string Spell(ge::Format format);

}  // namespace cubelab::op
