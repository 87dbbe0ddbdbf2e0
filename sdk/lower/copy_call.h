// What the copies of tensors and the copies of pointers share. Not for kernels to include.
#pragma once

#include <boost/container/static_vector.hpp>

#include "sdk/lower/call.h"
#include "sdk/types/copy_params.h"

namespace cubelab::sdk {

/// Loops around a run of bytes, in any order. They may be more than an instruction has.
using Nest = boost::container::static_vector<PairedAxis, 5>;

/// Issues as few instructions as the loops allow. The axes of `copy` or `fill` are not read.
void IssueNested(const Call& call, isa::Copy copy, Nest loops, Pipe pipe);
void IssueNested(const Call& call, isa::Fill fill, Nest loops, Pipe pipe);
/// Issues a copy as the registers modify it: its atomic mode, and loop mode.
void IssueCopy(const Call& call, isa::Copy copy, Pipe pipe);

void ExpectWholeElements(const Call& call, DType type, int64_t bytes);
/// `type` is that of the destination, where plain bytes stand for any.
void ExpectAtomicType(const Call& call, const isa::Atomic& atomic, DType type);
/// After each change to the sizes of loop mode.
void ExpectLoopsReset(const Call& call, bool isIn);

/// As Call::Route. Where there is no path from UB to L1, the vendor's library makes one by way of GM.
std::optional<Pipe> CopyRoute(const Call& call, const Operand& from, const Operand& to);
/// The vendor's library does this before each copy from UB to L1 that is not one instruction.
void AwaitVectorUnit(const Call& call);

void CopyToNz(const Call& call, const Operand& to, const Operand& from, const AscendC::Nd2NzParams& params,
              bool columnMajor, bool smallC0 = false);
/// `value` is the padding, if there is one. Without one, `repeatsFirst` pads with the run's first element.
void CopyRunsIn(const Call& call, const Operand& to, const Operand& from, const AscendC::DataCopyExtParams& params,
                const AscendC::DataCopyPadParams& pad, std::optional<isa::Pattern> value, AscendC::PaddingMode mode,
                bool repeatsFirst = false);
void CopyRunsOut(const Call& call, const Operand& to, const Operand& from, const AscendC::DataCopyExtParams& params,
                 AscendC::PaddingMode mode);

}  // namespace cubelab::sdk
