// Three passes become one ordinary object file, which any linker can take.
//
// The passes define the same names with different meanings. A core pass therefore keeps its code and constants to
// itself and loses its initialisers. It shares the host's variables. Its kernels, and its functions for other sources,
// get the suffix .cube or .vector. A table ties each kernel's stub to its code (sdk/dialect/kernel_table.h).
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tools/driver/object/core_code.h"
#include "tools/driver/object/elf_object.h"
#include "tools/driver/pass.h"

namespace cubelab::driver {

struct PassObject {
    Pass pass = Pass::Host;
    std::string path;  // empty when the pass had nothing to compile
    ElfObject elf;
    CoreCode code;  // empty for the host
};

/// Indexed by Pass.
using PassObjects = std::array<PassObject, 3>;

/// The keys of the kernels that the host can launch but no core pass compiled.
std::vector<std::string> KernelsWithoutCode(const PassObjects& objects);

/// Changes the passes' files, and writes its own temporary ones beside them.
void Merge(const PassObjects& objects, const std::string& output);

}  // namespace cubelab::driver
