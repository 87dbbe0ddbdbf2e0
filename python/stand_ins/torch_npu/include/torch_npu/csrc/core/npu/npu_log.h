#pragma once

#include <cstdio>

// The card's log shows only errors unless it is told otherwise.
#define ASCEND_LOGE(format, ...) std::fprintf(stderr, "[ERROR] " format "\n", ##__VA_ARGS__)
#define ASCEND_LOGW(...) ((void)0)
#define ASCEND_LOGI(...) ((void)0)
#define ASCEND_LOGD(...) ((void)0)
