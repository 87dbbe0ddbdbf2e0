#include "sdk/lower/reg/recorder.h"

#include <boost/container/static_vector.hpp>

#include "model/execute/vector/batch.h"
#include "model/execute/vector/function.h"
#include "sdk/lower/dump.h"

namespace cubelab::sdk::vector::reg {
namespace {

using Home = StepOperand::Home;

/// Few functions are longer. One that is has all its registers taken for live where it is cut.
constexpr size_t STEPS_PER_INSTRUCTION = 16384;

Recorder& RecorderOf(const Call& call)
{
    std::shared_ptr<Recorder>& recorder = call.Regs().recorder;
    if (!recorder) {
        if (call.Arch().vectorRegisterBytes == 0) {
            call.Lacks("vector registers", [](const Architecture& arch) { return arch.vectorRegisterBytes != 0; });
        }
        recorder = std::make_shared<Recorder>();
    }
    return *recorder;
}

/// A table of elements has its index in the message. Any other has whole blocks, or runs of elements.
void CheckAddresses(const isa::RegisterProgram& program, const RegisterStep& step)
{
    const StepOperand& table = step.Table();
    const std::span addresses = program.AddressesOf(step);
    const int64_t highest = std::ranges::max(addresses);
    if (highest + table.bits / 8 > program.ubBytes) {
        const Call call(step.site);
        if (table.laneStrideBits != 0) {
            call.Fail(FindingKind::Bounds,
                      fmt::format("reaches UB {:#x}, which ends at {:#x}", highest, program.ubBytes));
        }
        call.Fail(FindingKind::Bounds,
                  fmt::format("has an index of {}, which leads past the end of UB",
                              (highest - table.address) / step.indexBytes),
                  "an index counts elements, not bytes; mask the lanes that have none");
    }
    for (int64_t lane = 0; !table.IsEven() && lane < step.lanes; lane += table.lanesPerBlock) {
        if (addresses[lane] > 0 && addresses[lane] % BLOCK_BYTES != 0) {
            Call(step.site).Fail(
                FindingKind::Alignment,
                fmt::format("has an offset of {}, which is not a multiple of 32", addresses[lane] - table.address),
                "the offset of a block counts bytes, not blocks");
        }
    }
}

void CheckScatter(const isa::RegisterProgram& program, const RegisterStep& step)
{
    const std::span addresses = program.AddressesOf(step);
    boost::container::static_vector<int64_t, REGISTER_BYTES> sorted(addresses.begin(), addresses.end());
    std::ranges::sort(sorted);
    const auto twice = std::adjacent_find(std::ranges::lower_bound(sorted, 0), sorted.end());
    if (twice != sorted.end()) {
        Call(step.site).Expect(false, rules::SCATTER_INDICES_DIFFER, "has the index {} twice",
                               (*twice - step.to.address) / step.indexBytes);
    }
}

/// Indices and computed masks are data, so the function has to wait until pipe V has made all that comes before it.
void FindAddresses(Core& core, Recorder& recorder)
{
    isa::RegisterProgram& program = *recorder.program;
    if (program.addresses.empty() || core.Launch().isRehearsal || core.IsOnTrial()) {
        return;
    }
    const std::byte* ub = core.Peek({.space = Space::UB}, 1, recorder.site);
    cubelab::vector::FindAddresses(program, *recorder.registers, ub);
    for (const RegisterStep& step : program.steps) {
        if (step.IsIndexed() && step.Table().home == Home::Ub && step.lanes > 0) {
            CheckAddresses(program, step);
        }
        if (step.IsIndexed() && step.to.home == Home::Ub && step.to.laneStrideBits == 0) {
            CheckScatter(program, step);
        }
    }
}

/// From this step on, the checker knows what each of its registers holds.
void NoteUnwrittenInputs(Recorder& recorder, RegisterStep& step)
{
    const auto take = [&](const StepOperand& operand) {
        return operand.home == Home::Registers && std::erase(recorder.unwritten, operand.address / REGISTER_BYTES) > 0;
    };
    // x ^ x is a way to clear a register.
    const bool clears = step.formula.op == isa::VectorOp::Xor && step.from[0].address == step.from[1].address;
    const std::array inputs = step.Inputs();
    for (size_t input = 0; input < inputs.size(); ++input) {
        step.unwrittenInputs |= take(inputs[input]) && !clears ? 1 << input : 0;
    }
    take(step.to);
    recorder.program->readsUnwrittenRegisters |= step.unwrittenInputs != 0;
}

void IssueFunction(Core& core, Recorder& recorder)
{
    isa::RegisterProgram& program = *recorder.program;
    recorder.isOpen = false;
    program.registerBytes = static_cast<int64_t>(SCRATCH_REGISTERS + recorder.numbers.size()) * REGISTER_BYTES;
    FindAddresses(core, recorder);
    FindAccesses(program, program.steps.size() == STEPS_PER_INSTRUCTION);
    core.Issue(isa::VectorFunction{recorder.program, recorder.registers}, Pipe::V, recorder.site);
}

}  // namespace

RegisterCall::RegisterCall(const CallSite& site) : VectorCall(site), recorder_(RecorderOf(*this)) {}

StepOperand RegisterCall::In(const Register& source, const isa::LaneStrides& strides, int32_t offset) const
{
    auto& numbers = recorder_.numbers;
    // A number that was never given out is one of an earlier block, or of an object that was never constructed.
    if (static_cast<uint32_t>(source.number) >= SCRATCH_REGISTERS + numbers.size()) {
        source.number = numbers.try_emplace(&source, SCRATCH_REGISTERS + numbers.size()).first->second;
        recorder_.unwritten.push_back(source.number);
    }
    return {strides, source.number * REGISTER_BYTES + offset, Home::Registers};
}

StepOperand RegisterCall::InMask(const Predicate& mask, const isa::LaneStrides& strides, int32_t offset) const
{
    if (mask.period != 0) {
        // Where it can, this writes whole elements of the value 1, which is quicker.
        const int32_t bytes = mask.period <= 8 && std::has_single_bit<uint32_t>(mask.period) ? mask.period : 1;
        RegisterStep step = {Copying(bytes), In(mask, Every(8 * mask.period, 8 * bytes))};
        step.formula.scalar = bytes == 8 ? 1 : UINT64_MAX / ((uint64_t{1} << 8 * bytes) - 1);
        step.lanes = static_cast<int16_t>(DivideUp(mask.reach, mask.period));
        step.clears = true;
        Record(step);
    }
    return In(mask, strides, offset);
}

StepOperand RegisterCall::InUb(const void* address, const isa::LaneStrides& strides, int32_t alignment) const
{
    const auto offset = static_cast<int32_t>(OnChipOffset(reinterpret_cast<uintptr_t>(address)));
    if (offset % alignment != 0) {
        Fail(FindingKind::Alignment,
             fmt::format("is at UB {:#x}, which is not a multiple of {} bytes", offset, alignment),
             "Reg::Load and Reg::Store take the address of any element");
    }
    return {strides, offset, Home::Ub};
}

void RegisterCall::RequireOneRegister(const Value& value) const
{
    if (value.high != nullptr) {
        Fail(FindingKind::Unsupported, "has a RegTensor with RegTraitNumTwo, which this form does not take");
    }
}

void RegisterCall::Govern(RegisterStep& step, const Predicate& mask, const isa::LaneStrides& strides,
                          int32_t offset) const
{
    const bool isEven = strides.IsEven();
    const int32_t stride = isEven ? strides.laneStrideBits / 8 : strides.blockStride;
    const int32_t reached = (std::max(mask.reach - offset, 0) + stride - 1) / stride;
    step.lanes = static_cast<int16_t>(std::min<int32_t>(step.lanes, reached * (isEven ? 1 : strides.lanesPerBlock)));
    if (mask.period == 0 || stride % mask.period != 0 || offset % mask.period != 0) {
        step.mask =
            InMask(mask, {isEven ? strides.laneStrideBits : 0, strides.blockStride, strides.lanesPerBlock, 8}, offset);
    }
}

isa::RegisterProgram& RegisterCall::OpenProgram() const
{
    Recorder& recorder = recorder_;
    Core& core = GetCore();
    if (!recorder.isOpen) {
        // The last list serves again unless a queue or a reader has kept it.
        if (recorder.program.use_count() != 1) {
            recorder.program = std::make_shared<isa::RegisterProgram>();
        }
        recorder.program->steps.clear();
        recorder.program->barriers.clear();
        recorder.program->addresses.clear();
        recorder.program->readsUnwrittenRegisters = false;
        recorder.program->ubBytes = Arch().Capacity(Space::UB);
        recorder.isOpen = true;
        recorder.site = {"a vector function", Site().returnAddress};
        core.Postpone([&recorder, &core] { IssueFunction(core, recorder); });
    }
    return *recorder.program;
}

void RegisterCall::Record(isa::StepBarrier barrier) const
{
    isa::RegisterProgram& program = OpenProgram();
    barrier.nextStep = program.steps.size();
    program.barriers.push_back(barrier);
}

void RegisterCall::Record(const RegisterStep& step, bool dependsOnData) const
{
    Recorder& recorder = recorder_;
    Core& core = GetCore();
    for (const StepOperand* operand : {&step.to, &step.from[0]}) {
        if (operand->home == Home::Ub && step.lanes > 0 && !(dependsOnData && step.from[1])) {
            const int64_t end = operand->address + operand->Span(step.lanes);
            if (end > Arch().Capacity(Space::UB)) {
                Fail(FindingKind::Bounds,
                     fmt::format("{} UB [{:#x}, {:#x}), which ends at {:#x}", operand == &step.to ? "writes" : "reads",
                                 operand->address, end, Arch().Capacity(Space::UB)),
                     "check the pointer; a load fills its register whatever the mask");
            }
        }
    }
    if (step.to.home == Home::Ub && step.lanes > 0 && !dependsOnData && recorder.isInFunction) {
        recorder.storeBounds.Check(*this, step);
    }
    RegisterStep& recorded = OpenProgram().steps.emplace_back(step);
    recorded.site = Site();
    recorded.isInFunction = recorder.isInFunction;
    if (!recorder.unwritten.empty()) {
        NoteUnwrittenInputs(recorder, recorded);
    }
    if (dependsOnData) {
        std::vector<int64_t>& addresses = recorder.program->addresses;
        recorded.firstAddress = static_cast<int32_t>(addresses.size());
        addresses.resize(addresses.size() + step.lanes, -1);
    }
    if (recorder.program->steps.size() == STEPS_PER_INSTRUCTION) {
        core.IssuePostponed();
    }
}

void RegisterCall::RecordIndexed(RegisterStep step, const StepOperand& indices, int32_t unit) const
{
    step.from[1] = indices;
    step.formula.from[1] = IntegerType(indices.bits / 8, false);
    step.indexBytes = static_cast<uint8_t>(unit);
    Record(step, true);
}

void RegisterCall::Copy(const StepOperand& to, const StepOperand& from, int32_t lanes, bool clears) const
{
    Record({.formula = Copying(std::max(to.bits / 8, 1)),
            .to = to,
            .from = {from},
            .lanes = static_cast<int16_t>(lanes),
            .clears = clears && to.home == Home::Registers});
}

void RegisterCall::Clear(const Register& target) const
{
    Record({.formula = Copying(1, 0), .to = In(target, PackedBytes(1)), .lanes = REGISTER_BYTES, .clears = true});
}

std::array<std::byte, REGISTER_BYTES> RegisterCall::Await(const Register& source) const
{
    const int64_t address = In(source, PackedBytes(1)).address;
    GetCore().Peek({.space = Space::UB}, 1, Site());
    std::array<std::byte, REGISTER_BYTES> bytes = {};
    // A register has no room until a function has run.
    if (address < std::ssize(*recorder_.registers)) {
        std::copy_n(recorder_.registers->begin() + address, REGISTER_BYTES, bytes.begin());
    }
    return bytes;
}

void RegisterCall::NoteStore(OddBytes* odd, int32_t begin, int32_t end) const
{
    if (odd == nullptr) {
        return;
    }
    if (odd->storeApi != nullptr && begin != OddBytes::ANYWHERE && odd->storeEnd != OddBytes::ANYWHERE &&
        begin != odd->storeEnd) {
        ReportUnstored(*odd);
    }
    odd->storeApi = end == OddBytes::ANYWHERE || end % BLOCK_BYTES != 0 ? Site().api : nullptr;
    odd->storeAddress = Site().returnAddress;
    odd->storeEnd = end;
}

void NoteAddressTaken(const Call& call, const Operand& tensor)
{
    if (call.Arch().vectorRegisterBytes != 0 && tensor.space == Space::UB) {
        RecorderOf(call).storeBounds.AddTensor(tensor);
    }
}

void Assign(Register& to, const Register& from)
{
    CUBELAB_REGISTER_CALL("a copy of a register");
    call.Copy(call.In(to, PackedBytes(1)), call.In(from, PackedBytes(1)), REGISTER_BYTES);
}

void DumpRegister(const char* api, const Value& from, uint32_t label, uint32_t count)
{
    CUBELAB_REGISTER_CALL(api);
    const int32_t bytes = WordBytes(from);
    const uint32_t lanes = REGISTER_BYTES / bytes;
    call.Expect(count <= lanes, rules::DUMP_FITS_REGISTER);
    std::array<std::byte, 2 * REGISTER_BYTES> elements = {};
    for (int32_t word = 0; word < Words(from); ++word) {
        cubelab::vector::UnpackLanes(call.Await(Word(from, word)).data(), &elements[word * bytes],
                                     Every(8 * ElementBytes(from), 8 * bytes), 0, lanes);
    }
    PrintDump({.type = from.type}, "REG", elements.data(), label, std::min(count, lanes), {});
}

bool SetInFunction(bool isInside)
{
    const Call call = CUBELAB_CALL("a vector function");
    Core& core = call.GetCore();
    if (call.Arch().vectorRegisterBytes != 0 && core.Id().kind == CoreKind::Vector) {
        Recorder& recorder = RecorderOf(call);
        // A function that did nothing needs no instruction to end it.
        if (recorder.isInFunction && (recorder.isOpen || core.IssuedCount() != recorder.issuedBeforeFunction)) {
            RegisterCall(call.Site()).Record(isa::StepBarrier{.endsFunction = true});
        }
        recorder.isInFunction = isInside;
        recorder.issuedBeforeFunction = core.IssuedCount();
        recorder.storeBounds.EndFunction();
    }
    return core.SetScalarPipe(isInside ? Pipe::V : Pipe::S) == Pipe::V;
}

void WaitForAccesses(const char* api, AscendC::Reg::MemType from, AscendC::Reg::MemType to)
{
    CUBELAB_REGISTER_CALL(api);
    const auto kindsOf = [](AscendC::Reg::MemType type) -> EnumSet<isa::UbAccess> {
        using enum isa::UbAccess;
        switch (type) {
            case AscendC::Reg::MemType::VEC_ALL: return {VectorStore, VectorLoad};
            case AscendC::Reg::MemType::SCALAR_ALL: return {ScalarStore, ScalarLoad};
            default: return {static_cast<isa::UbAccess>(type)};
        }
    };
    call.Record(isa::StepBarrier{kindsOf(from), kindsOf(to)});
}

void EndFunction() { CUBELAB_CALL("asc_vf_call").GetCore().IssuePostponed(); }

}  // namespace cubelab::sdk::vector::reg
