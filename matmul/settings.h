// The calls that describe a product, and the Job that follows from them. None but those for UB issues an instruction.
#pragma once

#include "matmul/link.h"

namespace AscendC::CubelabMatmul {

template <class Types, Mode MODE>
class Settings {
    using SrcA = typename Types::A::T;
    using SrcB = typename Types::B::T;
    using BiasT = typename Types::Bias::T;

public:
    /// With constant tiling, `given` may be null.
    __aicore__ inline void Init(const TCubeTiling* given, TPipe* /*pipe*/ = nullptr)
    {
        static_assert(!Types::HAS_OWN_MODULES, "Matmul does not support policies of one's own that replace a module");
        tiling_ = given != nullptr ? *given : TCubeTiling{};
#define CUBELAB_MATMUL_PREFER_CONSTANT(name) tiling_.name = Types::TILING.name > 0 ? Types::TILING.name : tiling_.name;
        CUBELAB_MATMUL_TILING_FIELDS(CUBELAB_MATMUL_PREFER_CONSTANT)
#undef CUBELAB_MATMUL_PREFER_CONSTANT
        if constexpr (Types::TILING.baseM > 0 && Types::TILING.singleCoreM <= 0) {
            KeepCaching(given);
        }
        if (given != nullptr && given->singleCoreM > 0) {
            // Constant extents are upper bounds.
            tiling_.singleCoreM = Smaller(tiling_.singleCoreM, given->singleCoreM);
            tiling_.singleCoreN = Smaller(tiling_.singleCoreN, given->singleCoreN);
            tiling_.singleCoreK = Smaller(tiling_.singleCoreK, given->singleCoreK);
        }
        m_ = tiling_.singleCoreM;
        n_ = tiling_.singleCoreN;
        k_ = tiling_.singleCoreK;
        tiling_.M > 0 ? SetWhole(tiling_.M, tiling_.N, tiling_.Ka, tiling_.Kb, 0) : SetWhole(m_, n_, k_, k_, 0);
        history_ = {};
    }

    CUBELAB_MATMUL_INLINE void SetOrgShape(int orgM, int orgN, int orgK) { SetOrgShape(orgM, orgN, orgK, orgK); }

    /// `orgKc` is the N of C, if it differs from that of B.
    CUBELAB_MATMUL_INLINE void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0)
    {
        Check(Member::SetOrgShape, SetWhole(orgM, orgN, orgKa, orgKb, orgKc));
    }

    CUBELAB_MATMUL_INLINE void SetSingleShape(int singleM, int singleN, int singleK)
    {
        if (singleM != m_ || singleN != n_ || singleK != k_) {
            Check(Member::SetTail);
            history_.hasNewShape = true;
        }
        m_ = singleM;
        n_ = singleN;
        k_ = singleK;
    }

    CUBELAB_MATMUL_INLINE void SetTail(int tailM = -1, int tailN = -1, int tailK = -1)
    {
        SetSingleShape(tailM == -1 ? m_ : tailM, tailN == -1 ? n_ : tailN, tailK == -1 ? k_ : tailK);
    }

    __aicore__ inline void SetTensorA(const GlobalTensor<SrcA>& a, bool transposed = false) { Set(a_, a, transposed); }
    __aicore__ inline void SetTensorB(const GlobalTensor<SrcB>& b, bool transposed = false) { Set(b_, b, transposed); }

    __aicore__ inline void SetTensorA(const LocalTensor<SrcA>& a, bool transposed = false)
    {
        Set(a_, a, transposed, MostBytes<SrcA>(MostM(), MostK()));
    }

    __aicore__ inline void SetTensorB(const LocalTensor<SrcB>& b, bool transposed = false)
    {
        Set(b_, b, transposed, MostBytes<SrcB>(MostN(), MostK()));
    }

    /// Every element is this one.
    __aicore__ inline void SetTensorA(SrcA value) { SetConstant(a_, value); }
    __aicore__ inline void SetTensorB(SrcB value) { SetConstant(b_, value); }

    __aicore__ inline void SetTensorScaleA(const GlobalTensor<fp8_e8m0_t>& scales, bool transposed = false)
    {
        static_assert(Types::MICRO, "SetTensorScaleA needs MatmulTypeWithScale");
        Set(scaleA_, scales, transposed);
    }

    __aicore__ inline void SetTensorScaleB(const GlobalTensor<fp8_e8m0_t>& scales, bool transposed = true)
    {
        static_assert(Types::MICRO, "SetTensorScaleB needs MatmulTypeWithScale");
        Set(scaleB_, scales, transposed);
    }

    __aicore__ inline void SetTensorScaleA(const LocalTensor<fp8_e8m0_t>& scales, bool transposed = false)
    {
        static_assert(Types::MICRO, "SetTensorScaleA needs MatmulTypeWithScale");
        Set(scaleA_, scales, transposed, MostBytes<uint8_t>(MostM(), MostK() / Tiling::MX_GROUP + 1));
    }

    __aicore__ inline void SetTensorScaleB(const LocalTensor<fp8_e8m0_t>& scales, bool transposed = true)
    {
        static_assert(Types::MICRO, "SetTensorScaleB needs MatmulTypeWithScale");
        Set(scaleB_, scales, transposed, MostBytes<uint8_t>(MostN(), MostK() / Tiling::MX_GROUP + 1));
    }

    CUBELAB_MATMUL_INLINE void SetBias(const GlobalTensor<BiasT>& bias)
    {
        CheckBias();
        Replace(bias_, {InGm(bias), bias_.staging});
    }

    CUBELAB_MATMUL_INLINE void SetBias(const LocalTensor<BiasT>& bias)
    {
        CheckBias();
        const Source source = link_.Share(bias, bias_.staging, BytesOf<BiasT>(MostN()) * Larger(tiling_.BatchNum, 1));
        Replace(bias_, {source, bias_.staging});
    }

    __aicore__ inline void DisableBias() { bias_.source = {}; }
    __aicore__ inline void ClearBias() { DisableBias(); }

    CUBELAB_MATMUL_INLINE void SetQuantScalar(uint64_t scale)
    {
        Check(Member::SetQuantScalar);
        quant_.source = {scale, 0, Place::Constant};
    }

    CUBELAB_MATMUL_INLINE void SetQuantVector(const GlobalTensor<uint64_t>& scales)
    {
        Check(Member::SetQuantVector);
        quant_.source = InGm(scales);
    }

    CUBELAB_MATMUL_INLINE void SetQuantVector(const LocalTensor<uint64_t>& scales)
    {
        Check(Member::SetQuantVector);
        quant_.source = link_.Share(scales, quant_.staging, BytesOf<uint64_t>(MostN()));
    }

    /// `transMode` 1 rounds ties away from zero.
    CUBELAB_MATMUL_INLINE void SetHF32(bool enable = false, int32_t transMode = 0)
    {
        Check(Member::SetHF32, enable && !hf32_);
        hf32_ = enable;
        hf32TiesAway_ = transMode == 1;
    }

    CUBELAB_MATMUL_INLINE void SetUserDefInfo(uint64_t info)
    {
        Check(Member::SetUserDefInfo);
        userInfo_ = info;
    }

    CUBELAB_MATMUL_INLINE void SetSelfDefineData(uint64_t data)
    {
        Check(Member::SetSelfDefineData);
        userData_ = data;
    }

    __aicore__ inline void SetSubBlockIdx(uint8_t subBlock) { subBlock_ = subBlock; }
    __aicore__ inline uint8_t GetSubBlockIdx() const { return subBlock_; }

    /// This Matmul needs no scratch space in UB.
    CUBELAB_MATMUL_INLINE void SetLocalWorkspace(const LocalTensor<uint8_t>& /*scratch*/)
    {
        Check(Member::SetLocalWorkspace);
    }

    /// The index is NZ, with fractals of 16 x 8 bytes.
    __aicore__ inline void SetSparseIndex(const GlobalTensor<uint8_t>& index)
    {
        static_assert(Types::SPARSE && MODE == Mode::Direct,
                      "SetSparseIndex needs SparseMatmulType and ASCENDC_CUBE_ONLY");
        Set(scaleB_, index, false);
    }

    /// How many matrices of a batch leave L0C together, which changes no value.
    __aicore__ inline void SetNBatchOutNum(int32_t /*matrices*/) {}

    template <class T>
    __aicore__ inline void SetLookupTable(const T& /*table*/)
    {
        static_assert(Cube::NEVER<T>, "neither dav-2201 nor dav-3510 has SetLookupTable");
    }

    template <class T>
    __aicore__ inline void SetFixShiftValue(T /*shift*/)
    {
        static_assert(Cube::NEVER<T>, "neither dav-2201 nor dav-3510 has SetFixShiftValue");
    }

    template <class T>
    __aicore__ inline void SetAntiQuantScalar(const T& /*offset*/, const T& /*scale*/)
    {
        static_assert(Cube::NEVER<T>, "neither dav-2201 nor dav-3510 has SetAntiQuantScalar");
    }

    template <class T>
    __aicore__ inline void SetAntiQuantVector(const T& /*offsets*/, const T& /*scales*/)
    {
        static_assert(Cube::NEVER<T>, "neither dav-2201 nor dav-3510 has SetAntiQuantVector");
    }

    // For REGIST_MATMUL_OBJ.

    static constexpr Facts::Form FORM = FormOf<Types>(MODE);

    __aicore__ inline Link<Types, MODE>& GetLink() { return link_; }

protected:
    /// An operand as the kernel gave it.
    struct Given {
        Source source;
        Staging staging;
        bool transposed = false;
        bool fromUb = false;
    };

    CUBELAB_API void Check(Member member, bool changes = true)
    {
        if (!link_.IsIdle()) {
            Facts::CheckCall(member, FORM, history_, changes);
        }
    }

    __aicore__ inline Facts::Product ProductOf(const Job& job) const
    {
        const auto use = [](const Source& source, const Given& given, const Given& scales) {
            // A constant has no rows.
            const int64_t pitch = source.place == Place::Constant ? 0 : source.pitch;
            return Facts::MatrixUse{given.transposed, scales.transposed, source.depthIsInner, pitch};
        };
        return {m_, n_, k_, use(job.a, a_, scaleA_), use(job.b, b_, scaleB_)};
    }

    CUBELAB_API Job Checked(Member member, const Job& job)
    {
        if (!link_.IsIdle()) {
            Facts::CheckProduct(member, FORM, tiling_, ProductOf(job), history_);
        }
        return job;
    }

    CUBELAB_MATMUL_INLINE Job MakeJob() const
    {
        if (link_.IsIdle()) {
            return {};
        }
        ascendc_assert(tiling_.baseM > 0 && tiling_.baseN > 0 && tiling_.baseK > 0,
                       "Matmul has no tiling: pass one that GetTiling has filled to REGIST_MATMUL_OBJ or Init");
        ascendc_assert(tiling_.baseM % FRACTAL_ROWS == 0 && tiling_.baseN % FRACTAL_ROWS == 0 &&
                           tiling_.baseK % (Types::MICRO ? Tiling::MX_DEPTH : FRACTAL_ROWS) == 0,
                       "Matmul's base block of %d x %d x %d is not whole fractals", tiling_.baseM, tiling_.baseN,
                       tiling_.baseK);
        ascendc_assert(a_.source.place != Place::None && b_.source.place != Place::None,
                       "call SetTensorA and SetTensorB before Matmul iterates");
        Job job;
        job.a = Describe<typename Types::A, true>(a_, m_, tiling_.M, tiling_.Ka);
        job.b = Describe<typename Types::B, false>(b_, n_, tiling_.N, tiling_.Kb);
        if constexpr (Types::MICRO) {
            job.scaleA = DescribeExponents<typename Types::A, true>(scaleA_, m_, tiling_.M, tiling_.Ka);
            job.scaleB = DescribeExponents<typename Types::B, false>(scaleB_, n_, tiling_.N, tiling_.Kb);
        }
        if constexpr (Types::SPARSE) {
            job.scaleB = DescribeIndex();
        }
        job.bias = bias_.source;
        job.quant = quant_.source;
        job.userInfo = userInfo_;
        job.userData = userData_;
        job.walk = {m_,
                    n_,
                    k_,
                    static_cast<uint16_t>(tiling_.baseM),
                    static_cast<uint16_t>(tiling_.baseN),
                    static_cast<uint16_t>(tiling_.baseK),
                    static_cast<uint16_t>(Larger(tiling_.iterateOrder == 1 ? tiling_.stepM : tiling_.stepN, 1)),
                    tiling_.iterateOrder == 1,
                    Types::CONFIG.isPartialOutput,
                    Types::Policy::TRIANGLE};
        job.cacheA = CachingOf<SrcA>(job.a, tiling_.baseM, tiling_.stepM, tiling_.stepKa, tiling_.depthA1);
        job.cacheB = CachingOf<SrcB>(job.b, tiling_.baseN, tiling_.stepN, tiling_.stepKb, tiling_.depthB1);
        job.l0Slots = tiling_.dbL0A == 2 && tiling_.dbL0B == 2 ? 2 : 1;
        job.l0cSlots = tiling_.dbL0C == 2 ? 2 : 1;
        job.hf32 = hf32_;
        job.hf32TiesAway = hf32TiesAway_;
        return job;
    }

    template <class T>
    __aicore__ inline static Source InGm(const GlobalTensor<T>& tensor)
    {
        return {reinterpret_cast<uint64_t>(tensor.GetPhyAddr()), 0, Place::Gm};
    }

    Link<Types, MODE> link_;
    TCubeTiling tiling_;
    Given a_, b_, scaleA_, scaleB_, bias_, quant_;
    int32_t m_ = 0, n_ = 0, k_ = 0, widthC_ = 0;
    int32_t nextTile_ = 0;  // of Iterate
    uint8_t subBlock_ = 0;
    Facts::History history_;

private:
    /// Returns whether that is another shape than before.
    __aicore__ inline bool SetWhole(int m, int n, int ka, int kb, int widthC)
    {
        widthC = widthC != 0 ? widthC : n;
        const bool changes =
            m != tiling_.M || n != tiling_.N || ka != tiling_.Ka || kb != tiling_.Kb || widthC != widthC_;
        tiling_.M = m;
        tiling_.N = n;
        tiling_.Ka = ka;
        tiling_.Kb = kb;
        widthC_ = widthC;
        return changes;
    }

    __aicore__ inline void Replace(Given& given, const Given& next)
    {
        history_.hasNewTensor |= next.source.address != given.source.address || next.transposed != given.transposed;
        given = next;
    }

    /// Where only the base block is constant, a tiling for that block decides the steps, and so the order of tiles.
    __aicore__ inline void KeepCaching(const TCubeTiling* given)
    {
        if (given != nullptr && given->baseM == tiling_.baseM && given->baseN == tiling_.baseN &&
            given->baseK == tiling_.baseK) {
            tiling_.stepM = given->stepM;
            tiling_.stepN = given->stepN;
            tiling_.stepKa = given->stepKa;
            tiling_.stepKb = given->stepKb;
            tiling_.depthA1 = given->depthA1;
            tiling_.depthB1 = given->depthB1;
        }
    }

    __aicore__ inline int64_t MostM() const { return Larger(m_, tiling_.singleCoreM); }
    __aicore__ inline int64_t MostN() const { return Larger(n_, tiling_.singleCoreN); }
    __aicore__ inline int64_t MostK() const { return Larger(k_, tiling_.singleCoreK); }

    /// SetTail may still follow, so this is enough for the tiling's shape too, in any format.
    template <class T>
    __aicore__ inline int64_t MostBytes(int64_t side, int64_t depth) const
    {
        constexpr int64_t UNIT = Larger(FRACTAL_ROWS, Tiling::C0_BITS / Cube::ELEMENT_BITS<T>);
        return BytesOf<T>(RoundUp(side, UNIT) * RoundUp(depth, UNIT)) * Larger(tiling_.BatchNum, 1);
    }

    template <class T>
    __aicore__ inline void Set(Given& given, const GlobalTensor<T>& tensor, bool transposed)
    {
        Replace(given, {InGm(tensor), given.staging, transposed});
        nextTile_ = 0;
    }

    template <class T>
    __aicore__ inline void Set(Given& given, const LocalTensor<T>& tensor, bool transposed, int64_t bytes)
    {
        const Source source = link_.Share(tensor, given.staging, bytes);
        Replace(given, {source, given.staging, transposed, source.place != Place::L1});
        nextTile_ = 0;
    }

    template <class T>
    __aicore__ inline void SetConstant(Given& given, T value)
    {
        static_assert(Std::is_one_of_v<T, half, float>, "a scalar operand of Matmul is half or float");
        using Bits = Std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
        const uint32_t bits = __builtin_bit_cast(Bits, value);
        given = {{sizeof(T) == 2 ? bits << 16 | bits : bits, 0, Place::Constant}, given.staging};
        nextTile_ = 0;
    }

    CUBELAB_MATMUL_INLINE void CheckBias() const
    {
        static_assert(Types::TAKES_BIAS || !Types::CONFIG.enableSetBias,
                      "a bias is int32_t for integers, and otherwise float, half, or on dav-3510 bfloat16_t");
        ascendc_assert(link_.IsIdle() || (Types::CONFIG.enableSetBias && tiling_.isBias != 0),
                       "SetBias needs a tiling with isBias, from EnableBias(true), and a config with enableSetBias");
    }

    /// A tensor on the chip holds just one core's part, except in L1 under MDL on dav-3510 (documented).
    __aicore__ inline static bool HoldsOnePart(const Given& given)
    {
        return given.fromUb || (given.source.place == Place::L1 && (ON_2201 || !Types::LOADS_PACKETS));
    }

    template <class Type, bool IS_A>
    __aicore__ inline Source Describe(const Given& given, int64_t side, int64_t wholeSide, int64_t wholeDepth) const
    {
        constexpr CubeFormat FORMAT = Type::format;
        static_assert(FORMAT != CubeFormat::ZN && FORMAT != CubeFormat::ZZ && FORMAT != CubeFormat::NN &&
                          FORMAT != CubeFormat::ND_ALIGN,
                      "A and B are ND, NZ, COLUMN_MAJOR, VECTOR or SCALAR");
        Source source = given.source;
        // The cube reads L1 as NZ, whatever format the type gives (observed).
        const bool fractal = FORMAT == CubeFormat::NZ || source.place == Place::L1;
        ascendc_assert(source.place != Place::L1 || FORMAT == CubeFormat::NZ || FORMAT == CubeFormat::ND,
                       "an operand of Matmul in L1 is NZ");
        source.depthIsInner = IS_A != (given.transposed != (FORMAT == CubeFormat::COLUMN_MAJOR));
        side = HoldsOnePart(given) ? side : wholeSide;
        const int64_t depth = HoldsOnePart(given) ? k_ : wholeDepth;
        const int64_t lineBytes = BytesOf<StoredAs<Type>>(source.depthIsInner ? depth : side);
        source.pitch = fractal ? RoundUp(source.depthIsInner ? side : depth, FRACTAL_ROWS) * BLOCK_BYTES
                               : RoundUp(lineBytes, given.fromUb && !ON_2201 ? BLOCK_BYTES : 1);
        return source;
    }

    template <class Type, bool IS_A>
    __aicore__ inline Source DescribeExponents(const Given& given, int64_t side, int64_t wholeSide,
                                               int64_t wholeDepth) const
    {
        constexpr bool FRACTAL = Type::scaleFormat == CubeFormat::NZ;
        Source source = given.source;
        ascendc_assert(source.place != Place::None, "call SetTensorScaleA and SetTensorScaleB before Matmul iterates");
        ascendc_assert(source.place != Place::L1 || FRACTAL, "scales of Matmul in L1 are NZ");
        source.depthIsInner = !FRACTAL && IS_A != given.transposed;
        const int64_t pairs = DivideUp(HoldsOnePart(given) ? k_ : wholeDepth, Tiling::MX_DEPTH);
        const int64_t lineBytes = 2 * (source.depthIsInner ? pairs : HoldsOnePart(given) ? side : wholeSide);
        source.pitch = FRACTAL ? pairs * BLOCK_BYTES : RoundUp(lineBytes, given.fromUb ? BLOCK_BYTES : 1);
        return source;
    }

    __aicore__ inline Source DescribeIndex() const
    {
        ascendc_assert(scaleB_.source.place != Place::None, "call SetSparseIndex before a sparse Matmul iterates");
        ascendc_assert(b_.transposed && b_.source.place == Place::Gm, "a sparse B is transposed, and in GM");
        ascendc_assert(tiling_.baseK % SPARSE_DEPTH == 0,
                       "a sparse Matmul needs a baseK that is a multiple of 64: call SetSparse(true) on the host");
        Source index = scaleB_.source;
        index.pitch = RoundUp(tiling_.N, FRACTAL_ROWS) * BLOCK_BYTES / BYTES_PER_INDEX_BYTE;
        return index;
    }

    /// A packet spans several blocks of its side only if it has all of K, and each block starts at a fractal.
    template <class T>
    __aicore__ inline Caching CachingOf(const Source& source, int64_t base, int64_t step, int64_t stepK,
                                        int64_t depth) const
    {
        depth = Larger(depth, 1);
        stepK = Smaller(Larger(stepK, 1), depth);
        step = Smaller(Larger(step, 1), depth / stepK);
        const bool spans = stepK * tiling_.baseK >= k_ && (source.depthIsInner || BytesOf<T>(base) % BLOCK_BYTES == 0);
        step = spans ? step : 1;
        return {static_cast<uint16_t>(step), static_cast<uint16_t>(stepK),
                static_cast<uint16_t>(Smaller(depth / (step * stepK), 2))};
    }

    uint64_t userInfo_ = 0, userData_ = 0;
    bool hf32_ = false, hf32TiesAway_ = false;
};

}  // namespace AscendC::CubelabMatmul
