// Matrices in each pattern, stored by formulas that share nothing with the library's layouts.
#pragma once

#include "tensor_api/tensor.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {

namespace Te = AscendC::Te;
namespace Location = Te::Location;
using ND = Te::NDExtLayoutPtn;
using DN = Te::DNExtLayoutPtn;
using NZ = Te::NZLayoutPtn;
using ZN = Te::ZNLayoutPtn;
using Te::MakeCoord;
using Te::MakeShape;

enum class Storage { Nd, Dn, Nz, Zn };

template <class Pattern>
inline constexpr Storage STORAGE_OF = std::is_same_v<Pattern, NZ>   ? Storage::Nz
                                      : std::is_same_v<Pattern, ZN> ? Storage::Zn
                                      : std::is_same_v<Pattern, DN> ? Storage::Dn
                                                                    : Storage::Nd;

struct Frame {
    Storage storage;
    int64_t rows;
    int64_t columns;
    int64_t c0;

    /// NZ is an array (columns / C0, rows / 16, 16, C0), and ZN is NZ of the transpose.
    int64_t At(int64_t row, int64_t column) const
    {
        switch (storage) {
            case Storage::Nd: return row * columns + column;
            case Storage::Dn: return column * rows + row;
            case Storage::Nz: return (column / c0 * RoundUp(rows, 16) + row) * c0 + column % c0;
            default: return (row / c0 * RoundUp(columns, 16) + column) * c0 + row % c0;
        }
    }

    int64_t Elements() const
    {
        return storage == Storage::Nz   ? RoundUp(rows, 16) * RoundUp(columns, c0)
               : storage == Storage::Zn ? RoundUp(rows, c0) * RoundUp(columns, 16)
                                        : rows * columns;
    }
};

struct Part {
    int64_t row;
    int64_t column;
    int64_t rows;
    int64_t columns;
};

template <class Pattern, class Trait = void, class T, class... Extents>
auto InGm(const Gm<T>& memory, Extents... extents)
{
    return Te::MakeTensor(
        Te::MakeMemPtr<Location::GM>(&memory[0]),
        Te::MakeFrameLayout<Pattern, std::conditional_t<std::is_void_v<Trait>, T, Trait>>(int64_t{extents}...));
}

template <class Place, class Pattern, class T, class Trait = T, class... Extents>
auto OnChip(uint64_t address, Extents... extents)
{
    return Te::MakeTensor(Te::MakeMemPtr<Place, T>(address), Te::MakeFrameLayout<Pattern, Trait>(int64_t{extents}...));
}

template <class T = float, class... Extents>
auto InL0C(Extents... extents)
{
    return OnChip<Location::L0C, NZ, T, Te::_16>(0, extents...);
}

template <class Tensor>
auto Cut(const Tensor& tensor, const Part& part)
{
    return tensor.Slice(MakeCoord(part.row, part.column), MakeShape(part.rows, part.columns));
}

/// One copy, finished before whatever follows.
template <class Operation, class... Operands>
void Move(const Operands&... operands)
{
    Te::Copy(Te::MakeCopy(Operation{}), operands...);
    AscendC::PipeBarrier<PIPE_ALL>();
}

template <class Trait = Te::MmadTraitDefault, class... Operands>
void Multiply(const Te::MmadParams& params, const Operands&... operands)
{
    Te::Mmad(Te::MakeMmad(Te::MmadOperation{}, Trait{}).with(params), operands...);
    AscendC::PipeBarrier<PIPE_ALL>();
}

template <class T>
std::vector<T> PeekAt(AscendC::TPosition position, size_t count, uint32_t address = 0)
{
    return Peek(AscendC::LocalTensor<T>(position, address, count));
}

/// Runs on the architecture that the test was compiled for.
class Route : public testing::Test {
protected:
    Route() { UseChip(__NPU_ARCH__ == 2201 ? "910B3" : "950PR"); }

    int Between(int low, int high) { return test::Between(random_, low, high); }

    std::mt19937 random_{1};
};

}  // namespace cubelab::test
