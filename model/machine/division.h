// The card's scalar unit runs through a division by zero (observed: CATLASS's preloading kernels make one, and leave
// its result unused). So does Arm. x86 raises a signal.
#pragma once

#include <ucontext.h>

namespace cubelab {

/// Finishes the division that raised SIGFPE as Arm would: the quotient is 0, and the remainder is the dividend.
/// False if the instruction is another.
bool FinishDivision(mcontext_t& registers);

}  // namespace cubelab
