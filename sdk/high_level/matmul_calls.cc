// When, and in which mode, each call of Matmul may be made.
#include "model/rules/matmul.h"
#include "sdk/ascendc/queue.h"
#include "sdk/high_level/matmul_call.h"

namespace cubelab::sdk::matmul {

namespace {

bool IsSwitchedOn(Member member, const Form& form)
{
    switch (member) {
        case Member::SetOrgShape: return form.takesOrgShape;
        case Member::SetTail: return form.takesTail;
        case Member::SetQuantScalar:
        case Member::SetQuantVector: return form.takesQuant;
        case Member::SetSelfDefineData: return form.takesData;
        default: return true;
    }
}

void CheckOrder(const Call& call, Member member, const Form& form, const History& history)
{
    // On the cube core the order does not matter, and the vendor's operators take any.
    if (form.mode != Mode::Remote) {
        return;
    }
    // A vector core of dav-2201 gathers its settings in one message. A call that sends a message of its own wipes them
    // (observed).
    const bool wipes = !call.Arch().Has(Feature::PairFlags);
    if (member == Member::SetOrgShape) {
        call.Expect(!history.hasNewTensor, wipes ? rules::MATMUL_ORG_SHAPE_WIPES : rules::MATMUL_ORG_SHAPE_FIRST,
                    "follows SetTensorA, SetTensorB or SetBias");
        call.Expect(!wipes || !history.hasNewShape || history.hasNewTensor, rules::MATMUL_ORG_SHAPE_FIRST,
                    "follows SetSingleShape or SetTail");
    } else if (member == Member::SetSelfDefineData) {
        call.Expect(!history.hasNewTensor, rules::MATMUL_DATA_FIRST);
    } else if ((member == Member::SetHF32 || member == Member::SetUserDefInfo) && wipes && history.hasNewTensor) {
        call.Complain(FindingKind::State, "follows SetTensorA, SetTensorB or SetBias, which the card then forgets",
                      "call it before them");
    }
}

}  // namespace

void CheckCall(Member member, const Form& form, History& history, bool changes)
{
    const Call call = CUBELAB_CALL(NameOf(member));
    call.Regs().hasMatmul = true;
    const bool isRemote = form.mode == Mode::Remote;
    CheckOrder(call, member, form, history);
    call.Expect(!isRemote || !changes || IsSwitchedOn(member, form), rules::MATMUL_SWITCHED_OFF);
    switch (member) {
        case Member::SetHF32: call.Expect(!isRemote || !changes, rules::MATMUL_CUBE_ONLY_CALL); break;
        case Member::SetBatchNum: call.Expect(form.mode == Mode::Direct, rules::MATMUL_CUBE_ONLY_CALL); break;
        case Member::WaitIterateAll:
        case Member::WaitIterateBatch:
            if (isRemote && call.Expect(history.signalsOwed > 0, rules::MATMUL_WAIT_IS_ANNOUNCED,
                                        "waits for a signal that the cube core was not asked for")) {
                --history.signalsOwed;
            }
            break;
        case Member::GetTensorC:
            call.Expect(form.takesGetTensorC, rules::MATMUL_CALL_IS_DECLARED);
            call.Expect(form.policy != PolicyName::NBuffer33, rules::MATMUL_N_BUFFER);
            [[fallthrough]];
        case Member::SetSelfDefineData:
        case Member::SetUserDefInfo:
        case Member::SetWorkspace:
        case Member::SetLocalWorkspace:
            call.Expect(form.mode != Mode::DualMaster, rules::MATMUL_DUAL_MASTER_CALLS);
            break;
        default: break;
    }
}

void CheckRegistration(Mode mode, int32_t objects, int32_t objectsThatShareL0)
{
    const Call call = CUBELAB_CALL("REGIST_MATMUL_OBJ");
    call.Expect(objectsThatShareL0 == 0 || objectsThatShareL0 == objects, rules::MATMUL_ALL_SHARE_L0,
                "has isA2B2Shared for {} of {} objects", objectsThatShareL0, objects);
    if (mode != Mode::Remote) {
        return;
    }
    call.Regs().matmulFlags = 2 * objects;
    if (AscendC::TPipe* pipe = call.Regs().pipe) {
        call.Expect(std::ranges::all_of(pipe->Pool().usedBytes, std::logical_not()), rules::MATMUL_BEFORE_BUFFERS,
                    "follows InitBuffer");
    }
}

}  // namespace cubelab::sdk::matmul
