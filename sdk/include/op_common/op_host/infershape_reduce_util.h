#pragma once

#include "sdk/host/op/contexts.h"
#include "sdk/host/op/shape_helpers.h"
