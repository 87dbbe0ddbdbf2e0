// All that the headers of exe_graph/runtime/ have.
#pragma once

#include "sdk/host/op/inference_contexts.h"
#include "sdk/host/op/standard_headers.h"
#include "sdk/host/op/tiling_context.h"
