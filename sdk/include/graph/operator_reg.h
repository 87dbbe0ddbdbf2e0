#pragma once

#include "sdk/host/op/graph_operator.h"
#include "sdk/host/op/prototype.h"
