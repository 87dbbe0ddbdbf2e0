// sum = start + the terms, each times its weight. `mode` picks a way to go wrong.
#include "../op_kernel/weighted_sum_key.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "shared_tiling.h"
#include "tiling/math/log_tiling.h"

// Repositories' builds put folders within CANN's include directory on the path.
#include <err_msg.h>

#include "util/bfloat16.h"
#include "util/fp16.h"

static_assert(Ops::Base::fp16_t(1.0F).val == 0x3c00 && Ops::Base::bfloat16(1.0F).value == 0x3f80);

namespace {

struct CompileInfo {
    int64_t tile = 0;
};

ge::graphStatus Parse(gert::TilingParseContext* context)
{
    context->GetCompiledInfo<CompileInfo>()->tile = 64;
    return team::AskTuner() ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus Infer(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetDynamicInputShape(1, 0);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    const auto* weights = context->GetAttrs()->GetListFloat(0);
    const std::string mode = context->GetAttrs()->GetStr(1);
    if (mode == "hinted") {
        team::AskTuner();
    }
    SumTiling& tiling = *context->GetTilingData<SumTiling>();
    tiling.count = context->GetDynamicInputShape(1, 0)->GetStorageShape().GetShapeSize();
    tiling.tensors = context->GetIrInputInstanceInfo(1)->GetInstanceNum();
    if (weights->GetSize() != tiling.tensors) {
        OP_LOGE(context, "%zu weights for %u terms", weights->GetSize(), tiling.tensors);
        OP_LOGE(context, "again, %zu weights for %u terms", weights->GetSize(), tiling.tensors);
        return ge::GRAPH_FAILED;
    }
    std::copy_n(weights->GetData(), tiling.tensors, tiling.weights);
    int64_t tile = tiling.count > 1000 ? 256 : context->GetCompileInfo<CompileInfo>()->tile;
    if (mode == "tuned" && !team::AskTuner()) {
        return ge::GRAPH_FAILED;
    }
    if (mode == "tuned or error" && !team::AskTuner()) {
        OP_LOGE(context, "no tuned tile");
        return ge::GRAPH_FAILED;
    }
    if (mode == "like start") {
        tile = context->GetOptionalInputShape(0)->GetStorageShape()[0];
    } else if (mode == "double") {
        tile = static_cast<int64_t>(*context->GetAttrs()->GetAttrPointer<double>(2));
    } else if (mode == "offline") {
        tile = team::TuneOffline();
    }
    context->SetBlockDim(team::Splitter(tile).Blocks(tiling.count));
    ASCENDC_TPL_SEL_PARAM(context, context->GetDynamicInputDesc(1, 0)->GetDataType(), tile, mode == "racy");
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(WeightedSum).Tiling(Tile).TilingParse<CompileInfo>(Parse);
IMPL_OP_INFERSHAPE(WeightedSum).InferShape(Infer);

}  // namespace

namespace ops {

class WeightedSum : public OpDef {
public:
    explicit WeightedSum(const char* name) : OpDef(name)
    {
        Input("start").ParamType(VIRTUAL).DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
        Input("terms").ParamType(DYNAMIC).DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
        Output("sum").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
        Attr("weights").AttrType(REQUIRED).ListFloat();
        Attr("mode").AttrType(OPTIONAL).String("plain");
        Attr("tile").AttrType(OPTIONAL).Float(64);
        AICore().AddConfig("ascend910b").AddConfig("ascend310p");
    }
};

OP_ADD(WeightedSum);

}  // namespace ops
