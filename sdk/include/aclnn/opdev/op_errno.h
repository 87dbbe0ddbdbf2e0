#pragma once

#include "opdev/op_errno.h"
