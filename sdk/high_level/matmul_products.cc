// The rules for a product's operands, its tiling and its configuration.
#include "model/rules/matmul.h"
#include "sdk/high_level/matmul_call.h"

namespace cubelab::sdk::matmul {

namespace {

using AscendC::tiling::TCubeTiling;

constexpr int64_t FRACTAL_SIDE = 16;
constexpr int64_t MX_GROUP = 32;

/// A or B, with its part of the tiling. The side of A is M, and that of B is N.
struct Factor {
    char name;
    char axis;
    MatrixForm form;
    MatrixUse use;
    int64_t side, base, step, stepK, depth;

    char Lower() const { return name == 'A' ? 'a' : 'b'; }
    int64_t C0() const { return 8 * BLOCK_BYTES / form.bits; }
    int64_t Bytes(int64_t rows, int64_t k) const
    {
        return RoundUp(rows, FRACTAL_SIDE) * RoundUp(k, C0()) * form.bits / 8;
    }
    /// The kernel's own tensor in L1 is used where it is.
    bool IsCached() const { return form.space != Space::L1; }
};

class ProductCheck {
public:
    ProductCheck(const Call& call, const Form& form, const TCubeTiling& tiling, const Product& product)
        : call_(call),
          form_(form),
          tiling_(tiling),
          k_(product.k),
          a_{'A', 'M', form.a, product.a, product.m, tiling.baseM, tiling.stepM, tiling.stepKa, tiling.depthA1},
          b_{'B', 'N', form.b, product.b, product.n, tiling.baseN, tiling.stepN, tiling.stepKb, tiling.depthB1}
    {
    }

    /// The rules that no later call can mend or break. Returns whether the steps can be divided by.
    bool Tiling() const
    {
        const TCubeTiling& t = tiling_;
        if (!Steps(a_) || !Steps(b_)) {
            return false;
        }
        const int cores = call_.GetCore().Launch().chip->VectorCores();
        call_.Expect(t.usedCoreNum <= cores, rules::MATMUL_CORE_COUNT, "has usedCoreNum = {} on a chip of {}",
                     t.usedCoreNum, cores);
        const auto isWithin = [](std::initializer_list<int32_t> values, int32_t least) {
            return std::min(values) >= least && std::max(values) <= least + 1;
        };
        call_.Expect(isWithin({t.isBias, t.iterateOrder}, 0) && isWithin({t.dbL0A, t.dbL0B, t.dbL0C}, 1),
                     rules::MATMUL_SWITCH_VALUES, "has isBias = {}, iterateOrder = {}, and dbL0A, B, C = {}, {}, {}",
                     t.isBias, t.iterateOrder, t.dbL0A, t.dbL0B, t.dbL0C);
        return true;
    }

    bool HasSteps() const { return HasSteps(a_) && HasSteps(b_); }

    void Operands() const
    {
        for (const Factor& factor : {a_, b_}) {
            Pitch(factor);
            Transposition(factor);
            if (form_.isMicro) {
                Scales(factor);
            }
        }
    }

    void Buffers() const
    {
        // The vendor's Matmul halves L0A and L0B only together (observed).
        const bool halves = (tiling_.dbL0A == 2 && tiling_.dbL0B == 2) || form_.sharesL0;
        const int64_t room = call_.Arch().Capacity(Space::L0A);
        for (const Factor& factor : {a_, b_}) {
            const int64_t bytes =
                factor.Bytes(std::min(factor.base, factor.side), std::min<int64_t>(tiling_.baseK, k_));
            // A block that exceeds all of L0 stops the launch later.
            call_.Expect(!halves || 2 * bytes <= room || bytes > room, rules::MATMUL_HALF_OF_L0,
                         "has a base block of {} of {} bytes, in half of {}", factor.name, bytes, room);
        }
        const int64_t bytes = a_.base * b_.base * static_cast<int64_t>(sizeof(float));
        const int64_t roomOfC = call_.Arch().Capacity(Space::L0C);
        call_.Expect(tiling_.dbL0C != 2 || 2 * bytes <= roomOfC || bytes > roomOfC, rules::MATMUL_HALF_OF_L0C,
                     "has dbL0C = 2 for a base block of {} bytes, in {}", bytes, roomOfC);
    }

    void Packets() const
    {
        if (form_.kind != Template::Mdl) {
            return;
        }
        for (const Factor& factor : {a_, b_}) {
            call_.Expect(factor.step == 1 || HoldsAllOfK(factor) || factor.side <= factor.base || !factor.IsCached(),
                         rules::MATMUL_STEP_WITHOUT_K, "has step{} = {}, and stepK{} = {} for {} blocks of K",
                         factor.axis, factor.step, factor.Lower(), factor.stepK, Blocks());
        }
        if (a_.IsCached() && b_.IsCached()) {
            const auto nest = [](int64_t x, int64_t y) { return x % y == 0 || y % x == 0; };
            // Steps that nest work whatever the numbers of rounds, and shipping operators rely on that.
            call_.Expect(nest(a_.stepK, b_.stepK) || nest(DivideUp(Blocks(), a_.stepK), DivideUp(Blocks(), b_.stepK)),
                         rules::MATMUL_STEPS_NEST, "has stepKa = {} and stepKb = {} for {} blocks of K", a_.stepK,
                         b_.stepK, Blocks());
        }
        if (form_.preload != 0) {
            const Factor& early = form_.preload == 1 ? a_ : b_;
            call_.Expect(HoldsAllOfK(early), rules::MATMUL_PRELOAD, "has stepK{} = {} for {} blocks of K",
                         early.Lower(), early.stepK, Blocks());
        }
    }

    void Configuration(Member member) const
    {
        const bool isMdl = form_.kind == Template::Mdl;
        const bool isBatch = member == Member::IterateBatch || member == Member::IterateNBatch;
        call_.Expect(form_.iterateMode >> static_cast<int>(member) & 1, rules::MATMUL_CALL_IS_DECLARED);
        call_.Expect(isMdl || (!form_.isPartial && !form_.reordersK && form_.preload == 0), rules::MATMUL_MDL_OPTIONS);
        call_.Expect(!form_.splitsChannelsInVain, rules::MATMUL_CHANNEL_SPLIT);
        call_.Expect(!form_.isOuterProduct ||
                         (form_.spaceOfC == Space::GM && (isBatch || form_.mode == Mode::Direct) &&
                          (!(isMdl || isBatch) || Blocks() == 1) && (!isMdl || member == Member::IterateAll)),
                     rules::MATMUL_OUTER_PRODUCT);
        if (form_.kind == Template::BasicBlock) {
            BasicBlock();
        }
        if (form_.kind == Template::IbShare) {
            SharedOperands();
        }
        if (form_.mode == Mode::DualMaster) {
            call_.Expect((call_.GetCore().Type().vectorCores == 1 || IsJoint()) && IsFromGm(),
                         rules::MATMUL_DUAL_MASTER);
        }
        Policy();
    }

    void OfBatch(const Batch& batch) const
    {
        const TCubeTiling& t = tiling_;
        const int64_t bytes = (a_.IsCached() ? batch.countA * a_.Bytes(a_.side, k_) : 0) +
                              (b_.IsCached() ? batch.countB * b_.Bytes(b_.side, k_) : 0);
        const int64_t room = call_.Arch().Capacity(Space::L1);
        call_.Expect(!batch.staysInL1 || bytes <= room, rules::MATMUL_BATCH_FITS_L1,
                     "has {} matrices of A and {} of B, of {} bytes together, for an L1 of {}", batch.countA,
                     batch.countB, bytes, room);
        call_.Expect(form_.kind == Template::Norm, rules::MATMUL_BATCH_IS_NORM);
        call_.Expect(!batch.isQuantised && form_.a.bits != 4, rules::MATMUL_BATCH_TYPES);
        call_.Expect(!batch.lacksBiasAxis, rules::MATMUL_BATCH_BIAS);
        call_.Expect(!batch.isAsynchronousToUb, rules::MATMUL_BATCH_TO_UB);
        call_.Expect(!batch.isInterleaved || !batch.isSequential || form_.spaceOfC != Space::GM,
                     rules::MATMUL_BATCH_SEQUENTIAL);
        call_.Expect(batch.isNormal || t.ALayoutInfoG == t.BLayoutInfoG ||
                         t.ALayoutInfoG * batch.countB == t.BLayoutInfoG * batch.countA,
                     rules::MATMUL_BATCH_GROUPS, "has G = {} and {}, and batches of {} and {}", t.ALayoutInfoG,
                     t.BLayoutInfoG, batch.countA, batch.countB);
        if (call_.Arch().Has(Feature::WideVectorUnit)) {
            for (const Factor& factor : {a_, b_}) {
                call_.Expect(factor.form.space == Space::GM || (factor.form.space == Space::L1 && batch.isNormal),
                             rules::MATMUL_BATCH_PLACES, "has {} in {}", factor.name, Name(factor.form.space));
            }
        }
    }

private:
    int64_t Blocks() const { return DivideUp(k_, int64_t{tiling_.baseK}); }
    bool HoldsAllOfK(const Factor& factor) const { return factor.stepK >= Blocks(); }
    bool IsJoint() const { return form_.a.isShared && form_.b.isShared; }
    bool IsFromGm() const { return form_.a.space == Space::GM && form_.b.space == Space::GM; }
    bool LoadsPackets() const { return form_.kind == Template::Mdl || form_.kind == Template::SpecialMdl; }

    /// Norm does not read the steps along K (observed).
    bool HasSteps(const Factor& factor) const
    {
        return !factor.IsCached() || (factor.depth > 0 && factor.step > 0 && (factor.stepK > 0 || !LoadsPackets()));
    }

    bool Steps(const Factor& factor) const
    {
        const auto expect = [&](bool isKept, const Rule& rule) {
            return call_.Expect(isKept, rule, "has depth{}1 = {}, step{} = {} and stepK{} = {}", factor.name,
                                factor.depth, factor.axis, factor.step, factor.Lower(), factor.stepK);
        };
        if (!expect(HasSteps(factor), rules::MATMUL_STEPS_POSITIVE)) {
            return false;
        }
        const int64_t packet = factor.step * factor.stepK;
        expect(!factor.IsCached() || factor.depth == packet || factor.depth == 2 * packet, rules::MATMUL_DEPTH);
        return true;
    }

    void Pitch(const Factor& factor) const
    {
        const int64_t rows = factor.use.depthIsInner ? factor.side : k_;
        const int64_t width = factor.use.depthIsInner ? k_ : factor.side;
        if (factor.form.storage != Storage::Rows || factor.form.space != Space::GM || factor.form.hasCallback ||
            rows == 1 || factor.use.pitch == 0) {
            return;
        }
        const int64_t pitch = factor.use.pitch * 8 / factor.form.bits;
        // The copy counts a pair of 4-bit elements as one.
        const bool fits = pitch / (factor.form.bits == 4 ? 2 : 1) <= UINT16_MAX;
        call_.Expect(fits || form_.checksIntrinsics || call_.Arch().Has(Feature::WideVectorUnit),
                     rules::MATMUL_LONG_ROWS, "reads {} with rows that are {} elements apart", factor.name, pitch);
        call_.Expect(width <= pitch + (factor.form.bits == 4 ? 1 : 0), rules::MATMUL_PART_OF_WHOLE,
                     "reads rows of {} elements of {} that are {} apart", width, factor.name, pitch);
    }

    void Transposition(const Factor& factor) const
    {
        call_.Expect(!factor.use.isTransposed || factor.form.isTrans, rules::MATMUL_IS_TRANS,
                     "has {} transposed, and ISTRANS = false", factor.name);
        // Only then does the room for a block in L1 depend on ISTRANS (observed).
        const bool isRagged = factor.base % factor.C0() != 0 || tiling_.baseK % factor.C0() != 0;
        call_.Expect(!isRagged || factor.use.isTransposed || !factor.form.isTrans, rules::MATMUL_IS_TRANS,
                     "has {} of {} bits untransposed, and ISTRANS = true", factor.name, factor.form.bits);
    }

    void Scales(const Factor& factor) const
    {
        const bool isTransposed = factor.use.isScaleTransposed;
        call_.Expect(factor.form.hasFractalScales ? isTransposed == (factor.name == 'B')
                                                  : !isTransposed || factor.form.isScaleTrans,
                     rules::MATMUL_SCALE_TRANS, "has isTransposeScale{} = {}", factor.name, isTransposed);
        call_.Expect(IsFromGm() || DivideUp(k_, MX_GROUP) % 2 == 0, rules::MATMUL_MX_GROUPS, "has K = {}", k_);
        const int64_t width = factor.use.depthIsInner ? k_ : factor.side;
        call_.Expect(factor.form.bits != 4 || width % 2 == 0, rules::MATMUL_MX_PAIRS, "has rows of {} elements in {}",
                     width, factor.name);
        if (form_.kind == Template::Mdl && !form_.isConstant) {
            const int32_t factors = tiling_.mxTypePara >> (factor.name == 'A' ? 0 : 8);
            const int64_t alongK = factors & INT8_MAX;
            const int64_t alongSide = factors >> 16 & INT8_MAX;
            call_.Expect(alongK > 0 && alongSide > 0 && (alongSide == 1 || alongK * factor.stepK >= Blocks()),
                         rules::MATMUL_MX_FACTORS, "has mxTypePara = {:#x}", tiling_.mxTypePara);
        }
    }

    void BasicBlock() const
    {
        call_.Expect(form_.a.bits >= 16 && form_.a.storage != Storage::Line && !form_.isOuterProduct,
                     rules::MATMUL_BASIC_OPERANDS);
        call_.Expect(
            a_.side % a_.base == 0 && b_.side % b_.base == 0 && form_.basicM == a_.base && form_.basicN == b_.base,
            rules::MATMUL_BASIC_SHAPE, "has {} x {} in base blocks of {} x {}, and a config for {} x {}", a_.side,
            b_.side, a_.base, b_.base, form_.basicM, form_.basicN);
    }

    void SharedOperands() const
    {
        call_.Expect(form_.mode != Mode::Direct, rules::MATMUL_IB_SHARE, "runs on the cube core alone");
        for (const Factor& factor : {a_, b_}) {
            const int64_t bytes = factor.Bytes(factor.side, k_);
            call_.Expect(!factor.form.isShared || bytes <= call_.Arch().Capacity(Space::L1), rules::MATMUL_IB_SHARE,
                         "shares {} of {} bytes", factor.name, bytes);
        }
    }

    void Policy() const
    {
        if (form_.policy == PolicyName::Triangle || form_.isMicro) {
            call_.Expect(form_.kind == Template::Norm || form_.kind == Template::Mdl, rules::MATMUL_POLICY_TEMPLATE);
        }
        if (form_.policy == PolicyName::NBuffer33) {
            call_.Expect(form_.kind == Template::Mdl && form_.mode == Mode::Direct && IsFromGm(),
                         rules::MATMUL_N_BUFFER);
        }
        if (form_.policy == PolicyName::SplitM || form_.policy == PolicyName::SplitN) {
            const bool isOneBlock = a_.side <= a_.base && b_.side <= b_.base && Blocks() == 1;
            call_.Expect(IsJoint() && form_.spaceOfC == Space::UB && (form_.policy == PolicyName::SplitM || isOneBlock),
                         rules::MATMUL_SPLIT_POLICY);
        }
    }

    const Call& call_;
    const Form& form_;
    const TCubeTiling& tiling_;
    int64_t k_;
    Factor a_, b_;
};

}  // namespace

void CheckProduct(Member member, const Form& form, const TCubeTiling& tiling, const Product& product, History& history)
{
    history.Settle();
    if (std::min({product.m, product.n, product.k}) <= 0) {
        return;
    }
    const Call call = CUBELAB_CALL(NameOf(member));
    call.Regs().hasMatmul = true;
    const ProductCheck check(call, form, tiling, product);
    check.Operands();
    if (std::exchange(history.isTilingChecked, true) ? check.HasSteps() : check.Tiling()) {
        check.Buffers();
        check.Packets();
    }
    check.Configuration(member);
}

void CheckBatch(Member member, const Form& form, const TCubeTiling& tiling, const Product& product, const Batch& batch)
{
    ProductCheck(CUBELAB_CALL(NameOf(member)), form, tiling, product).OfBatch(batch);
}

}  // namespace cubelab::sdk::matmul
