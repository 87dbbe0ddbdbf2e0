#pragma once

#include "sdk/ascendc/operator_helpers.h"
