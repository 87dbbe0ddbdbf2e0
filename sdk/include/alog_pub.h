#pragma once

#include "sdk/host/op/system_log.h"
