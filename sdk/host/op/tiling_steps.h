// The base of an operator's ways of tiling. A repository tries them in order of priority, until one is capable.
#pragma once

#include "sdk/host/op/contexts.h"
#include "sdk/host/op/log.h"
#include "tiling/platform/platform_ascendc.h"

#define ASCENDC_EXTERN_C

namespace Ops::Base {

struct AiCoreParams {
    uint64_t ubSize = 0, numBlocks = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

struct CompileInfoCommon {
    uint32_t aivNum, aicNum;
    uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
    uint32_t rsvd;
};

class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

    /// The status of the first step that fails. GRAPH_PARAM_INVALID asks for the next way of tiling.
    ge::graphStatus DoTiling()
    {
        using Self = TilingBaseClass;
        for (const auto step :
             {&Self::RequireContext, &Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::RequireCapable,
              &Self::DoOpTiling, &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
            if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) {
                return status;
            }
        }
        context_->SetTilingKey(GetTilingKey());
        DumpTilingInfo();
        return ge::GRAPH_SUCCESS;
    }

protected:
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual void DumpTilingInfo() { DefaultTilingInfoDump(); }

    /// The blocks that give each slice a vector core.
    static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores)
    {
        const uint32_t perBlock = cubeCores == 0 ? 1 : std::max(vectorCores / cubeCores, 1U);
        return (slices + perBlock - 1) / perBlock;
    }

    int64_t DefaultTilingInfoDump()
    {
        OP_LOGD(context_, "key %" PRIu64 ", data %s", context_->GetTilingKey(), GetTilingDataDebugStr().c_str());
        return 0;
    }

    static std::string GetShapeDebugStr(const gert::Shape& shape) { return ToString(shape); }

    static std::string GetTensorDebugStr(const gert::StorageShape* shape, const gert::CompileTimeTensorDesc* tensor)
    {
        if (shape == nullptr || tensor == nullptr) {
            return "none";
        }
        return ToString(tensor->GetDataType()) + ToString(shape->GetOriginShape()) + " as " +
               ToString(tensor->GetStorageFormat()) + ToString(shape->GetStorageShape());
    }

    std::string GetTilingContextDebugStr() const
    {
        std::string text;
        for (size_t index = 0; index < context_->GetComputeNodeInputNum(); ++index) {
            text += "input " + GetTensorDebugStr(context_->GetInputShape(index), context_->GetInputDesc(index)) + "; ";
        }
        for (size_t index = 0; index < context_->GetComputeNodeOutputNum(); ++index) {
            text +=
                "output " + GetTensorDebugStr(context_->GetOutputShape(index), context_->GetOutputDesc(index)) + "; ";
        }
        return text;
    }

    /// As 32-bit words.
    std::string GetTilingDataDebugStr() const
    {
        const gert::TilingData& data = *context_->GetRawTilingData();
        std::string text;
        for (size_t word = 0; word < std::min(data.GetDataSize(), data.GetCapacity()) / sizeof(int32_t); ++word) {
            text += std::to_string(static_cast<const int32_t*>(data.GetData())[word]) + ", ";
        }
        return text;
    }

    gert::TilingContext* context_;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0;
    uint64_t tilingKey_ = 0;
    AiCoreParams aicoreParams_;

private:
    ge::graphStatus RequireContext() { return context_ != nullptr ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED; }
    ge::graphStatus RequireCapable() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

}  // namespace Ops::Base
