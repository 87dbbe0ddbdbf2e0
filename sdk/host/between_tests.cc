// The sdk's part of the interface for test runners (model/runtime/test_runner.h).
#include "model/runtime/test_runner.h"
#include "sdk/host/session.h"

bool CubelabClearStreams()
{
    try {
        if (const auto session = cubelab::sdk::Session::Lock(); session->HasCurrentContext()) {
            session->SynchronizeDevice();
        }
        return false;
    } catch (const cubelab::sdk::AclFailure&) {
        return true;
    }
}
