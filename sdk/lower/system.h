// Which core this is, and the modes that last until they are changed.
#pragma once

#include "sdk/types/front.h"

namespace cubelab::sdk {

class Call;

enum class AtomicOp : uint8_t { None, Add, Max, Min, Unchanged };

/// What InitSocState does, and so does each new TPipe.
void ResetModes(const Call& call);

CUBELAB_LOWERING void SetAtomic(const char* api, AtomicOp op, DType type);
CUBELAB_LOWERING void SetFloatSaturation(bool saturates);
CUBELAB_LOWERING bool GetFloatSaturation();
CUBELAB_LOWERING void SetGlobalSaturation(bool isGlobal);
CUBELAB_LOWERING bool GetGlobalSaturation();
CUBELAB_LOWERING void InitModes(const char* api);

/// In a mixed kernel, vector cores count on from block to block: 2 * block + sub-block.
CUBELAB_LOWERING int64_t CoreIndex(const char* api);
CUBELAB_LOWERING int64_t BlockCount(const char* api);
CUBELAB_LOWERING int64_t SubBlockIndex(const char* api);
CUBELAB_LOWERING int64_t SubBlockCount(const char* api);

}  // namespace cubelab::sdk
