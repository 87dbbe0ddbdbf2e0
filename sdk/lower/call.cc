#include "sdk/lower/call.h"

#include "model/runtime/runtime.h"

namespace cubelab::sdk {
namespace {

constexpr const char* GIVE_IT_A_PLACE =
    "take it from an allocator, a TBuf or a TQue, or construct it with a position and an address; "
    "CO2 is GM on these chips, so results leave CO1 with Fixpipe";

}  // namespace

void Call::FailOnHost(CallSite site)
{
    CurrentFindings().Report({FindingKind::Unsupported,
                              fmt::format("{} is called on the host", site.api),
                              {{site.returnAddress}},
                              "start the kernel with <<<blocks, nullptr, stream>>>"});
    std::exit(1);
}

Registers& Call::Regs() const
{
    std::any& state = core_.SdkState();
    return state.has_value() ? *std::any_cast<Registers>(&state) : state.emplace<Registers>();
}

bool Call::IsFor(CoreKind kind) const
{
    const KernelType type = core_.Type();
    if ((kind == CoreKind::Cube ? type.cubeCores : type.vectorCores) == 0) {
        Complain(FindingKind::Unsupported, fmt::format("is work for a {} core, and this kernel has none", Name(kind)),
                 fmt::format("declare the kernel __{}__ or __mix__(1, 2)", Name(kind)));
    }
    return core_.Id().kind == kind;
}

std::optional<Pipe> Call::Route(const Operand& from, const Operand& to) const
{
    if (!HasAddress(from) || !HasAddress(to)) {
        return std::nullopt;
    }
    const cubelab::Route* route = Arch().FindRoute(from.space, to.space);
    if (route == nullptr) {
        Lacks(fmt::format("a path from {} to {}", Name(from.space), Name(to.space)),
              [&](const Architecture& arch) { return arch.FindRoute(from.space, to.space) != nullptr; });
    }
    // On the card the cube core makes this copy when the vector core asks for it.
    if (from.space == Space::GM && to.space == Space::L1 && Regs().fillsL1) {
        return route->pipe;
    }
    return IsFor(OwnerOf(from.space == Space::GM ? to.space : from.space)) ? std::optional(route->pipe) : std::nullopt;
}

bool Call::HasAddress(const Operand& operand) const
{
    if (IsUnset(operand.address)) {
        Complain(FindingKind::Bounds, "is given a LocalTensor that is in no on-chip buffer, and does nothing",
                 GIVE_IT_A_PLACE);
    }
    return !IsUnset(operand.address);
}

Operand Call::Misplaced(Operand operand, const char* role, Space space) const
{
    if (IsUnset(operand.address)) {
        // The card's address is whatever the variable held, and 0 is the likeliest (assumed). Public operators rely on
        // that in L0C, where they keep nothing else.
        operand.address -= NO_ADDRESS;
        core_.Complain({FindingKind::Bounds,
                        fmt::format("has {} in no on-chip buffer; it is taken to be at {} {:#x}", role, Name(space),
                                    operand.address),
                        {},
                        GIVE_IT_A_PLACE,
                        space == Space::L0C ? Severity::Warning : Severity::Error},
                       site_);
    } else if (operand.space == Space::GM) {
        Fail(FindingKind::Unsupported, DescribeWrongPlace(operand, role, {space}));
    } else {
        Complain(FindingKind::Unsupported, DescribeWrongPlace(operand, role, {space}));
    }
    operand.space = space;
    return operand;
}

std::string Call::DescribeWrongPlace(const Operand& operand, const char* role, EnumSet<Space> spaces)
{
    std::string allowed;
    for (int index = 0; index < SPACE_COUNT; ++index) {
        const auto space = static_cast<Space>(index);
        allowed += spaces.Has(space) ? fmt::format("{}{}", allowed.empty() ? "" : " or ", Name(space)) : "";
    }
    return fmt::format("has {} in {}; it must be in {}", role, Name(operand.space), allowed);
}

void Call::Require(Feature feature, std::string_view what) const
{
    if (!Arch().Has(feature)) {
        Lacks(std::string(what), [&](const Architecture& arch) { return arch.Has(feature); });
    }
}

void Call::Lacks(std::string what, const std::function<bool(const Architecture&)>& has) const
{
    std::string fix;
    for (const Architecture& other : Architectures()) {
        if (has(other)) {
            fix = fmt::format("{0} has it: pass --chip {0} to cubelab run, or --npu-arch={0} to the compiler",
                              other.name);
        }
    }
    std::string message = fmt::format("needs {}, which the {} ({}) lacks", std::string(std::move(what)),
                                      core_.Launch().chip->name, Arch().name);
    Fail(FindingKind::Unsupported, std::move(message), std::move(fix));
}

void Call::NotModelled(std::string what) const
{
    std::string message = fmt::format("uses {}, which cubelab does not support", std::string(std::move(what)));
    Fail(FindingKind::Unsupported, std::move(message), "docs/kernel-api.md lists what it does");
}

void Call::Fail(FindingKind kind, std::string message, std::string fix) const
{
    core_.Fail({kind, std::move(message), {}, std::move(fix)}, site_);
}

int64_t Call::Wrapped(const char* name, int64_t value, int bits) const
{
    const int64_t wrapped = value & ((int64_t{1} << bits) - 1);
    Complain(FindingKind::Limit,
             fmt::format("has {} = {}, which does not fit its {} bits and wraps to {}", name, value, bits, wrapped),
             "split the call into smaller ones");
    return wrapped;
}

}  // namespace cubelab::sdk
