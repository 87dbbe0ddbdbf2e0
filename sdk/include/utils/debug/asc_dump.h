#pragma once

#include "sdk/cce/dump_pointer.h"
