#pragma once

#include "sdk/host/op/status.h"
