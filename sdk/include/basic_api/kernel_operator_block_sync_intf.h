#pragma once

#include "sdk/kernel/sync.h"
