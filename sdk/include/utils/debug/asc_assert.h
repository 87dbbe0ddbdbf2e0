#pragma once

#include "sdk/cce/print.h"
