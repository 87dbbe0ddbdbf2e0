#pragma once

#include "kernel_operator.h"
#include "sdk/dialect/cpu_debug.h"
#include "securec.h"
