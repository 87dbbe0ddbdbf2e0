#include "model/machine/traps.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <csetjmp>
#include <csignal>
#include <ctime>
#include <functional>
#include <mutex>

#include "model/host/mapping.h"
#include "model/host/page_guard.h"
#include "model/machine/division.h"
#include "model/machine/fiber.h"
#include "model/report/finding_log.h"
#include "model/report/site_mark.h"

namespace cubelab {
namespace {

// The clock is the thread's processor time, so a debugger or a busy machine does not set it off.
constexpr int TICK_SIGNAL = SIGVTALRM;
constexpr long TICK_NANOSECONDS = 250'000'000;
constexpr int SILENT_TICKS = 8;
constexpr int SILENT_SECONDS = SILENT_TICKS * TICK_NANOSECONDS / 1'000'000'000;
constexpr int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, TICK_SIGNAL};
constexpr int64_t SIGNAL_STACK_BYTES = 64 * KIB;

struct Trap {
    int signal;
    uintptr_t instruction;
    uintptr_t address;
};

struct ThreadTraps {
    Mapping signalStack;
    timer_t timer = {};
    sigjmp_buf escape = {};
    Trap trap = {};
    uint64_t heartbeat = 0;
    int silentTicks = 0;
    boost::container::static_vector<const void*, 16> divisions;  // by zero, since the core was resumed

    ThreadTraps()
    {
        // A kernel that overflows its stack leaves none for the handler.
        stack_t stack = {};
        sigaltstack(nullptr, &stack);
        if ((stack.ss_flags & SS_DISABLE) != 0) {
            signalStack = Mapping(SIGNAL_STACK_BYTES);
            stack = {.ss_sp = signalStack.Begin(), .ss_flags = 0, .ss_size = SIGNAL_STACK_BYTES};
            sigaltstack(&stack, nullptr);
        }
        sigevent event = {};
        event.sigev_notify = SIGEV_THREAD_ID;
        event.sigev_signo = TICK_SIGNAL;
        event._sigev_un._tid = gettid();
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer);
    }

    ~ThreadTraps()
    {
        timer_delete(timer);
        if (!signalStack.Empty()) {
            const stack_t none = {.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
            sigaltstack(&none, nullptr);
        }
    }

    void SetTick(long nanoseconds) const
    {
        const itimerspec period = {{0, nanoseconds}, {0, nanoseconds}};
        timer_settime(timer, 0, &period, nullptr);
    }
};

thread_local ThreadTraps traps;
struct sigaction previousActions[NSIG];
struct sigaction actionBeforeHostFaults;

uintptr_t ProgramCounter(const void* context)
{
    const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
    return registers.pc;
#else
    return registers.gregs[REG_RIP];
#endif
}

const void* BinaryOf(const void* address)
{
    Dl_info binary = {};
    return dladdr(address, &binary) == 0 ? nullptr : binary.dli_fbase;
}

/// Only in a kernel's own code: the model cannot go on from one of its own.
bool RanThroughDivision(void* context)
{
    const auto* site = reinterpret_cast<const void*>(ProgramCounter(context) + 1);
    if (BinaryOf(site) == BinaryOf(SIGNALS) || !FinishDivision(static_cast<ucontext_t*>(context)->uc_mcontext)) {
        return false;
    }
    auto& sites = traps.divisions;
    if (sites.size() < sites.capacity() && std::ranges::find(sites, site) == sites.end()) {
        sites.push_back(site);
    }
    return true;
}

void WarnOfDivisions(const Core& core)
{
    if (core.IsOnTrial()) {
        traps.divisions.clear();
    }
    for (const void* site : traps.divisions) {
        core.Findings().ReportOnce(
            {FindingKind::Trap,
             core.Name() + " divides an integer by zero",
             {{site}},
             "the card goes on, with an undefined result; that is harmless only if nothing uses it",
             Severity::Warning});
    }
    traps.divisions.clear();
}

void PassOn(const struct sigaction& previous, int signal, siginfo_t* info, void* context)
{
    if ((previous.sa_flags & SA_SIGINFO) != 0) {
        previous.sa_sigaction(signal, info, context);
    } else if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
        previous.sa_handler(signal);
    } else if (signal != TICK_SIGNAL) {
        sigaction(signal, &previous, nullptr);
        raise(signal);
    }
}

void OnSignal(int signal, siginfo_t* info, void* context)
{
    const Core* core = Core::Current();
    if (core == nullptr) {
        PassOn(previousActions[signal], signal, info, context);
        return;
    }
    if (signal == SIGFPE && RanThroughDivision(context)) {
        return;
    }
    if (signal == TICK_SIGNAL) {
        traps.silentTicks = core->Heartbeat() == traps.heartbeat && !core->IsExecuting() ? traps.silentTicks + 1 : 0;
        traps.heartbeat = core->Heartbeat();
        if (traps.silentTicks < SILENT_TICKS) {
            return;
        }
    }
    traps.trap = {signal, ProgramCounter(context), reinterpret_cast<uintptr_t>(info->si_addr)};
    Core::AbandonCurrent();
    siglongjmp(traps.escape, 1);
}

bool IsWriteFault(const void* context)
{
    const mcontext_t& registers = static_cast<const ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
    // A list of records follows the registers. One of them has the syndrome, whose bit 6 is set for a write.
    for (const auto* at = registers.__reserved;;) {
        const auto* record = reinterpret_cast<const esr_context*>(at);
        if (record->head.size == 0 || record->head.magic == ESR_MAGIC) {
            return record->head.size != 0 && (record->esr & 0x40) != 0;
        }
        at += record->head.size;
    }
#else
    return (registers.gregs[REG_ERR] & 2) != 0;
#endif
}

/// Reading debug information takes more than a signal's stack.
void RunOnLargeStack(std::function<void()> work)
{
    const Mapping stack = Mapping::Required(8 * MIB);
    std::function<void()> body;
    Fiber fiber(
        {stack.Begin(), stack.End()}, [](void* call) { (*static_cast<std::function<void()>*>(call))(); }, &body);
    body = [&] {
        work();
        fiber.Suspend();
    };
    fiber.Resume();
}

/// The fault comes from a load or a store of the program, and not from inside the allocator, so this may allocate.
void OnHostFault(int signal, siginfo_t* info, void* context)
{
    const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
    const bool isHostAccess = info->si_code > 0 && address != ProgramCounter(context) && Core::Current() == nullptr;
    FaultListener* listener = isHostAccess ? ListenerFor(address) : nullptr;
    if (listener == nullptr) {
        return PassOn(actionBeforeHostFaults, signal, info, context);
    }
    const int savedErrno = errno;
    std::array<void*, 32> stack = {};
    const auto end = stack.begin() + backtrace(stack.data(), stack.size());
    const auto access = std::find(stack.begin(), end, reinterpret_cast<void*>(ProgramCounter(context)));
    std::vector<void*> sites = {reinterpret_cast<void*>(ProgramCounter(context) + 1)};
    sites.insert(sites.end(), access == end ? end : access + 1, end);
    RunOnLargeStack([&] { listener->Faulted({address, IsWriteFault(context), sites}); });
    errno = savedErrno;
}

void Install(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& previous)
{
    struct sigaction action = {};
    action.sa_sigaction = handler;
    // The handler leaves by a jump, which would leave a deferred signal blocked.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    sigaction(signal, &action, &previous);
}

bool InstallHandlers()
{
    for (int signal : SIGNALS) {
        Install(signal, OnSignal, previousActions[signal]);
    }
    return true;
}

Finding Explain(const Trap& trap, const Core& core)
{
    const auto stack = reinterpret_cast<uintptr_t>(core.Stack().data());
    Finding finding = {FindingKind::Trap, ""};
    switch (trap.signal) {
        case TICK_SIGNAL:
            finding.kind = FindingKind::Deadlock;
            finding.message =
                fmt::format("is in an endless loop: no instruction or memory access for {} s", SILENT_SECONDS);
            finding.fix = "a flag that another core writes must be read through a volatile pointer or with GetValue";
            break;
        case SIGFPE: finding.message = "divides an integer by zero"; break;
        case SIGABRT: finding.message = "aborted: it called abort(), or overran an array on its stack"; break;
        case SIGSEGV:
        case SIGBUS:
            finding.kind = FindingKind::Bounds;
            finding.message = stack - trap.address <= core.Stack().size()
                                  ? fmt::format("overflows its stack of {} KiB", core.Stack().size() / KIB)
                                  : fmt::format("crashed on the address {:#x}", trap.address);
            break;
        default:
            finding.message =
                "trapped: an index outside a local array, a division by zero, a missing return, or a "
                "call to a trap function";
    }
    finding.message = core.Name() + " " + finding.message;
    // A site is the address after an instruction. One in a library tells the user less than the kernel's last call.
    const auto* here = reinterpret_cast<const void*>(trap.instruction + 1);
    const CallSite& last = core.LastSite();
    if (last.returnAddress == nullptr || BinaryOf(here) == BinaryOf(Unmarked(last.returnAddress))) {
        finding.sites.push_back({here});
    }
    if (last.returnAddress != nullptr) {
        finding.sites.push_back({last.returnAddress, fmt::format("the last thing that it did was {}", last.api)});
    }
    return finding;
}

}  // namespace

void CatchHostFaults()
{
    static std::once_flag once;
    std::call_once(once, Install, SIGSEGV, OnHostFault, std::ref(actionBeforeHostFaults));
}

TrapGuard::TrapGuard()
{
    [[maybe_unused]] static const bool installed = InstallHandlers();
    traps.SetTick(TICK_NANOSECONDS);
    // Results must not depend on a rounding mode or on flushing that the host program chose.
    std::fegetenv(&hostEnvironment_);
    std::fesetenv(FE_DFL_ENV);
}

TrapGuard::~TrapGuard()
{
    traps.SetTick(0);
    std::fesetenv(&hostEnvironment_);
}

std::variant<Core::Pause, Finding> TrapGuard::Resume(Core& core)
{
    traps.silentTicks = 0;
    if (sigsetjmp(traps.escape, 0) == 0) {
        const Core::Pause pause = core.Resume();
        WarnOfDivisions(core);
        return pause;
    }
    DeviceAccess::Renew();
    WarnOfDivisions(core);
    return Explain(traps.trap, core);
}

}  // namespace cubelab
