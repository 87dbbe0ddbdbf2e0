#pragma once

#include "sdk/cce/print.h"

using __asc_aicore::PRINTF;
