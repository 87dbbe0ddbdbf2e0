#pragma once

#include "sdk/host/op/graph_operator.h"
