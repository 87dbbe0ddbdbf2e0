// The footprints of the vector unit. A masked lane touches nothing, so an irregular mask gives many regions.
#pragma once

#include "model/isa/footprint.h"

namespace cubelab::isa {

Footprint Describe(const VectorMap& map);
Footprint Describe(const VectorReduce& reduce);
Footprint Describe(const VectorTranspose& transpose);
/// Exact, except that it has all of the table between the lowest offset and the highest.
Footprint Describe(const VectorGather& gather);
Footprint Describe(const VectorCompress& compress);
Footprint Describe(const VectorSort& sort);
Footprint Describe(const VectorFunction& function);

}  // namespace cubelab::isa
