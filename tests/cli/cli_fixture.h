#pragma once

#include "tests/driver/workspace.h"

namespace cubelab::driver {

class CliFixture : public Workspace {
protected:
    static ProcessResult Cubelab(const Words& arguments)
    {
        return Execute(Command{{Installed("bin/cubelab")}}.Add(arguments).words);
    }
};

}  // namespace cubelab::driver
