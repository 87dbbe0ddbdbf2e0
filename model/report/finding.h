// What cubelab has to say about a program. A finding reads like a compiler error: what happened, where, what to do.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/chip/enum_set.h"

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

/// Equal for findings of one kind on the same source lines.
std::string IdentityOf(const Finding& finding);

/// Whether `finding` is only garbage, or a missing output, at a call that the error `cause` names already.
bool IsEffectOf(const Finding& finding, const Finding& cause);

using FindingKinds = EnumSet<FindingKind>;

/// Takes names separated by commas. Throws std::invalid_argument for an unknown one.
FindingKinds ParseKinds(std::string_view names);

}  // namespace cubelab
