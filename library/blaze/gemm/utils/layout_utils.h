#pragma once

#include "blaze/gemm/layout_traits.h"
