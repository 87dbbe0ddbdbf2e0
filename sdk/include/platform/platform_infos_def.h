#pragma once

#include "sdk/host/op/platform_info.h"
