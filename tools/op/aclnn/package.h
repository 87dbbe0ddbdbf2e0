// The kernels of a package, as sources. The vendor's package has every kernel built; here a call builds the one it
// needs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/op/build/kernel.h"

namespace cubelab::aclnn {

struct Package {
    std::string name;
    std::vector<std::string> units;  // the compute units that it was built for, such as ascend910b
    /// By the operator's name and the chip's.
    std::map<std::string, std::map<std::string, op::KernelSource>> kernels;
    std::map<std::string, std::string> files;  // the text of each, by the path that it had

    bool IsFor(const Chip& chip) const;
    /// The chip that runs it unless the user chooses. Null if cubelab models none of its chips.
    const Chip* UsualChip() const;
    /// Refuses a chip that it was not built for, and an operator that it has no kernel of.
    const op::KernelSource& KernelOf(const op::Definition& definition) const;
};

std::string Serialize(const Package& package);
Package ParsePackage(std::string_view bytes);

/// The kernel in files that have the package's text. While the project's own files still do, it is those, so that
/// findings name them. Otherwise it is a copy in the compile cache.
op::KernelSource Unpack(const Package& package, op::KernelSource source);

}  // namespace cubelab::aclnn
