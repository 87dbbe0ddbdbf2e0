#pragma once

#include "sdk/kernel/print.h"

using __asc_aicore::PRINTF;
