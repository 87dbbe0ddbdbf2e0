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
/// The register CTRL. Setting replaces the bits of `mask`.
CUBELAB_LOWERING uint64_t ControlBits(const char* api);
CUBELAB_LOWERING void SetControlBits(const char* api, uint64_t mask, uint64_t bits);
CUBELAB_LOWERING void SetStoreAtomic(int type, int op);
CUBELAB_LOWERING void GetStoreAtomic(uint16_t& type, uint16_t& op);

/// Grows with the core's work and with each reading, alike in every run. It is not the predicted time.
CUBELAB_LOWERING int64_t SystemCycle(const char* api);
CUBELAB_LOWERING int64_t ProgramCounter();
CUBELAB_LOWERING void PrintTimeStamp(const char* api, uint32_t label);

/// In a mixed kernel, vector cores count on from block to block: 2 * block + sub-block.
CUBELAB_LOWERING int64_t CoreIndex(const char* api);
CUBELAB_LOWERING int64_t BlockCount(const char* api);
CUBELAB_LOWERING int64_t SubBlockIndex(const char* api);
CUBELAB_LOWERING int64_t SubBlockCount(const char* api);

}  // namespace cubelab::sdk
