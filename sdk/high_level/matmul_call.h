// What the checks of Matmul share. Not for kernels to include.
#pragma once

#include "sdk/high_level/matmul_facts.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk::matmul {

inline const char* NameOf(Member member)
{
    static constexpr std::array NAMES = {"Iterate",         "IterateAll",   "IterateBatch",      "IterateNBatch",
                                         "GetTensorC",      "SetOrgShape",  "SetTail",           "SetQuantScalar",
                                         "SetQuantVector",  "SetHF32",      "SetBatchNum",       "SetSelfDefineData",
                                         "SetUserDefInfo",  "SetWorkspace", "SetLocalWorkspace", "WaitIterateAll",
                                         "WaitIterateBatch"};
    static_assert(NAMES.size() == static_cast<size_t>(Member::WaitIterateBatch) + 1);
    return NAMES[static_cast<int>(member)];
}

}  // namespace cubelab::sdk::matmul
