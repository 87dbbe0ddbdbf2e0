#pragma once

#include "blaze/ops_tensor/batch_matmul.h"
