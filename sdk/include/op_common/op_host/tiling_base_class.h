#pragma once

#include "platform/soc_spec.h"
#include "sdk/host/op/tiling_steps.h"
