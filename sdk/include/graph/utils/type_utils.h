#pragma once

#include "sdk/host/op/type_names.h"
