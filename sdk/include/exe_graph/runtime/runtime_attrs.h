#pragma once

#include "sdk/host/op/contexts.h"
