// What Matmul's tiling classes tell the runtime, which holds them to the vendor's rules.
#pragma once

#include <cstdint>

namespace cubelab::sdk::matmul {

void CheckResultIsReady(const char* api, bool hasTiling);
void CheckConfigType(int32_t type);
void CheckSplitK(bool isInGm, bool hasBias);

}  // namespace cubelab::sdk::matmul
