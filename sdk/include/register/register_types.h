#pragma once

#include "sdk/host/op/contexts.h"
#include "sdk/host/op/implementation.h"

#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
