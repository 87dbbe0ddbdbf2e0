#pragma once

#include "torch_npu/csrc/aten/NPUNativeFunctions.h"
