/* The host's codes of element types and formats, for C. */
#pragma once

#include "sdk/host/op/codes.h"

#define CUBELAB_TYPE(name, code, bits) C_DT_##name = (code),
typedef enum { CUBELAB_HOST_TYPES(CUBELAB_TYPE) } C_DataType;
#undef CUBELAB_TYPE

#define CUBELAB_FORMAT(name) C_FORMAT_##name,
typedef enum { CUBELAB_HOST_FORMATS(CUBELAB_FORMAT) C_FORMAT_MAX = 0xff } C_Format;
#undef CUBELAB_FORMAT
