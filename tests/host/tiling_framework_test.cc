// The classes on which an operator's tiling is built.
#include <gtest/gtest.h>

#include "model/chip/chip.h"
#include "op_common/op_host/tiling_base_class.h"
#include "platform/platform_info.h"
#include "register/tilingdata_base.h"

namespace {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(int64_t, rows)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(int64_t, count)
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner)
END_TILING_DATA_DEF

TEST(TilingStruct, ACopySharesItsBytesAndMayOutliveIt)
{
    std::optional<Outer> outer(std::in_place);
    Inner copy = outer->inner;
    copy.set_rows(7);
    std::array<int64_t, 2> saved = {-1, -1};
    outer->SaveToBuffer(saved.data(), sizeof(saved));
    EXPECT_EQ(saved, (std::array<int64_t, 2>{0, 7}));
    outer.reset();
    EXPECT_EQ(copy.get_rows(), 7);
}

/// Notes a letter for each step, and fails at the one that it is given.
class Steps : public Ops::Base::TilingBaseClass {
public:
    Steps(gert::TilingContext* context, char failing) : TilingBaseClass(context), failing_(failing) {}
    using TilingBaseClass::CalcTschBlockDim;
    std::string taken;

private:
    ge::graphStatus Take(char step)
    {
        taken += step;
        return step == failing_ ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
    }

    ge::graphStatus GetShapeAttrsInfo() override { return Take('s'); }
    ge::graphStatus GetPlatformInfo() override { return Take('p'); }
    bool IsCapable() override { return Take('c') == ge::GRAPH_SUCCESS; }
    ge::graphStatus DoOpTiling() override { return Take('o'); }
    ge::graphStatus DoLibApiTiling() override { return Take('l'); }
    ge::graphStatus GetWorkspaceSize() override { return Take('w'); }
    ge::graphStatus PostTiling() override { return Take('e'); }
    uint64_t GetTilingKey() const override { return 12; }

    char failing_;
};

TEST(TilingSteps, RunInOrderUntilOneFails)
{
    cubelab::op::Node node = {"Test"};
    fe::PlatFormInfos platform(cubelab::FindChip("910B3"));
    gert::TilingContext context(node, platform, nullptr, 64, false);
    const auto run = [&](char failing) {
        Steps steps(&context, failing);
        const ge::graphStatus status = steps.DoTiling();
        return std::tuple(status, steps.taken, context.GetTilingKey() == 12);
    };
    EXPECT_EQ(run('c'), std::tuple(ge::GRAPH_PARAM_INVALID, "spc", false));
    EXPECT_EQ(run('l'), std::tuple(ge::GRAPH_FAILED, "spcol", false));
    EXPECT_EQ(run('-'), std::tuple(ge::GRAPH_SUCCESS, "spcolwe", true));
    EXPECT_EQ(Steps::CalcTschBlockDim(5, 20, 40), 3);
    EXPECT_EQ(Steps::CalcTschBlockDim(5, 0, 40), 5);
}

}  // namespace
