// Programs include this for the integer types alone. The tiling of the high-level Matmul is not here.
#pragma once

#include <cstdint>
