#pragma once

#include "sdk/host/op/text.h"
