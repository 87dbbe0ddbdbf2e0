#pragma once

#include "kernel_operator.h"
#include "sdk/kernel/c_api.h"
