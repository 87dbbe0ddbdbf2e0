#include "sdk/high_level/quant/chain.h"

#include <map>

#include "model/execute/vector/compute.h"
#include "model/isa/vector_footprint.h"
#include "model/isa/vector_function.h"

namespace cubelab::sdk::high_level {

namespace {

using Block = Chain::Block;
using Link = Chain::Link;
using isa::StepOperand;

/// Calls `visit` with pieces of at most `lanes` elements: whole rows, or parts of one.
template <class Visit>
void ForEachPiece(const Block& block, int64_t lanes, Visit visit)
{
    const int64_t columns = std::clamp<int64_t>(block.to.columns, 1, lanes);
    for (int64_t row = 0; row < block.to.rows; row += lanes / columns) {
        for (int64_t column = 0; column < block.to.columns; column += columns) {
            const auto cut = [&](const Matrix& all) { return all.Rows(row, lanes / columns).Columns(column, columns); };
            Block piece = {cut(block.to), cut(block.from), block.with};
            for (Source& source : piece.with) {
                if (auto* matrix = std::get_if<Matrix>(&source)) {
                    *matrix = cut(*matrix);
                }
            }
            visit(piece);
        }
    }
}

/// `placeOf` says where the results of a type lie, but for the last.
template <class PlaceOf>
void RunInMemory(const Sequence& call, std::span<const Link> links, const Block& block, PlaceOf placeOf)
{
    Matrix from = block.from;
    for (const Link& link : links) {
        const Matrix to = &link == &links.back() ? block.to : placeOf(link.to);
        link.row ? call.Compute(*link.row, to, from, block.with[link.with])
                 : call.Move(to, from, link.conversion.rounding);
        from = to;
    }
}

/// Writes the steps of a register function. One of them stands for several rounds of the card's loop.
class StepWriter {
public:
    StepWriter(const Sequence& call, std::span<const Link> links) : call_(call), links_(links)
    {
        program_->registerBytes = int64_t{SLOTS} * SLOT_BYTES;
    }

    void Add(const Block& block)
    {
        // The executor has room for one register's lanes of an operand that it must pack first.
        bool isPacked = block.to.columns >= isa::REGISTER_BYTES;
        bool fits = true;
        const auto note = [&](std::vector<isa::StepRegion>& regions, const Matrix& matrix) {
            for (const Access& access : Describe(isa::VectorMap{.lanes = matrix.Lanes(), .to = matrix.Laid()})) {
                regions.push_back({access.region, call_.Site()});
            }
            isPacked = isPacked && matrix.step == 1 && Bits(matrix.start.type) >= 8;
            fits = fits && matrix.Bytes() <= call_.Arch().Capacity(Space::UB);
        };
        note(program_->writes, block.to);
        note(program_->reads, block.from);
        for (const Source& source : block.with) {
            if (const auto* matrix = std::get_if<Matrix>(&source)) {
                note(program_->reads, *matrix);
            }
        }
        // The bounds check stops a call with a block that does not fit.
        if (fits) {
            const int64_t lanes = isPacked ? std::min(block.to.columns, PACKED_LANES) : isa::REGISTER_BYTES;
            if (program_->steps.empty()) {
                program_->steps.reserve(links_.size() * DivideUp(block.to.rows * block.to.columns, lanes));
            }
            ForEachPiece(block, lanes, [&](const Block& piece) { AddSteps(piece); });
        }
    }

    void Issue() const
    {
        auto& registers = call_.Regs().highLevelRegisters;
        registers = registers ? registers : std::make_shared<std::vector<std::byte>>();
        call_.Issue(isa::VectorFunction{program_, registers}, Pipe::V);
    }

private:
    static constexpr int64_t PACKED_LANES = cubelab::vector::BATCH_LANES;
    static constexpr int32_t SLOT_BYTES = PACKED_LANES * sizeof(float);
    static constexpr int SLOTS = 3;  // two take turns with the results, and the last holds a second source

    static StepOperand InSlot(int64_t slot, DType type)
    {
        return {isa::LaneOperand::Elements({.type = type}, 1, 0), static_cast<int32_t>(slot * SLOT_BYTES),
                StepOperand::Home::Registers};
    }

    /// Each row is one block of lanes.
    static StepOperand InUb(const Matrix& matrix)
    {
        const DType type = matrix.start.type;
        const int64_t pitch = matrix.rows > 1 ? matrix.pitch : matrix.columns * matrix.step;
        return {{static_cast<int32_t>(matrix.step * Bits(type)), static_cast<int32_t>(BytesOf(type, pitch)),
                 static_cast<uint16_t>(matrix.columns), static_cast<uint16_t>(Bits(type))},
                static_cast<int32_t>(matrix.start.address),
                StepOperand::Home::Ub};
    }

    static isa::Formula Casting(DType from, DType to, isa::Conversion conversion = {})
    {
        conversion.saturatesFloats =
            (IsFloat(from) && Bits(from) >= 16) || (from == DType::Fp8E8M0 && to == DType::Fp16);
        return {.to = to, .from = {from}, .conversion = conversion};
    }

    void AddSteps(const Block& piece)
    {
        const auto add = [&](const isa::Formula& formula, const StepOperand& to, const StepOperand& a,
                             const StepOperand& b = {}) {
            program_->steps.push_back({.formula = formula,
                                       .to = to,
                                       .from = {a, b},
                                       .lanes = static_cast<int16_t>(piece.to.rows * piece.to.columns),
                                       .clears = to.home == StepOperand::Home::Registers,
                                       .site = call_.Site()});
            return to;
        };
        StepOperand value = InUb(piece.from);
        for (const Link& link : links_) {
            // The host rounds a float as it stores it, so the last cast needs no step of its own.
            const Link& last = links_.back();
            const bool ends = &link == &last || (&link + 1 == &last && link.row && !last.row && link.to == DType::Fp32);
            const StepOperand to = ends ? InUb(piece.to) : InSlot((&link - links_.data()) % 2, link.to);
            if (!link.row) {
                value = add(Casting(link.from, link.to, link.conversion), to, value);
                continue;
            }
            isa::Formula formula = {
                .to = link.to, .from = {link.to, link.to}, .conversion = call_.ArithmeticTo(link.to)};
            call_.Specify(formula, FactsOf(*link.row), link.to, link.to);
            StepOperand other;
            if (const auto* matrix = std::get_if<Matrix>(&piece.with[link.with])) {
                other = InUb(*matrix);
                if (const DType type = matrix->start.type; link.to == DType::Fp32 || link.to == type) {
                    formula.from[1] = type;
                } else {
                    other = add(Casting(type, link.to), InSlot(SLOTS - 1, link.to), other);
                }
            } else {
                formula.scalar = PatternIn(link.to, std::get<double>(piece.with[link.with]));
            }
            if (ends && &link != &last) {
                formula.to = last.to;
                formula.conversion = Casting(last.from, last.to, last.conversion).conversion;
                ++formula.cycles;
            }
            value = add(formula, to, value, other);
            if (ends) {
                return;
            }
        }
    }

    const Sequence& call_;
    std::span<const Link> links_;
    std::shared_ptr<isa::RegisterProgram> program_ = std::make_shared<isa::RegisterProgram>();
};

}  // namespace

void Chain::RunInRegisters(const Sequence& call, std::span<const Block> blocks) const
{
    StepWriter writer(call, links_);
    for (const Block& block : blocks) {
        writer.Add(block);
    }
    if (!blocks.empty()) {
        writer.Issue();
    }
}

void Chain::RunInWorkBuffer(const Sequence& call, std::span<const Block> blocks, const WorkBuffer& given,
                            int64_t leastBytes) const
{
    constexpr int64_t UNIT = C0(DType::Fp16);
    // Each type has a part of the buffer, which starts after this many bytes for each lane.
    std::map<DType, int64_t> parts;
    int64_t laneBytes = 0;
    for (const Link& link : std::span(links_).first(links_.size() - 1)) {
        laneBytes += parts.try_emplace(link.to, laneBytes).second ? BytesOf(link.to, 1) : 0;
    }
    const std::optional<WorkBuffer> work = call.Take(given, DType::Uint8, std::max(leastBytes, UNIT * laneBytes));
    if (!work) {
        return;
    }
    for (const Block& block : blocks) {
        const int64_t lanes = std::min(work->bytes / std::max<int64_t>(laneBytes, 1) / UNIT * UNIT,
                                       RoundUp(block.to.rows * block.to.columns, UNIT));
        for (const Matrix& operand : {block.to, block.from}) {
            call.RequireApart(*work, lanes * laneBytes, operand.start, operand.Bytes());
        }
        ForEachPiece(block, std::max(lanes, UNIT), [&](const Block& piece) {
            RunInMemory(call, links_, piece, [&](DType type) {
                Operand start = work->start + lanes * parts[type];
                start.type = type;
                return Matrix{start, piece.to.rows, piece.to.columns};
            });
        });
    }
}

void Chain::RunInDestination(const Sequence& call, std::span<const Block> blocks) const
{
    for (const Block& block : blocks) {
        RunInMemory(call, links_, block, [&](DType /*type*/) { return block.to; });
    }
}

}  // namespace cubelab::sdk::high_level
