#pragma once

#include "sdk/host/op/contexts.h"
#include "sdk/host/op/log.h"
