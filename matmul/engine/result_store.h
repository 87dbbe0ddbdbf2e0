// Fixpipe takes a tile from L0C to its target, converting it on the way.
#pragma once

#include "cube/store.h"
#include "matmul/job.h"

namespace AscendC::CubelabMatmul {

template <class Types>
class ResultStore {
    using Layout = ResultLayout<Types>;
    using C = typename Types::C::T;
    using Sum = typename Types::Sum;

    static constexpr CO2Layout FORMAT = Layout::FRACTAL   ? CO2Layout::NZ
                                        : Layout::COLUMNS ? CO2Layout::COLUMN_MAJOR
                                                          : CO2Layout::ROW_MAJOR;
    static constexpr auto MODES = Cube::CONVERSIONS<C, Sum>;

public:
    /// `scales` is where this tile's quantisation vector is in L1, if the job has one.
    CUBELAB_MATMUL_INLINE static void Store(const Job& job, const Tile& tile, int64_t sums, const Target& target,
                                            int64_t scales, uint8_t unitFlag)
    {
        const int64_t pitch = target.pitch != 0 ? target.pitch : Layout::PitchOf(tile);
        const uint64_t address =
            target.address + (target.pitch != 0 ? Layout::Offset(tile.row, tile.column, pitch) : 0);
        ascendc_assert(!Layout::FRACTAL || target.pitch == 0 || tile.column % Layout::C0 == 0,
                       "a tile of an NZ C starts inside a fractal: make baseN a multiple of C0");
        const int64_t m = target.split == Split::Rows ? RoundUp(tile.m, 2) : tile.m;
        const int64_t n =
            Layout::FRACTAL ? RoundUp(tile.n, Smaller(Layout::C0, FRACTAL_ROWS)) : Layout::Columns(tile.n);
        auto params = Cube::StoreParams<FORMAT, C>(m, n, pitch);
        params.quantPre = ModeOf(job.quant.place);
        params.deqScalar = job.quant.place == Place::Constant ? job.quant.address : 0;
        static_assert(!ON_2201 || !Types::CONFIG.enableRelu, "enableRelu needs dav-3510");
        params.reluEn = Types::CONFIG.enableRelu;
        params.isChannelSplit = Layout::SPLITS_CHANNELS;
        params.unitFlag = unitFlag;

        const auto l0c = Cube::LocalAt<Te::Location::L0C, Sum>(sums);
        const auto drain = [&](const auto& result, auto toUb) CUBELAB_MATMUL_TRACED {
            constexpr const FixpipeConfig& CONFIG = Cube::FIXPIPE_CONFIG<FORMAT, decltype(toUb)::value>;
            if (params.quantPre != QuantMode_t::NoQuant && params.quantPre == MODES.perColumn) {
                Fixpipe<C, Sum, CONFIG>(result, l0c, Cube::LocalAt<Te::Location::L1, uint64_t>(scales), params);
            } else {
                Fixpipe<C, Sum, CONFIG>(result, l0c, params);
            }
        };
        if (target.place == Place::Gm) {
            SetAtomic(target.atomic);
            if constexpr (Types::Callbacks::DataCopyOutPtr != nullptr) {
                CallBack(job, params, address, sums, scales);
            } else {
                drain(Cube::GlobalAt<C>(reinterpret_cast<GM_ADDR>(address)), Std::false_type{});
            }
            if (target.atomic != 0) {
                SetAtomicNone();
            }
        } else if (target.place == Place::L1) {
            drain(Cube::LocalAt<Te::Location::L1, C>(address), Std::false_type{});
        } else if constexpr (!ON_2201) {
            params.subBlockId = target.subBlock != 0;
            params.dualDstCtl = static_cast<uint8_t>(target.split);
            params.dstStride /= target.split == Split::Columns && !Layout::FRACTAL ? 2 : 1;
            drain(Cube::LocalAt<Te::Location::UB, C>(address), Std::true_type{});
        } else {
            ascendc_assert(false, "a cube core of dav-2201 cannot write C to UB: call Matmul from a vector core");
        }
    }

private:
    CUBELAB_MATMUL_INLINE static QuantMode_t ModeOf(Place quant)
    {
        const QuantMode_t mode = quant == Place::None       ? MODES.plain
                                 : quant == Place::Constant ? MODES.scalar
                                                            : MODES.perColumn;
        const bool converts = mode != QuantMode_t::NoQuant;
        ascendc_assert(converts || quant == Place::None, "Fixpipe cannot quantise to this Matmul's type of C");
        constexpr bool KEEPS_TYPE = Std::is_same_v<C, Sum>;
        ascendc_assert(converts || KEEPS_TYPE, "this Matmul's type of C needs SetQuantScalar or SetQuantVector");
        return mode;
    }

    CUBELAB_MATMUL_INLINE static void SetAtomic(uint8_t atomic)
    {
        ascendc_assert(atomic <= 3, "enAtomic is 0, or 1 to add, 2 for the maximum or 3 for the minimum");
        if (atomic == 1) {
            SetAtomicAdd<C>();
        } else if (atomic == 2) {
            SetAtomicMax<C>();
        } else if (atomic == 3) {
            SetAtomicMin<C>();
        }
    }

    template <class Params>
    CUBELAB_MATMUL_INLINE static void CallBack(const Job& job, const Params& params, uint64_t address, int64_t sums,
                                               int64_t scales)
    {
        constexpr int64_t BLOCKS_PER_ROW = Cube::L0C_ROW_BYTES / BLOCK_BYTES;
        DataCopyOutParams out;
        out.cBurstNum = DivideUp(params.nSize, FRACTAL_ROWS);
        out.burstLen = params.mSize * BLOCKS_PER_ROW;
        out.srcStride = (params.srcStride - params.mSize) * BLOCKS_PER_ROW;
        out.dstStride = params.dstStride;
        out.oriNSize = params.nSize;
        out.quantScalar = params.deqScalar;
        out.cbufWorkspaceAddr = scales;
        Types::Callbacks::DataCopyOutPtr(
            reinterpret_cast<__gm__ void*>(address),
            LocalTensor<int8_t>(TPosition::CO1, sums, out.cBurstNum * params.srcStride * Cube::L0C_ROW_BYTES), &out,
            job.userInfo, job.userData);
    }
};

}  // namespace AscendC::CubelabMatmul
