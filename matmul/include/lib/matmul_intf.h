#pragma once

#include "matmul/object.h"
#include "matmul/public_helpers.h"
#include "matmul/queries.h"
