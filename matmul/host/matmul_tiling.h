// The host's side of the high-level Matmul. A setter returns 0, or -1 for a value that it cannot take.
#pragma once

#include <iostream>

#include "matmul/host/tiling_search.h"
#include "matmul/host/tiling_types.h"
#include "sdk/host/tiling/matmul.h"
#include "tiling/hardware.h"

namespace matmul_tiling {

class MatmulApiTilingBase {
    using Axis = AscendC::CubelabMatmul::AxisRequest;

public:
    MatmulApiTilingBase() : MatmulApiTilingBase(*platform_ascendc::PlatformAscendCManager::GetInstance()) {}

    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
        : chip_(Blaze::Tiling::QueryHardware(platform))
    {
        platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, chipUb_);
        SetBufferSpace();
    }

    explicit MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase()
    {
        chip_.l1 = platform.l1Size;
        chip_.l0A = platform.l0ASize;
        chip_.l0B = platform.l0BSize;
        chip_.l0C = platform.l0CSize;
        chipUb_ = platform.ubSize;
        SetBufferSpace();
    }

    virtual ~MatmulApiTilingBase() = default;

    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool isTrans = false)
    {
        return Set(a_, {position, format, type, isTrans});
    }

    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool isTrans = false)
    {
        return Set(b_, {position, format, type, isTrans});
    }

    int32_t SetCType(TPosition position, CubeFormat format, DataType type) { return Set(c_, {position, format, type}); }
    int32_t SetBiasType(TPosition position, CubeFormat format, DataType type)
    {
        return Set(bias_, {position, format, type});
    }

    /// Exponents take the same room in L1 in every format.
    int32_t SetScaleAType(TPosition /*position*/, CubeFormat /*format*/, bool /*isTrans*/ = false) { return 0; }
    int32_t SetScaleBType(TPosition /*position*/, CubeFormat /*format*/, bool /*isTrans*/ = true) { return 0; }

    /// -1 stands for the extent of SetOrgShape.
    int32_t SetShape(int32_t m, int32_t n, int32_t k)
    {
        request_.problem.m = m;
        request_.problem.n = n;
        request_.problem.k = k;
        return 0;
    }

    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }

    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb)
    {
        return Assign({&tiling_.M, &tiling_.N, &tiling_.Ka, &tiling_.Kb}, {m, n, ka, kb});
    }

    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        auto& t = tiling_;
        return Assign({&t.ALayoutInfoB, &t.ALayoutInfoS, &t.ALayoutInfoN, &t.ALayoutInfoG, &t.ALayoutInfoD},
                      {b, s, n, g, d});
    }

    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        auto& t = tiling_;
        return Assign({&t.BLayoutInfoB, &t.BLayoutInfoS, &t.BLayoutInfoN, &t.BLayoutInfoG, &t.BLayoutInfoD},
                      {b, s, n, g, d});
    }

    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        auto& t = tiling_;
        return Assign({&t.CLayoutInfoB, &t.CLayoutInfoS1, &t.CLayoutInfoN, &t.CLayoutInfoG, &t.CLayoutInfoS2},
                      {b, s, n, g, d});
    }

    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k)
    {
        const int32_t batch = std::max(batchA, batchB);
        return SetALayout(batchA, m, 1, 1, k) | SetBLayout(batchB, n, 1, 1, k) | SetCLayout(batch, m, 1, 1, n) |
               SetBatchNum(batch);
    }

    int32_t SetBatchNum(int32_t batch) { return Assign({&tiling_.BatchNum}, {batch}); }

    int32_t EnableBias(bool isBias = false) { return Keep(tiling_.isBias, isBias); }
    int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
    int32_t SetDequantType(DequantType type)
    {
        return Keep(request_.problem.channelScales, type == DequantType::TENSOR);
    }
    int32_t SetMadType(MatrixMadType type) { return Keep(request_.problem.microScales, type == MatrixMadType::MXMODE); }
    int32_t SetTraverse(MatrixTraverse order) { return Keep(request_.alongN, order == MatrixTraverse::FIRSTN); }
    int32_t SetSparse(bool isSparse = false) { return Keep(request_.sparse, isSparse); }

    /// An extent that is not whole fractals is not taken, nor are those after it. Programs go on regardless.
    int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1)
    {
        const auto fix = [](Axis& axis, int64_t base, int64_t unit) {
            const bool whole = base > 0 && base % unit == 0;
            axis.base = whole ? base : axis.base;
            return whole || base == -1;
        };
        using Blaze::Tiling::FRACTAL_ROWS;
        const bool taken = fix(request_.m, baseM, FRACTAL_ROWS) && fix(request_.n, baseN, FRACTAL_ROWS) &&
                           fix(request_.k, baseK, a_.Bits() == 0 ? 1 : a_.Matrix().C0());
        return taken ? 0 : -1;
    }

    int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                          int32_t minK = -1)
    {
        return SetAxes(&Axis::mostBase, maxM, maxN, maxK) | SetAxes(&Axis::leastBase, minM, minN, minK);
    }

    /// In bytes; -1 is all that the chip has.
    int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1)
    {
        const auto limit = [](int64_t given, int64_t all) { return given < 0 ? all : std::min(given, all); };
        request_.hardware = chip_;
        request_.hardware.l1 = limit(l1Size, chip_.l1);
        request_.hardware.l0C = limit(l0CSize, chip_.l0C);
        request_.hardware.biasTable = limit(btSize, chip_.biasTable);
        ub_ = limit(ubSize, chipUb_);
        return std::min({l1Size, l0CSize, ubSize, btSize}) < -1 ? -1 : 0;
    }

    /// The vendor documents this call as reserved, so it has no effect.
    int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*transND2NZ*/ = true,
                            bool /*transNZ2ND*/ = true)
    {
        return 0;
    }

    /// The same tiling serves every template, so only the order counts.
    void SetMatmulConfigParams(const MatmulConfigParams& params)
    {
        cubelab::sdk::matmul::CheckConfigType(params.mmConfigType);
        if (params.traverse != MatrixTraverse::NOSET) {
            SetTraverse(params.traverse);
        }
    }

    void SetMatmulConfigParams(int32_t configType = 1, bool cachesUb = false, ScheduleType schedule = {},
                               MatrixTraverse order = {}, bool convertsInUb = false)
    {
        SetMatmulConfigParams(MatmulConfigParams(configType, cachesUb, schedule, order, convertsInUb));
    }

    /// On failure it prints the reason to standard error, returns -1 and leaves `tiling` alone.
    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling)
    {
        hasTried_ = true;
        AscendC::tiling::TCubeTiling chosen = tiling_;
        if (const std::string refusal = Choose(chosen); !refusal.empty()) {
            std::cerr << "MatmulApi Tiling: " << refusal << '\n';
            return -1;
        }
        if (request_.splitsK && chosen.singleCoreK < Problem(chosen).k) {
            cubelab::sdk::matmul::CheckSplitK(c_.position == TPosition::GM, chosen.isBias != 0);
        }
        tiling = chosen_ = chosen;
        return 0;
    }

    int64_t GetTiling(optiling::TCubeTiling& tiling)
    {
        AscendC::tiling::TCubeTiling chosen;
        if (GetTiling(chosen) != 0) {
            return -1;
        }
#define CUBELAB_MATMUL_COPY(name) tiling.set_##name(chosen.name);
        CUBELAB_MATMUL_TILING_FIELDS(CUBELAB_MATMUL_COPY)
#undef CUBELAB_MATMUL_COPY
        return 0;
    }

    int32_t GetBaseM() const { return Chosen("GetBaseM").baseM; }
    int32_t GetBaseN() const { return Chosen("GetBaseN").baseN; }
    int32_t GetBaseK() const { return Chosen("GetBaseK").baseK; }

    /// This Matmul places its buffers in one way only.
    bool EnableL1BankConflictOptimise() const { return false; }

protected:
    const AscendC::tiling::TCubeTiling& Chosen(const char* api) const
    {
        cubelab::sdk::matmul::CheckResultIsReady(api, hasTried_);
        return chosen_;
    }

    int32_t SetAxes(int64_t Axis::* field, int32_t m, int32_t n, int32_t k)
    {
        request_.m.*field = m;
        request_.n.*field = n;
        request_.k.*field = k;
        return 0;
    }

    int32_t GetCores(int32_t& dim, int32_t& mDim, int32_t& nDim) const
    {
        if (Chosen("GetCoreNum").usedCoreNum == 0) {
            return -1;
        }
        const Blaze::Tiling::GemmProblem problem = Problem(chosen_);
        dim = chosen_.usedCoreNum;
        mDim = Blaze::Tiling::DivideUp(problem.m, chosen_.singleCoreM);
        nDim = Blaze::Tiling::DivideUp(problem.n, chosen_.singleCoreN);
        return 0;
    }

    AscendC::CubelabMatmul::TilingRequest request_;
    AscendC::tiling::TCubeTiling chosen_;
    int32_t cores_ = 1;

private:
    struct Operand {
        TPosition position = TPosition::GM;
        CubeFormat format = CubeFormat::ND;
        DataType type = DataType::DT_FLOAT;
        bool transposed = false;

        /// 0 for a type that no matrix has.
        uint32_t Bits() const
        {
            switch (type) {
                case DataType::DT_FLOAT:
                case DataType::DT_INT32: return 32;
                case DataType::DT_FLOAT16:
                case DataType::DT_BF16:
                case DataType::DT_BFLOAT16: return 16;
                case DataType::DT_INT8:
                case DataType::DT_UINT8:
                case DataType::DT_HIFLOAT8:
                case DataType::DT_FLOAT8_E4M3FN:
                case DataType::DT_FLOAT8_E5M2: return 8;
                case DataType::DT_INT4:
                case DataType::DT_FLOAT4_E2M1:
                case DataType::DT_FLOAT4_E1M2: return 4;
                default: return 0;
            }
        }

        Blaze::Tiling::Matrix Matrix() const
        {
            return {Bits(), AscendC::CubelabMatmul::FormatFrom(format == CubeFormat::NZ,
                                                               format == CubeFormat::COLUMN_MAJOR, transposed)};
        }

        bool InUb() const { return position >= TPosition::VECIN && position <= TPosition::VECCALC; }
    };

    static int32_t Set(Operand& operand, const Operand& given)
    {
        operand = given;
        return given.Bits() == 0 ? -1 : 0;
    }

    template <class Field, class Value>
    static int32_t Keep(Field& field, Value value)
    {
        field = value;
        return 0;
    }

    /// Takes the values only if all are positive.
    static int32_t Assign(std::initializer_list<int32_t*> fields, std::initializer_list<int32_t> values)
    {
        if (std::min(values) <= 0) {
            return -1;
        }
        const int32_t* value = values.begin();
        for (int32_t* field : fields) {
            *field = *value++;
        }
        return 0;
    }

    Blaze::Tiling::GemmProblem Problem(const AscendC::tiling::TCubeTiling& tiling) const
    {
        Blaze::Tiling::GemmProblem problem = request_.problem;
        problem.m = problem.m > 0 ? problem.m : tiling.M;
        problem.n = problem.n > 0 ? problem.n : tiling.N;
        problem.k = problem.k > 0 ? problem.k : std::min(tiling.Ka, tiling.Kb);
        problem.a = a_.Matrix();
        problem.b = b_.Matrix();
        problem.c = c_.Matrix();
        problem.biasBits = tiling.isBias != 0 ? bias_.Bits() : 0;
        return problem;
    }

    std::string Choose(AscendC::tiling::TCubeTiling& tiling) const
    {
        AscendC::CubelabMatmul::TilingRequest request = request_;
        const Blaze::Tiling::GemmProblem& problem = request.problem = Problem(tiling);
        if (std::min({problem.m, problem.n, problem.k}) <= 0) {
            return "M, N and K must be positive: call SetShape and SetOrgShape";
        }
        if (a_.Bits() == 0 || a_.Bits() != b_.Bits() || c_.Bits() == 0 || bias_.Bits() == 0) {
            return "A and B must have types of one width, and every matrix a type that the cube takes";
        }
        if (request.sparse && (a_.type != DataType::DT_INT8 || b_.type != DataType::DT_INT8)) {
            return "SetSparse needs an A and a B of DT_INT8";
        }
        if (tiling.M == 0) {
            tiling.M = problem.m;
            tiling.N = problem.n;
            tiling.Ka = tiling.Kb = problem.k;
        }
        // The kernel shares batches among cores itself. A tile in UB leaves room for a second, to compute into.
        request.hardware.cores = tiling.BatchNum > 0 && !request.FixesPart() ? 1 : cores_;
        request.tileBytes = c_.InUb() ? ub_ / 2 : request.tileBytes;
        tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
        tiling.mxTypePara = problem.microScales ? 0x01010101 : 0;
        return AscendC::CubelabMatmul::TilingSearch(request).Run(tiling);
    }

    Blaze::Tiling::Hardware chip_;
    uint64_t chipUb_ = 0;
    int64_t ub_ = 0;
    bool hasTried_ = false;  // GetTiling
    AscendC::tiling::TCubeTiling tiling_;
    Operand a_, b_, c_, bias_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
    using Axis = AscendC::CubelabMatmul::AxisRequest;

public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    /// The cores that call Matmul: vector cores in a mixed kernel.
    int32_t SetDim(int32_t dim)
    {
        cores_ = dim > 0 ? dim : cores_;
        return dim > 0 ? 0 : -1;
    }

    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return SetAxes(&Axis::single, m, n, k); }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return SetAxes(&Axis::alignment, m, n, k); }

    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                           int32_t minN = -1, int32_t minK = -1)
    {
        return SetAxes(&Axis::most, maxM, maxN, maxK) | SetAxes(&Axis::least, minM, minN, minK);
    }

    void EnableMultiCoreSplitK(bool splits) { request_.splitsK = splits; }
    void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }

    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const
    {
        m = Chosen("GetSingleShape").singleCoreM;
        n = chosen_.singleCoreN;
        k = chosen_.singleCoreK;
        return chosen_.usedCoreNum == 0 ? -1 : 0;
    }

    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const { return GetCores(dim, mDim, nDim); }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1)
    {
        return SetAxes(&AscendC::CubelabMatmul::AxisRequest::single, m, n, k);
    }

    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM, int32_t& batchCoreN) const
    {
        batchCoreM = batchCoreN = 1;
        return GetCores(dim, mDim, nDim);
    }
};

}  // namespace matmul_tiling

inline int32_t MatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                                     matmul_tiling::SysTilingTempBufSize& sizes)
{
    sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
    return 0;
}

inline int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes)
{
    sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};
    return 0;
}

inline constexpr auto& MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
inline constexpr auto& BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
