#pragma once

#include "blaze/ops_tensor/matmul.h"
