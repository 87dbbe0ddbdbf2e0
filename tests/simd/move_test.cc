#include <array>

#include "tests/simd/path_test.h"

namespace cubelab::simd {
namespace {

using Move = PathTest;

TEST_P(Move, NdToNzPlacesBlocksAndZeroesTheRestOfTheLast)
{
    for (int round = 0; round < 200; ++round) {
        NdToNzJob job = {.rows = Between(1, 40), .rowBytes = round % 4 == 0 ? 32 * Between(1, 6) : Between(1, 200)};
        const int64_t blocks = DivideUp(job.rowBytes, 32);
        const bool rowsAreOuter = round % 3 == 0;
        const int64_t inner = 32 + Gap();
        const int64_t outer = inner * (rowsAreOuter ? blocks : job.rows) + Gap();
        job.toRowStride = rowsAreOuter ? outer : inner;
        job.toColumnStride = rowsAreOuter ? inner : outer;
        job.fromRowStride = round % 10 == 0 ? 0 : job.rowBytes + Gap();
        const Operand from((job.rows - 1) * job.fromRowStride + job.rowBytes, random_);
        const Operand to((job.rows - 1) * job.toRowStride + (blocks - 1) * job.toColumnStride + 32, random_);
        job.from = from.Data();
        job.to = to.Data();

        Bytes expected = to.Copy();
        for (int64_t row = 0; row < job.rows; ++row) {
            for (int64_t at = 0; at < blocks * 32; ++at) {
                expected[row * job.toRowStride + at / 32 * job.toColumnStride + at % 32] =
                    at < job.rowBytes ? job.from[row * job.fromRowStride + at] : std::byte{0};
            }
        }
        NdToNz(job);
        ASSERT_TRUE(to.Equals(expected)) << job.rows << " rows of " << job.rowBytes << " bytes";
    }
}

/// Moves one grid point a nibble at a time.
void MovePoint(const FractalJob& job, std::byte* to, const std::byte* from)
{
    const int bits = job.transposeBits;
    if (bits == 0) {
        std::memcpy(to, from, 512);
        return;
    }
    const auto firstNibble = [&](int row, int column, int64_t partStride) {
        const int part = bits == 32 ? column / 8 : row / 16;
        return 2 * (part * partStride + row % 16 * 32) + column * bits / 4 % 64;
    };
    const int side = bits == 32 ? 16 : 256 / bits;
    for (int cell = 0; cell < side * side; ++cell) {
        for (int nibble = 0; nibble < bits / 4; ++nibble) {
            const int64_t source = firstNibble(cell / side, cell % side, job.fromPartStride) + nibble;
            const int64_t target = firstNibble(cell % side, cell / side, job.toPartStride) + nibble;
            const std::byte value = (from[source / 2] >> (source % 2 * 4)) & std::byte{15};
            to[target / 2] = (to[target / 2] & std::byte(target % 2 == 0 ? 0xf0 : 0x0f)) | value << (target % 2 * 4);
        }
    }
}

TEST_P(Move, FractalsAreCopiedOrTransposed)
{
    constexpr std::pair<int, int> BITS_AND_PARTS[] = {{0, 1}, {4, 4}, {8, 2}, {16, 1}, {32, 2}};
    for (int round = 0; round < 100; ++round) {
        const auto [bits, parts] = BITS_AND_PARTS[round % 5];
        const int64_t counts[] = {Between(1, 3), Between(1, 3), parts};
        // Nests the three axes in a random order, and gives the bytes that they span.
        const auto layOut = [&](std::array<int64_t*, 3> strides) {
            int64_t span = 512;
            const int64_t innermost = Between(0, 2);
            for (int64_t axis = innermost; axis < innermost + 3; ++axis) {
                *strides[axis % 3] = span + Gap();
                span += (counts[axis % 3] - 1) * *strides[axis % 3];
            }
            return span;
        };
        FractalJob job = {.outer = {counts[0]}, .inner = {counts[1]}, .transposeBits = bits};
        const Operand from(layOut({&job.outer.fromStride, &job.inner.fromStride, &job.fromPartStride}), random_);
        const Operand to(layOut({&job.outer.toStride, &job.inner.toStride, &job.toPartStride}), random_);
        job.from = from.Data();
        job.to = to.Data();

        Bytes expected = to.Copy();
        for (int64_t i = 0; i < job.outer.count; ++i) {
            for (int64_t j = 0; j < job.inner.count; ++j) {
                MovePoint(job, &expected[i * job.outer.toStride + j * job.inner.toStride],
                          job.from + i * job.outer.fromStride + j * job.inner.fromStride);
            }
        }
        MoveFractals(job);
        ASSERT_TRUE(to.Equals(expected)) << bits << " bits, round " << round;
    }
}

CUBELAB_ON_EVERY_PATH(Move);

}  // namespace
}  // namespace cubelab::simd
