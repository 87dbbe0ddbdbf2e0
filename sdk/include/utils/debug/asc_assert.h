#pragma once

#include "sdk/kernel/print.h"
