#pragma once

#include "sdk/ascendc/sync.h"
#include "sdk/cce/sync.h"
