#pragma once

#include <cstdint>

struct BlendTiling {
    int64_t count;
    int64_t terms;
    float shift;
};
