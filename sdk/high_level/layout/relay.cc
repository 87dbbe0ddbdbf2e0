#include "sdk/high_level/layout/relay.h"

namespace cubelab::sdk::high_level {

std::optional<Relay> Relay::Through(const Sequence& call, const WorkBuffer& given, int64_t bytes, const Matrix& to,
                                    const Matrix& from)
{
    const std::optional<WorkBuffer> work = call.Take(given, to.start.type, bytes);
    if (!work) {
        return std::nullopt;
    }
    for (const Matrix& operand : {to, from}) {
        call.RequireApart(*work, bytes, operand.start, operand.Bytes());
    }
    return Relay(call, {work->start, 1, bytes / BytesOf(to.start.type, 1)});
}

void Relay::Copy(const Matrix& to, const Matrix& from, uint8_t cycles)
{
    const int64_t columns = std::clamp<int64_t>(to.columns, 1, room_.columns);
    const int64_t rows = room_.columns / columns;
    for (int64_t row = 0; row < to.rows; row += rows) {
        for (int64_t column = 0; column < to.columns; column += columns) {
            const auto cut = [&](const Matrix& all) { return all.Rows(row, rows).Columns(column, columns); };
            const Matrix piece = cut(to);
            const int64_t count = piece.rows * piece.columns;
            next_ = next_ + count > room_.columns ? 0 : next_;
            const Matrix held = {room_.At(0, next_), piece.rows, piece.columns};
            next_ += count;
            call_.Step({.lanes = piece.Lanes(), .to = held.Laid(), .from = {cut(from).Laid()}, .cycles = cycles});
            call_.Step({.lanes = piece.Lanes(), .to = piece.Laid(), .from = {held.Laid()}, .cycles = cycles});
        }
    }
}

}  // namespace cubelab::sdk::high_level
