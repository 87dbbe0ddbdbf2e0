#include "tools/driver/syntax/guarded_kernels.h"

#include <fmt/ranges.h>

#include <optional>
#include <set>

#include "tools/driver/syntax/function.h"

namespace cubelab::driver {
namespace {

/// Where a token is, among the namespaces.
struct Place {
    std::vector<std::string> openers;  // such as `namespace a {` and `extern "C" {`
    Index declaration = 0;             // the first token of the one that holds it, in the innermost of those

    std::string Enter() const { return fmt::format("{} ", fmt::join(openers, " ")); }
    std::string Leave() const { return std::string(openers.size(), '}'); }
};

/// Visits each token that is followed by <<<, and each __global__.
template <class Visit>
void VisitKernelsAndLaunches(const Tokens& tokens, const Visit& visit)
{
    Place place;
    Index bodyEnd = NOWHERE;
    for (Index at = 0; at < tokens.Size(); ++at) {
        if (tokens[at] == "__global__" || (tokens[at + 1] == "<<" && tokens[at + 2] == "<")) {
            visit(at, place);
        }
        if (at < bodyEnd || !(tokens.IsAny(at, {"{", "}", ";"}) || tokens[at].starts_with('#'))) {
            continue;
        }
        if (tokens[at] == "{" && !OpensNamespace(tokens, at)) {
            bodyEnd = tokens.Partner(at);
            continue;
        }
        if (tokens[at] == "{") {
            place.openers.push_back(tokens.Spell(place.declaration, at + 1));
        } else if (tokens[at] == "}" && at != bodyEnd && !place.openers.empty()) {
            place.openers.pop_back();
        }
        place.declaration = at + 1;
    }
}

/// Nothing for a prototype, and for a kernel that can have no launch function.
std::optional<Function> KernelAt(const Tokens& tokens, Index at)
{
    const Function kernel = tokens[at] == "__global__" ? ParseFunction(tokens, at) : Function();
    const bool isDefined = kernel.parameters != NOWHERE && tokens[kernel.end] == "{";
    return isDefined && !kernel.Has(tokens, {"template", "static", "__aicpu__"}) ? std::optional(kernel) : std::nullopt;
}

class HostText {
public:
    explicit HostText(std::string_view text) : tokens_(text)
    {
        VisitKernelsAndLaunches(tokens_, [&](Index at, const Place& place) {
            if (const std::optional<Function> kernel = KernelAt(tokens_, at)) {
                kernels_.emplace(tokens_[kernel->name]);
            } else {
                firstLaunches_.emplace(tokens_[at], place);
            }
        });
    }

    void AddKernelsOf(std::string_view text)
    {
        Tokens core(text);
        VisitKernelsAndLaunches(core, [&](Index at, const Place& place) {
            const std::optional<Function> kernel = KernelAt(core, at);
            if (kernel && kernels_.emplace(core[kernel->name]).second) {
                Add(core, *kernel, place);
            }
        });
    }

    CompletedHostText Finish() const { return {tokens_.EditedText() + atEnd_, warnings_}; }

private:
    /// The first word of the parameter's type that the host's text does not have anywhere.
    std::string_view UnknownWord(const Tokens& core, const Parameter& parameter) const
    {
        for (Index at = parameter.begin; at < parameter.end; ++at) {
            bool isKnown = !core.IsWord(at) || core[at] == parameter.name || core[at].starts_with("__");
            for (Index own = 0; own < tokens_.Size() && !isKnown; ++own) {
                isKnown = tokens_[own] == core[at];
            }
            if (!isKnown) {
                return core[at];
            }
        }
        return {};
    }

    void Add(Tokens& core, const Function& kernel, const Place& place)
    {
        const std::string_view name = core[kernel.name];
        const bool saysC = kernel.Has(core, {R"("C")"});
        const bool isC = saysC || place.Enter().find(R"("C")") != std::string::npos;
        std::vector<std::string> parameters;
        for (const Parameter& parameter : NameParameters(core, kernel.parameters)) {
            const std::string_view unknown = UnknownWord(core, parameter);
            if (unknown.empty()) {
                parameters.push_back(core.Spell(parameter.begin, parameter.end));
            } else if (isC && core[parameter.end - 2] == "*") {
                parameters.push_back("void* " + parameter.name);  // a C function's symbol has no types
            } else {
                warnings_.push_back(
                    fmt::format("kernel '{}' gets no launch function, because the host does not see '{}'; declare that "
                                "outside the #if",
                                name, unknown));
                return;
            }
        }
        const std::string definition =
            fmt::format("{}{}__global__ void {}({}) {{}} {}", place.Enter(), saysC ? R"(extern "C" )" : "", name,
                        fmt::join(parameters, ", "), place.Leave());
        if (const auto launch = firstLaunches_.find(name); launch != firstLaunches_.end()) {
            const Place& before = launch->second;
            tokens_.InsertBefore(before.declaration, before.Leave() + definition + before.Enter());
        } else {
            atEnd_ += definition + '\n';
        }
    }

    Tokens tokens_;
    std::set<std::string> kernels_;
    std::map<std::string_view, Place> firstLaunches_;
    std::string atEnd_;
    std::vector<std::string> warnings_;
};

}  // namespace

CompletedHostText AddGuardedKernels(std::string_view host, std::span<const std::string_view> cores)
{
    HostText text(host);
    for (const std::string_view core : cores) {
        text.AddKernelsOf(core);
    }
    return text.Finish();
}

}  // namespace cubelab::driver
