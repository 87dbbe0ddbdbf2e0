// What the fronts of the calls along rows share.
#pragma once

#include "sdk/high_level/work_buffer.h"

/// Declares a call without a work buffer and with one. `FRONT(work, ...)` passes `work` on, and has `...` among its
/// parameters.
#define CUBELAB_ROW_FRONTS(FRONT) FRONT({}, ) FRONT(work, const LocalTensor<uint8_t>& work, )
