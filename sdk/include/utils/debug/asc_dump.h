#pragma once

#include "sdk/kernel/dump.h"
