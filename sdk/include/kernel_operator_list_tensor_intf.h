#pragma once

#include "kernel_operator.h"
#include "sdk/ascendc/list_tensor.h"
