#pragma once

#include "kernel_operator.h"
#include "sdk/cce/c_api.h"
