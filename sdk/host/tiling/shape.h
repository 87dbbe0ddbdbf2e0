// What the host's functions for the high-level calls share.
#pragma once

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "securec.h"  // programs use memcpy_s after the vendor's tiling headers alone

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

#define CUBELAB_HOST_FIELD(Type, name) TILING_DATA_FIELD_DEF(Type, name);
#define CUBELAB_COPY_FIELD(Type, name) set_##name(plain.name);

/// The twin of a CUBELAB_TILING_STRUCT that an operator's host code holds. A tiling function assigns to either.
#define CUBELAB_HOST_TILING_STRUCT(Name, FIELDS)        \
    namespace optiling {                                \
    CUBELAB_BEGIN_TILING(Name, true)                    \
    FIELDS(CUBELAB_HOST_FIELD)                          \
    Name& operator=(const AscendC::tiling::Name& plain) \
    {                                                   \
        FIELDS(CUBELAB_COPY_FIELD)                      \
        return *this;                                   \
    }                                                   \
    END_TILING_DATA_DEF;                                \
    }
