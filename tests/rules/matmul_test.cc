// Matmul's rules, on the facts that an object hands over. tests/matmul/rules_test.cc has whole objects.
#include "model/rules/matmul.h"

#include "sdk/high_level/matmul_facts.h"
#include "tests/rules/breaks.h"
#include "tiling/tiling_api.h"

namespace cubelab::test {
namespace {

using namespace rules;
using namespace sdk::matmul;

/// A right product of halves, of 128 x 128 x 384 in base blocks of 64.
struct Setting {
    Setting()
    {
        t.stepKa = t.stepKb = t.dbL0A = t.dbL0B = t.dbL0C = 2;
        t.mxTypePara = 0x01010101;
    }

    Form form = {.basicM = 64, .basicN = 64};
    tiling::TCubeTiling t = {1, 128, 128, 384, 384, 128, 128, 384, 64, 64, 64, 4, 4, 1, 1};
    Product product = {128, 128, 384, {.depthIsInner = true, .pitch = 768}, {.pitch = 256}};
    Batch batch;
    History history;
    Member member = Member::IterateAll;
};

using Change = void (*)(Setting&);

/// `prepare` gives the clean twin, and `spoil` then breaks the rule.
struct Case {
    const Rule& rule;
    Change prepare;
    Change spoil;
    const char* chip = "910B3";
};

#define WITH(...) []([[maybe_unused]] Setting& s) { __VA_ARGS__; }

void ExpectEach(std::initializer_list<Case> cases, Change check)
{
    for (const Case& one : cases) {
        UseChip(one.chip);
        const auto run = [&](Setting setting) {
            return Launch(MIXED, 1, [&] {
                if (CurrentCoreKind() == CoreKind::Cube) {
                    check(setting);
                }
            });
        };
        Setting setting;
        one.prepare(setting);
        EXPECT_EQ(run(setting), "") << one.rule.text;
        one.spoil(setting);
        EXPECT_THAT(run(setting), Breaks(one.rule));
    }
}

void Multiply(Setting& s) { CheckProduct(s.member, s.form, s.t, s.product, s.history); }
void Mdl(Setting& s) { s.form.kind = Template::Mdl; }
void Basic(Setting& s) { s.form.kind = Template::BasicBlock; }
void Remote(Setting& s) { s.form.mode = Mode::Remote; }
void Joint(Setting& s) { s.form.a.isShared = s.form.b.isShared = true; }
void Micro(Setting& s) { s.form.isMicro = true; }

TEST(MatmulRules, Products)
{
    ExpectEach(
        {
            {MATMUL_IS_TRANS, WITH(s.form.b.isTrans = s.product.b.isTransposed = true), WITH(s.form.b.isTrans = false)},
            {MATMUL_IS_TRANS, WITH(s.form.a.bits = 8, s.form.a.isTrans = true), WITH(s.t.baseM = 48)},
            {MATMUL_PART_OF_WHOLE, WITH(), WITH(s.product.b.pitch = 254)},
            {MATMUL_STEPS_POSITIVE, WITH(Mdl(s)), WITH(s.t.stepKb = 0)},
            {MATMUL_DEPTH, WITH(s.t.depthA1 = 2), WITH(s.t.depthA1 = 3)},
            {MATMUL_CORE_COUNT, WITH(s.t.usedCoreNum = 40), WITH(s.t.usedCoreNum = 41)},
            {MATMUL_SWITCH_VALUES, WITH(s.t.iterateOrder = 1), WITH(s.t.iterateOrder = 2)},
            {MATMUL_HALF_OF_L0, WITH(s.t.baseK = 384, s.t.dbL0B = 1), WITH(s.t.dbL0B = 2)},
            {MATMUL_HALF_OF_L0, WITH(s.t.baseK = 384, s.t.dbL0B = 1), WITH(s.form.sharesL0 = true)},
            {MATMUL_HALF_OF_L0C, WITH(s.t.baseM = s.t.baseN = 128), WITH(s.t.baseN = 256)},
            {MATMUL_STEP_WITHOUT_K, WITH(s.t.stepM = 2), Mdl},
            {MATMUL_STEPS_NEST, WITH(Mdl(s), s.t.stepKa = 4), WITH(s.t.stepKa = s.t.depthA1 = 3)},
            {MATMUL_PRELOAD, WITH(Mdl(s), s.form.preload = 1, s.t.stepKa = s.t.depthA1 = 6), WITH(s.form.preload = 2)},
            {MATMUL_CALL_IS_DECLARED, WITH(s.form.iterateMode = 2), WITH(s.member = Member::Iterate)},
            {MATMUL_MDL_OPTIONS, WITH(Mdl(s), s.form.reordersK = true), WITH(s.form.kind = Template::Norm)},
            {MATMUL_OUTER_PRODUCT, WITH(s.form.isOuterProduct = true), Mdl},
            {MATMUL_CHANNEL_SPLIT, WITH(), WITH(s.form.splitsChannelsInVain = true)},
            {MATMUL_BASIC_OPERANDS, Basic, WITH(s.form.a.bits = 8)},
            {MATMUL_BASIC_SHAPE, Basic, WITH(s.product.m = 100)},
            {MATMUL_IB_SHARE, WITH(Remote(s), s.form.kind = Template::IbShare), WITH(s.form.mode = Mode::Direct)},
            {MATMUL_IB_SHARE, WITH(Remote(s), Joint(s), s.form.kind = Template::IbShare), WITH(s.product.m = 1024)},
            {MATMUL_DUAL_MASTER, WITH(Joint(s), s.form.mode = Mode::DualMaster), WITH(s.form.a.isShared = false)},
            {MATMUL_POLICY_TEMPLATE, WITH(s.form.policy = PolicyName::Triangle), Basic},
            {MATMUL_N_BUFFER, WITH(Mdl(s), s.form.policy = PolicyName::NBuffer33), Remote},
            {MATMUL_SPLIT_POLICY, WITH(Joint(s), s.form.policy = PolicyName::SplitM, s.form.spaceOfC = Space::UB),
             WITH(s.form.policy = PolicyName::SplitN), "950PR"},
        },
        Multiply);
}

TEST(MatmulRules, Scales)
{
    ExpectEach(
        {
            {MATMUL_SCALE_TRANS, Micro, WITH(s.product.a.isScaleTransposed = true), "950PR"},
            {MATMUL_MX_GROUPS, WITH(Micro(s), s.product.k = 96), WITH(s.form.a.space = Space::L1), "950PR"},
            {MATMUL_MX_PAIRS, WITH(Micro(s), s.form.b.bits = 4), WITH(s.product.n = 127), "950PR"},
            {MATMUL_MX_FACTORS, WITH(Micro(s), Mdl(s)), WITH(s.t.mxTypePara = 0x01020101), "950PR"},
        },
        Multiply);
}

TEST(MatmulRules, Batches)
{
    ExpectEach(
        {
            {MATMUL_BATCH_FITS_L1, WITH(s.batch.countA = s.batch.countB = 3), WITH(s.batch.staysInL1 = true)},
            {MATMUL_BATCH_IS_NORM, WITH(), Mdl},
            {MATMUL_BATCH_TYPES, WITH(), WITH(s.batch.isQuantised = true)},
            {MATMUL_BATCH_BIAS, WITH(), WITH(s.batch.lacksBiasAxis = true)},
            {MATMUL_BATCH_TO_UB, WITH(), WITH(s.batch.isAsynchronousToUb = true)},
            {MATMUL_BATCH_SEQUENTIAL, WITH(s.batch.isSequential = true), WITH(s.batch.isInterleaved = true)},
            {MATMUL_BATCH_GROUPS, WITH(s.t.ALayoutInfoG = s.batch.countA = 2, s.t.BLayoutInfoG = 1),
             WITH(s.batch.countB = 2)},
            {MATMUL_BATCH_PLACES, WITH(), WITH(s.form.a.space = Space::UB), "950PR"},
        },
        WITH(CheckBatch(Member::IterateBatch, s.form, s.t, s.product, s.batch)));
}

TEST(MatmulRules, Calls)
{
    ExpectEach(
        {
            {MATMUL_SWITCHED_OFF, WITH(s.member = Member::SetTail, s.form.takesTail = false), Remote},
            {MATMUL_ORG_SHAPE_FIRST, WITH(s.member = Member::SetOrgShape, s.history.hasNewTensor = true), Remote,
             "950PR"},
            {MATMUL_ORG_SHAPE_FIRST, WITH(Remote(s), s.member = Member::SetOrgShape),
             WITH(s.history.hasNewShape = true)},
            {MATMUL_DATA_FIRST, WITH(Remote(s), s.member = Member::SetSelfDefineData),
             WITH(s.history.hasNewTensor = true)},
            {MATMUL_CUBE_ONLY_CALL, WITH(s.member = Member::SetHF32), Remote},
            {MATMUL_DUAL_MASTER_CALLS, WITH(s.member = Member::SetWorkspace), WITH(s.form.mode = Mode::DualMaster)},
        },
        WITH(CheckCall(s.member, s.form, s.history)));
}

TEST(MatmulRules, Registration)
{
    UseChip("910B3");
    const auto run = [](int sharers, bool hasBuffer) {
        return OnVector([&] {
            TPipe pipe;
            TBuf<> buffer;
            if (hasBuffer) {
                pipe.InitBuffer(buffer, 256);
            }
            CheckRegistration(Mode::Remote, 2, sharers);
        });
    };
    EXPECT_EQ(run(2, false), "");
    EXPECT_THAT(run(1, false), Breaks(MATMUL_ALL_SHARE_L0, "1 of 2"));
    EXPECT_THAT(run(0, true), Breaks(MATMUL_BEFORE_BUFFERS));
}

TEST(MatmulRules, TheTilingClass)
{
    UseChip("910B3");
    matmul_tiling::MultiCoreMatmulTiling host;
    host.SetDim(8);
    host.SetShape(16, 16, 1 << 15);
    host.EnableMultiCoreSplitK(true);
    EXPECT_EQ(host.GetBaseM(), 0);
    EXPECT_THAT(TakeReport(), Breaks(MATMUL_RESULT_AFTER_TILING, "GetBaseM"));
    host.SetMatmulConfigParams(2);
    EXPECT_THAT(TakeReport(), Breaks(MATMUL_CONFIG_TYPE));

    host.SetMatmulConfigParams(0);
    tiling::TCubeTiling t;
    EXPECT_EQ(host.GetTiling(t), 0);
    EXPECT_EQ(host.GetBaseM(), 16);
    EXPECT_EQ(TakeReport(), "");
    host.EnableBias(true);
    EXPECT_EQ(host.GetTiling(t), 0);
    EXPECT_THAT(TakeReport(), Breaks(MATMUL_SPLIT_K));
}

}  // namespace
}  // namespace cubelab::test
