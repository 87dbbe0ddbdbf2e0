// What cubelab has to say about a program. A finding reads like a compiler error: what happened, where, what to do.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cubelab {

enum class FindingKind : uint8_t {
    Race,
    Deadlock,
    Bounds,
    Alignment,
    Uninitialized,
    Layout,
    Sync,
    State,
    Limit,
    Output,
    Unsupported,  // the chip, or cubelab, lacks what was asked for
    Trap,         // a failed assertion, or a crash of the kernel's scalar code
};

enum class Severity : uint8_t { Warning, Error };

struct FindingSite {
    const void* returnAddress = nullptr;
    std::string note = {};  // what happens there; the first site needs none
};

struct Finding {
    FindingKind kind;
    std::string message;
    std::vector<FindingSite> sites = {};
    std::string fix = {};
    Severity severity = Severity::Error;
    int64_t count = 1;  // how often it happened
    int cores = 1;      // and on how many cores
};

inline constexpr const char* FINDING_KIND_NAMES[] = {"race",          "deadlock", "bounds",      "alignment",
                                                     "uninitialized", "layout",   "sync",        "state",
                                                     "limit",         "output",   "unsupported", "trap"};

inline const char* Name(FindingKind kind) { return FINDING_KIND_NAMES[static_cast<int>(kind)]; }
std::string ToString(const Finding& finding);

/// Prints the finding and keeps it. At exit, the findings go to the file that CUBELAB_REPORT names, and an error
/// among them makes the exit status 1: most programs ignore the runtime's return codes.
void Report(Finding finding);

/// Equal for findings of one kind on the same source lines.
std::string IdentityOf(const Finding& finding);

/// For a finding that does not stop its launch. It is dropped when its kind is ignored, and only counted when an
/// earlier launch has reported it.
void ReportOnce(Finding finding);

/// The last error as it was printed, or nothing.
std::string LastErrorText();

std::vector<Finding> CopyFindings();

/// Hands the findings so far to a caller that deals with them itself.
std::vector<Finding> TakeFindings();

/// Prints `message` and ends the process with status 2, for a mistake in how the program was started.
[[noreturn]] void ExitForBadUsage(const std::string& message);

}  // namespace cubelab
