#include "tools/driver/syntax/rewrite.h"

#include <algorithm>
#include <set>

#include "tools/driver/syntax/address_spaces.h"
#include "tools/driver/syntax/enclosing.h"
#include "tools/driver/syntax/fixed_keys.h"
#include "tools/driver/syntax/function.h"
#include "tools/driver/syntax/kernels.h"
#include "tools/driver/syntax/launches.h"
#include "tools/driver/syntax/qualifiers.h"
#include "tools/driver/syntax/simt.h"
#include "tools/driver/syntax/tokens.h"

namespace cubelab::driver {
namespace {

/// The vendor's compiler has these keywords for bfloat16_t and half. Clang's own headers need them as they are.
void RespellFloatTypes(Tokens& tokens)
{
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (tokens.IsAny(at, {"__bf16", "__fp16"}) && tokens.FileOf(at).find("/lib/clang/") == std::string_view::npos) {
            tokens.Replace(at, tokens[at] == "__bf16" ? "bfloat16_t" : "half");
        }
    }
}

class Rewriter {
public:
    Rewriter(std::string_view text, Pass pass, int arch, bool withLaunchFunctions)
        : tokens_(text), pass_(pass), kernels_(tokens_, pass, arch, withLaunchFunctions)
    {
        const std::string_view path = text.substr(text.find('"') + 1);  // of the first line marker
        mainFile_ = path.substr(0, path.find('"'));
    }

    RewrittenSource Run()
    {
        EraseQualifiers(tokens_);
        RespellFloatTypes(tokens_);
        RewriteAddressSpaces(tokens_);
        DiscardOtherKeys(tokens_);
        const bool launches = RewriteLaunches(tokens_);
        for (Index at = 0; at < tokens_.Size(); ++at) {
            at = Visit(at);
        }
        PreferEachSidesOverloads();
        // Last, since it overrules the other edits within those bodies.
        DropSimtBodies(tokens_);
        const bool needed = pass_ == Pass::Host || kernels_.KeptBody() || exports_ || (templates_ && instantiates_);
        const bool worthChecking = !needed && !kernels_.DroppedBody() && EmitOwnFunctions();
        return {tokens_.EditedText(),       needed,  worthChecking, droppedBody_ || kernels_.DroppedBody(),
                kernels_.LaunchFunctions(), launches};
    }

private:
    /// Returns whether the source's own file has any function for the cores.
    bool EmitOwnFunctions()
    {
        bool hasAny = false;
        for (const auto& [keyword, mayEmit] : inlineFunctions_) {
            if (tokens_.FileOf(keyword) == mainFile_) {
                hasAny = true;
                tokens_.Replace(keyword, mayEmit && !IsInTemplate(tokens_, keyword) ? "__attribute__((used))" : "");
            }
        }
        return hasAny;
    }

    /// Returns the position of the last token that is dealt with.
    Index Visit(Index at)
    {
        const std::string_view token = tokens_[at];
        const bool atNamespaceScope = at > scopeEnd_;
        if (token == "{" && atNamespaceScope) {
            Index& end = OpensNamespace(tokens_, at) ? namespaceEnd_ : scopeEnd_;
            end = std::max(end, tokens_.Partner(at));
        } else if (token == "__global__") {
            // Back to the brace of a body that is kept, so that it counts as a scope.
            const Index last = kernels_.Rewrite(at);
            return tokens_[last] == "{" ? last - 1 : last;
        } else if (token == "DeclareType" && atNamespaceScope && tokens_[at - 2] == "dialect") {
            return kernels_.TakeDefaultType(at);
        } else if (token == "VectorScope" && tokens_[at - 1] == "class") {
            hasVectorScope_ = true;
        } else if (token == "__simd_vf__" && hasVectorScope_ && pass_ != Pass::Host) {
            MarkVectorFunction(ParseFunction(tokens_, at));
        } else if (token == "__aicore__" || IsExecutionSpaceList(tokens_, at)) {
            return RewriteCoreFunction(at, atNamespaceScope);
        } else if (token == "template" && atNamespaceScope && tokens_[at + 1] == "<") {
            NoteHostTemplate(at);
        } else if (token == "template" && atNamespaceScope) {
            instantiates_ |= tokens_.IsAny(at - 1, {";", "{", "}"});
        } else if (token == "main" && atNamespaceScope && at > namespaceEnd_ && tokens_.IsWord(at - 1) &&
                   tokens_[at + 1] == "(") {
            RewriteMain(at);
        }
        return at;
    }

    Index RewriteCoreFunction(Index keyword, bool atNamespaceScope)
    {
        const Function function = ParseFunction(tokens_, keyword);
        const auto runsOn = [&](std::string_view keywordForm, std::string_view listForm) {
            return function.Has(tokens_, {keywordForm}) ||
                   (tokens_[keyword] == "[" && (tokens_[keyword + 1] == listForm || tokens_[keyword + 3] == listForm));
        };
        if (function.parameters == NOWHERE || !runsOn("__aicore__", "aicore") ||
            function.Has(tokens_, {"__global__", "constexpr"})) {
            return keyword;
        }
        if (atNamespaceScope && keyword > namespaceEnd_ && tokens_[function.begin] != "template" &&
            tokens_[function.name - 1] != "::") {
            if (runsOn("__host__", "host")) {
                sharedNames_.insert(tokens_[function.name]);
            } else {
                coreOnlyNames_.push_back(function.name);
            }
        }
        const bool defined = tokens_[function.end] == "{";
        const bool external = !function.Has(tokens_, {"inline", "__inline__", "__inline"}) &&
                              (atNamespaceScope ? !function.Has(tokens_, {"static"}) : !defined);
        if (pass_ != Pass::Host) {
            if (external) {
                Export(function, keyword, defined);
            } else if (defined) {
                inlineFunctions_.emplace_back(keyword, tokens_[keyword] != "[" && !runsOn("__host__", "host") &&
                                                           !tokens_.IsAny(keyword - 1, {"*", "&", ")"}));
            }
            return keyword;
        }
        if (!defined || runsOn("__host__", "host")) {
            return keyword;
        }
        if (external && !tokens_.IsAny(keyword - 1, {"*", "&"})) {
            // The host then emits no code for it.
            tokens_.Replace(keyword, "inline ");
        }
        return function.Has(tokens_, {"auto", "decltype"}) ? keyword : DropBody(function, keyword);
    }

    /// One that is called directly has the same bounds as one that asc_vf_call starts.
    void MarkVectorFunction(const Function& function)
    {
        if (function.parameters != NOWHERE && tokens_[function.end] == "{" && !function.Has(tokens_, {"constexpr"})) {
            tokens_.InsertAfter(function.end, " const ::cubelab::sdk::VectorScope cubelabFunction;");
        }
    }

    void NoteHostTemplate(Index at)
    {
        if (pass_ != Pass::Host || at <= namespaceEnd_) {
            return;
        }
        const Function function = ParseFunction(tokens_, at);
        if (function.parameters != NOWHERE && tokens_[function.name - 1] != "::" &&
            tokens_[function.name] != "operator" && !function.Has(tokens_, {"__aicore__", "__global__"})) {
            hostTemplates_.insert(tokens_[function.name]);
        }
    }

    /// A global function for the cores loses to a host template on the host, and wins a tie with a shared function
    /// on the cores (observed).
    void PreferEachSidesOverloads()
    {
        for (const Index name : coreOnlyNames_) {
            if (hostTemplates_.contains(tokens_[name])) {
                tokens_.InsertAfter(name, "_onCore");
            } else if (pass_ != Pass::Host && sharedNames_.contains(tokens_[name])) {
                tokens_.InsertBefore(name, R"(__attribute__((enable_if(true, ""))) )");
            }
        }
    }

    /// A function that other sources may call gets protected visibility, by which the driver knows it in object code.
    void Export(const Function& function, Index keyword, bool defined)
    {
        const bool isTemplate = tokens_[function.begin] == "template" && tokens_[function.begin + 2] != ">";
        tokens_.Replace(keyword, R"(__attribute__((visibility("protected"))) )");
        (isTemplate ? templates_ : exports_) |= defined;
    }

    /// The body may use what is declared only for the cores, and the host has no use for it.
    Index DropBody(const Function& function, Index keyword)
    {
        const Index end = tokens_.Partner(function.end);
        if (end <= function.end + 1) {
            return keyword;
        }
        tokens_.Erase(function.end + 1, end);
        tokens_.InsertAfter(function.end, " ::cubelab::dialect::RefuseCallOnHost(__func__);");
        droppedBody_ = true;
        return end;
    }

    /// A core pass needs main for the kernels that it instantiates. As an unused inline function it costs no code.
    void RewriteMain(Index name)
    {
        if (pass_ != Pass::Host) {
            tokens_.Replace(name, "inline cubelabMain");
            const Index body = tokens_.After(name + 1);
            if (tokens_[body] == "{" && tokens_.Partner(body) != NOWHERE) {
                tokens_.InsertBefore(tokens_.Partner(body), "return 0; ");
            }
        }
    }

    Tokens tokens_;
    Pass pass_;
    KernelRewriter kernels_;
    std::string_view mainFile_;
    std::vector<std::pair<Index, bool>>
        inlineFunctions_;               // each one's keyword, and whether an attribute may stand there
    std::vector<Index> coreOnlyNames_;  // these three are of the global namespace
    std::set<std::string_view> sharedNames_;
    std::set<std::string_view> hostTemplates_;
    Index scopeEnd_ = NOWHERE;  // of the outermost class or function around the current token
    Index namespaceEnd_ = NOWHERE;
    bool droppedBody_ = false;
    bool hasVectorScope_ = false;
    bool exports_ = false;
    bool templates_ = false;
    bool instantiates_ = false;
};

}  // namespace

RewrittenSource Rewrite(std::string_view preprocessed, Pass pass, int arch, bool withLaunchFunctions)
{
    return Rewriter(preprocessed, pass, arch, withLaunchFunctions).Run();
}

}  // namespace cubelab::driver
