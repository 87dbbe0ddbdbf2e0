#pragma once

#include "blaze/ops_tensor/quant_matmul.h"
