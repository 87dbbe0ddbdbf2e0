#include "sdk/high_level/sequence.h"

#include "model/isa/leftovers.h"
#include "model/rules/high_level.h"
#include "sdk/ascendc/queue.h"

namespace cubelab::sdk::high_level {

namespace {

/// The end of UB holds a message to the cube core (observed).
constexpr int64_t MESSAGE_BYTES = 128;
constexpr int64_t BYTES_WITHOUT_A_PIPE = 8 * KIB;

}  // namespace

Sequence::~Sequence()
{
    if (refusal_) {
        GetCore().Fail(std::move(*refusal_), Site());
    }
    if (used_.isTaken && !used_.isSpared && used_.bytes > 0) {
        Issue(isa::Discard({used_.start, used_.bytes}, Site()), Pipe::V);
        Barrier();
    }
}

int64_t Sequence::Counted(int64_t count) const
{
    Registers& registers = Regs();
    const auto before = std::pair(registers.vectorMask, registers.vectorMaskCounts);
    const int64_t total = LanesOf(vector::Count(count), 1).Total();
    if (HasRegisters()) {
        std::tie(registers.vectorMask, registers.vectorMaskCounts) = before;
    }
    return total;
}

void Sequence::RequireApart(const WorkBuffer& work, int64_t usedBytes, const Operand& operand, int64_t bytes) const
{
    const int64_t begin = std::max(work.start.address, operand.address);
    const int64_t end = std::min(work.start.address + std::min(work.bytes, usedBytes), operand.address + bytes);
    used_.start = work.start;
    used_.bytes = std::max(used_.bytes, std::min(work.bytes, usedBytes));
    used_.isSpared |= begin < end;  // it may hold a result
    Expect(!work.isGiven || begin >= end, HasRegisters() ? rules::WORK_APART_IN_REGISTERS : rules::WORK_APART,
           "has a work buffer that overlaps its source or its destination");
}

void Sequence::ExpectApartOrInPlace(const Matrix& to, const Matrix& from) const
{
    Expect(to.start.address == from.start.address || !to.Overlaps(from), rules::RESULT_PARTLY_ON_SOURCE,
           "has a destination at UB {:#x} that partly overlaps its source at {:#x}", to.start.address,
           from.start.address);
}

std::optional<WorkBuffer> Sequence::Take(WorkBuffer work, DType type, int64_t leastBytes) const
{
    if (!work.isGiven) {
        const int64_t end = Arch().Capacity(Space::UB) - MESSAGE_BYTES;
        int64_t begin = end - BYTES_WITHOUT_A_PIPE;
        if (Regs().pipe != nullptr) {
            begin = std::clamp<int64_t>(Regs().pipe->Pool().usedBytes[static_cast<int>(Space::UB)], 0, end);
        } else {
            Warn(FindingKind::State, "has no work buffer, and no TPipe to take one from; here it uses the end of UB",
                 "give it a LocalTensor<uint8_t> to work in");
        }
        work.start = {.address = begin, .space = Space::UB};
        work.bytes = end - begin;
    }
    if (!Insist(work.bytes >= leastBytes, work.isGiven ? rules::WORK_SIZE : rules::WORK_FROM_PIPE,
                "needs a work buffer of at least {} bytes, and {} {}", leastBytes,
                work.isGiven ? "is given" : "its TPipe has left", work.bytes)) {
        return std::nullopt;
    }
    if (work.start.address % BLOCK_BYTES != 0) {
        Fail(FindingKind::Alignment, fmt::format("has its work buffer at UB {:#x}", work.start.address),
             "start it at a multiple of 32 bytes");
    }
    work.start = PlacedInUb(work.start, "its work buffer");
    work.start.type = type;
    used_.isTaken = true;
    return work;
}

}  // namespace cubelab::sdk::high_level
