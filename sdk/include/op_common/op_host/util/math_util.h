#pragma once

#include "sdk/host/op/arithmetic.h"
#include "sdk/host/op/standard_headers.h"
