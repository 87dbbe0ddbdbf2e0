#pragma once

#include "sdk/host/op/text.h"
#include "sdk/host/op/tiling_struct.h"
#include "securec.h"
