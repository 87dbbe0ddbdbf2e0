#pragma once

#include "sdk/host/op/error_report.h"
