#pragma once

#include <map>
#include <optional>
#include <string>

#include "tools/driver/pass.h"
#include "tools/driver/syntax/function.h"
#include "tools/driver/syntax/launch_function.h"
#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {

/// Rewrites the __global__ functions of one source for one pass. The host gets a stub in place of the body (see
/// sdk/dialect/launch.h). A core gets the body, led by marks that the driver finds again in the object code.
class KernelRewriter {
public:
    KernelRewriter(Tokens& tokens, Pass pass, int arch, bool withLaunchFunctions)
        : tokens_(tokens), pass_(pass), arch_(arch), withLaunchFunctions_(withLaunchFunctions)
    {
    }

    /// `keyword` is the position of __global__. Returns the position of the last token that is dealt with.
    Index Rewrite(Index keyword);

    /// Takes a KERNEL_TASK_TYPE_DEFAULT that stands outside any function, as the default of the kernels after it.
    /// `name` is the position of DeclareType. Returns as Rewrite does.
    Index TakeDefaultType(Index name);

    bool KeptBody() const { return keptBody_; }
    bool DroppedBody() const { return droppedBody_; }
    const std::vector<LaunchFunction>& LaunchFunctions() const { return launchFunctions_; }

private:
    struct DeclaredType {
        std::string expression;  // a KernelMetaType
        std::optional<Pass> only;
    };

    std::optional<DeclaredType> TakeType(const Function& kernel);
    bool DeclaresTypeInBody(const Function& kernel) const;
    void NoteScheduleMode(const Function& kernel);
    std::string Stub(const Function& kernel, const std::vector<Parameter>& parameters) const;
    void AddLaunchFunction(const Function& kernel, const std::vector<Parameter>& parameters);
    const Parameter* Workspace(const Function& kernel, const std::vector<Parameter>& parameters) const;

    Tokens& tokens_;
    Pass pass_;
    int arch_;
    bool withLaunchFunctions_;
    std::vector<LaunchFunction> launchFunctions_;
    std::map<std::string_view, DeclaredType> prototypes_;    // a definition need not repeat its type
    std::map<std::string_view, std::string> scheduleModes_;  // nor its mode
    std::string defaultType_;                                // a statement
    bool keptBody_ = false;
    bool droppedBody_ = false;
};

}  // namespace cubelab::driver
