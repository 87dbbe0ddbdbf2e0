#pragma once

#include "sdk/kernel/dump_pointer.h"
