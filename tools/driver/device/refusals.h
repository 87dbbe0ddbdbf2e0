// What the vendor's compiler refuses in code for the cores (model/rules/dialect.h). Each function here reports only
// what is certain, since a wrong error would keep a right program from running.
#pragma once

#include <string>
#include <vector>

#include "model/chip/chip.h"
#include "tools/driver/device/device_code.h"

namespace cubelab::driver {

struct Refusal {
    SourcePlace place;
    std::string message;
};

using Refusals = std::vector<Refusal>;

/// Address spaces, and the forms of kernels and vector functions.
void RefuseDeclarations(const DeviceSource& source, Refusals& refusals);

/// Host functions, the heap, exceptions, virtual functions and recursion.
void RefuseCalls(const DeviceCode& code, Refusals& refusals);

/// The operations and conversions that the scalar unit lacks.
void RefuseArithmetic(const DeviceCode& code, const Architecture& arch, Refusals& refusals);

/// Functions whose own variables take more than `limit` bytes. The optimiser may yet remove those.
void RefuseLargeFrames(const DeviceCode& code, int64_t limit, Refusals& refusals);

}  // namespace cubelab::driver
