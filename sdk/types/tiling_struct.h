// A struct that the host fills and a high-level call follows. Programs pass it as bytes, so its order is fixed.
#pragma once

#include <cstdint>

#define CUBELAB_PLAIN_FIELD(Type, name) Type name = 0;

/// `FIELDS(F)` is a list of `F(type, name)`.
#define CUBELAB_TILING_STRUCT(Name, FIELDS) \
    namespace AscendC::tiling {             \
    struct Name {                           \
        FIELDS(CUBELAB_PLAIN_FIELD)         \
    };                                      \
    }                                       \
    using AscendC::tiling::Name;
