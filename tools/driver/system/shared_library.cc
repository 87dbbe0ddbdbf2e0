#include "tools/driver/system/shared_library.h"

#include <dlfcn.h>

#include <stdexcept>

namespace cubelab::driver {

void* LoadSymbol(const std::string& path, const std::string& symbol)
{
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* address = library == nullptr ? nullptr : dlsym(library, symbol.c_str());
    if (address == nullptr) {
        throw std::runtime_error(std::string("cannot load the kernel: ") + dlerror());
    }
    return address;
}

}  // namespace cubelab::driver
