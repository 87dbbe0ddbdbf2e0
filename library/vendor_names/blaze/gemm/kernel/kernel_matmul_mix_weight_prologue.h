#pragma once

#include "blaze/ops_tensor/weight_quant_matmul.h"
