// One call of a primitive, as its lowering sees it. Not for kernels to include.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "model/machine/core.h"
#include "model/report/site_mark.h"
#include "model/rules/rule.h"
#include "sdk/lower/registers.h"
#include "sdk/lower/scalar_access.h"

/// Only in a function that the kernel calls directly.
#define CUBELAB_CALL(api) ::cubelab::sdk::Call({api, __builtin_return_address(0)})

namespace cubelab::sdk {

class Call {
public:
    explicit Call(CallSite site) : core_(CallingCore(site)), site_(AsWritten(core_, site)) {}

    Core& GetCore() const { return core_; }
    const Architecture& Arch() const { return *core_.Launch().chip->arch; }
    const CallSite& Site() const { return site_; }
    Registers& Regs() const;

    /// Whether this core does work of that kind. Both kinds of core run a mixed kernel's code, and each skips the
    /// other's work. In any other kernel, such work is an error, and is skipped too.
    bool IsFor(CoreKind kind) const;

    /// The pipe that moves data between the two, or nothing when that is the other core's work or either has no
    /// address. Fails where the chip has no such path.
    std::optional<Pipe> Route(const Operand& from, const Operand& to) const;

    template <class Op>
    void Issue(const Op& operation, Pipe pipe) const
    {
        core_.Issue(operation, pipe, site_);
    }
    std::byte* Touch(const Operand& at, int64_t bytes, bool isWrite) const
    {
        return core_.Touch(at, bytes, isWrite, site_);
    }

    /// The value that a field of `bits` bits holds on the card. One that wraps is reported.
    int64_t Field(const char* name, int64_t value, int bits) const
    {
        return value >> bits == 0 ? value : Wrapped(name, value, bits);
    }

    /// The same for the stride between `count` things, which the card ignores when there is only one.
    int64_t Stride(const char* name, int64_t value, int bits, int64_t count) const
    {
        return count > 1 ? Field(name, value, bits) : 0;
    }

    /// Reports a LocalTensor that was never given a place.
    [[nodiscard]] bool HasAddress(const Operand& operand) const;
    /// For a call that chooses its instruction by the memory. `role` names the operand: "a destination". One with no
    /// address is left to HasAddress or Route.
    void RequireIn(const Operand& operand, const char* role, EnumSet<Space> spaces) const
    {
        if (!spaces.Has(operand.space) && !IsUnset(operand.address)) {
            Fail(FindingKind::Unsupported, DescribeWrongPlace(operand, role, spaces));
        }
    }
    /// For an instruction that knows one memory only. The card takes just the offset from the tensor, so one that is
    /// elsewhere, or nowhere, is reported and then found at that offset.
    [[nodiscard]] Operand Placed(const Operand& operand, const char* role, Space space) const
    {
        return operand.space == space && !IsUnset(operand.address) ? operand : Misplaced(operand, role, space);
    }
    /// `what` completes "needs ...".
    void Require(Feature feature, std::string_view what) const;

    // A failed core does not unwind, so these take over the text that they are given.

    /// Fails because the chip lacks `what`. `has` says which architectures do not.
    [[noreturn]] void Lacks(std::string what, const std::function<bool(const Architecture&)>& has) const;
    /// Fails because the card has `what` and cubelab does not.
    [[noreturn]] void NotModelled(std::string what) const;
    /// `message` follows the names of the call and the core.
    [[noreturn]] void Fail(FindingKind kind, std::string message, std::string fix = {}) const;
    /// An error that the card runs through, and so does the caller.
    void Complain(FindingKind kind, std::string message, std::string fix = {}) const
    {
        core_.Complain({kind, std::move(message), {}, std::move(fix)}, site_);
    }
    void Warn(FindingKind kind, std::string message, std::string fix) const
    {
        core_.Complain({kind, std::move(message), {}, std::move(fix), Severity::Warning}, site_);
    }
    /// Reports the rule unless it is kept, and returns whether it is.
    bool Expect(bool isKept, const Rule& rule) const { return Expect(isKept, rule, ""); }
    /// `facts` follow the names of the call and the core: "has blockLen = {}".
    template <class... Values>
    bool Expect(bool isKept, const Rule& rule, fmt::format_string<Values...> facts, Values&&... values) const
    {
        if (!isKept) {
            core_.Complain(Breach(rule, fmt::vformat(facts, fmt::make_format_args(values...))), site_);
        }
        return isKept;
    }

private:
    static Core& CallingCore(CallSite site)
    {
        Core* core = Core::Current();
        if (core == nullptr) {
            FailOnHost(site);
        }
        return *core;
    }

    /// An intrinsic lends its name and its place to the lowerings that it calls.
    static CallSite AsWritten(Core& core, CallSite site)
    {
        const std::any& state = core.SdkState();
        const auto* registers = state.has_value() ? std::any_cast<Registers>(&state) : nullptr;
        if (registers == nullptr) {
            return site;
        }
        return registers->intrinsics.caller.value_or(
            CallSite{site.api, Marked(site.returnAddress, registers->libraryCall)});
    }

    [[noreturn]] static void FailOnHost(CallSite site);
    static std::string DescribeWrongPlace(const Operand& operand, const char* role, EnumSet<Space> spaces);
    Operand Misplaced(Operand operand, const char* role, Space space) const;
    int64_t Wrapped(const char* name, int64_t value, int bits) const;

    Core& core_;
    CallSite site_;
};

}  // namespace cubelab::sdk
