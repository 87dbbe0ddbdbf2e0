#pragma once

#include "sdk/host/op/error_codes.h"
