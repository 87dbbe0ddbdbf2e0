// One kernel of a user's source, built and loaded into this process, for a caller that learns its parameters at run
// time.
#pragma once

#include <span>
#include <stdexcept>

#include "sdk/dialect/parameter_type.h"
#include "tools/driver/cache/cached_build.h"

namespace cubelab::driver {

/// Its text is the compiler's.
struct CompileError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class LoadedKernel {
public:
    using Parameter = dialect::ParameterType;

    /// `name` may be qualified, and have template arguments. All paths must be absolute.
    LoadedKernel(const std::string& path, const std::string& name, const ProgramRequest& request);

    const std::vector<Parameter>& Parameters() const { return parameters_; }
    const std::string& Warnings() const { return warnings_; }

    /// Takes the bytes of each argument. False if it failed, which a finding then explains.
    bool Launch(int64_t blocks, std::span<const std::string_view> arguments) const;

private:
    using Entry = void(int64_t blocks, const char* const* arguments);

    std::vector<Parameter> parameters_;
    std::string warnings_;
    Entry* entry_;
};

}  // namespace cubelab::driver
