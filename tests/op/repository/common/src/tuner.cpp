#include <dlfcn.h>

#include "log/log.h"
#include "shared_tiling.h"

bool team::AskTuner()
{
    void* library = dlopen("libteam_tuner.so", RTLD_LAZY);
    if (library == nullptr || dlsym(library, "Tune") == nullptr) {
        OP_LOGW("tuner", "Tune is not there");
        return false;
    }
    return true;
}
