// The documented limits on one instruction's own fields. To add one, add a row to CONSTRAINTS.
#include <fmt/format.h>

#include "model/check/check.h"

namespace cubelab::check {
namespace {

/// The texts may use {name}, {value} and {most}. The message follows the names of the call and the core.
template <class Op>
struct Constraint {
    const char* name;  // the vendor's, for the field
    int64_t (*valueOf)(const Op& operation);
    int64_t most;
    const char* message = "has {name} = {value}; the documented range ends at {most}";
    const char* fix = "split the call into smaller ones";
    FindingKind kind = FindingKind::Limit;
    Severity severity = Severity::Warning;
};

constexpr std::tuple CONSTRAINTS = {
    Constraint<isa::ToNz>{"nValue", [](const auto& copy) { return copy.rows; }, 16384},
    Constraint<isa::ToNz>{"dstNzC0Stride", [](const auto& copy) { return copy.toColumnStride / BLOCK_BYTES; }, 16384},
    Constraint<isa::ToNz>{"dstNzNStride", [](const auto& copy) { return copy.toRowStride / BLOCK_BYTES; }, 16384},
    Constraint<isa::Lock>{"mutex", [](const auto& lock) { return int64_t{lock.id}; }, 27,
                          "locks mutex {value}, which the system reserves", "use the ids below 28", FindingKind::Sync},
};

constexpr OperationSet CONSTRAINED =
    std::apply([]<class... Ops>(const Constraint<Ops>&...) { return OPERATIONS<Ops...>; }, CONSTRAINTS);

template <class Op>
void Judge(const Constraint<Op>& constraint, const CoreStep& step)
{
    const Op* operation = step.As<Op>();
    if (operation == nullptr || constraint.valueOf(*operation) <= constraint.most) {
        return;
    }
    const auto filled = [&](const char* text) {
        return fmt::format(fmt::runtime(text), fmt::arg("name", constraint.name),
                           fmt::arg("value", constraint.valueOf(*operation)), fmt::arg("most", constraint.most));
    };
    step.Note("constraint", &constraint, [&] {
        return Finding{constraint.kind, filled(constraint.message), {}, filled(constraint.fix), constraint.severity};
    });
}

class ConstraintCheck : public Check {
public:
    using Check::Check;

    void Issued(const CoreStep& step) override { Executing(step); }
    void Executing(const CoreStep& step) override
    {
        std::apply([&](const auto&... constraints) { (Judge(constraints, step), ...); }, CONSTRAINTS);
    }
};

// A wait is judged when it is issued, since a wrong one may never get to run.
const Registered<ConstraintCheck> REGISTERED({.name = "operand limits",
                                              .lifetime = Lifetime::Launch,
                                              .stage = Stage::Operands,
                                              .issued = CONSTRAINED & ORDERING_OPERATIONS,
                                              .executing = CONSTRAINED & DATA_OPERATIONS});

}  // namespace
}  // namespace cubelab::check
