// What an operator's tiling reads, and where it leaves its result.
#pragma once

#include <cstring>

#include "sdk/host/op/node.h"
#include "sdk/host/op/status.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

/// The bytes that the kernel gets.
class TilingData {
public:
    explicit TilingData(size_t capacity) : bytes_(capacity) {}

    void* GetData() { return bytes_.data(); }
    const void* GetData() const { return bytes_.data(); }
    size_t GetCapacity() const { return bytes_.size(); }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }

    /// The room that it adds, or null if there is not that much.
    void* Expand(size_t bytes)
    {
        if (size_ > GetCapacity() || bytes > GetCapacity() - size_) {
            return nullptr;
        }
        size_ += bytes;
        return bytes_.data() + size_ - bytes;
    }

    template <class T>
    ge::graphStatus Append(const T* values, size_t count)
    {
        void* room = Expand(sizeof(T) * count);
        if (room == nullptr) {
            return ge::GRAPH_FAILED;
        }
        std::memcpy(room, values, sizeof(T) * count);
        return ge::GRAPH_SUCCESS;
    }

    template <class T>
    ge::graphStatus Append(const T& value)
    {
        return Append(&value, 1);
    }

private:
    std::vector<uint8_t> bytes_;
    size_t size_ = 0;
};

template <class T>
TilingData& operator<<(TilingData& data, const T& value)
{
    data.Append(value);
    return data;
}

/// The step that runs once, before any tiling, and fills the operator's own struct of facts about the chip.
class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(cubelab::op::Node& node, fe::PlatFormInfos& platform, void* compileInfo)
        : ExtendedKernelContext(node), platform_(&platform), compileInfo_(compileInfo)
    {
    }

    fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
    /// An Ascend C kernel's build leaves nothing here.
    const char* GetCompiledJson() const { return "{}"; }

    template <class T>
    T* GetCompiledInfo()
    {
        return static_cast<T*>(compileInfo_);
    }

private:
    fe::PlatFormInfos* platform_;
    void* compileInfo_;
};

class TilingContext : public ExtendedKernelContext {
public:
    static constexpr size_t MOST_WORKSPACES = 16;

    TilingContext(cubelab::op::Node& node, fe::PlatFormInfos& platform, const void* compileInfo, size_t capacity,
                  bool isDeterministic)
        : ExtendedKernelContext(node),
          platform_(&platform),
          compileInfo_(compileInfo),
          data_(capacity),
          isDeterministic_(isDeterministic)
    {
    }

    const StorageShape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
    const StorageShape* GetRequiredInputShape(size_t defined) const { return GetDynamicInputShape(defined, 0); }
    const StorageShape* GetOptionalInputShape(size_t defined) const { return GetDynamicInputShape(defined, 0); }
    const StorageShape* GetDynamicInputShape(size_t defined, size_t member) const
    {
        return ShapeOf(GetDynamicInputTensor(defined, member));
    }
    const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Output(index)); }

    fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
    int32_t GetDeterministic() const { return isDeterministic_ ? 1 : 0; }
    int32_t GetDeterministicLevel() const { return GetDeterministic(); }

    const void* GetCompileInfo() const { return compileInfo_; }
    template <class T>
    const T* GetCompileInfo() const
    {
        return static_cast<const T*>(compileInfo_);
    }

    TilingData* GetRawTilingData() { return &data_; }
    template <class T>
    T* GetTilingData()
    {
        if (sizeof(T) > data_.GetCapacity()) {
            return nullptr;
        }
        data_.SetDataSize(sizeof(T));
        return static_cast<T*>(data_.GetData());
    }

    size_t GetWorkspaceNum() const { return workspaceCount_; }
    size_t* GetWorkspaceSizes(size_t count)
    {
        if (count > MOST_WORKSPACES) {
            return nullptr;
        }
        workspaceCount_ = count;
        return workspaces_;
    }

// A result that tiling sets, and may read back.
#define CUBELAB_RESULT(Type, Name, member)    \
    Type Get##Name() const { return member; } \
    ge::graphStatus Set##Name(Type value)     \
    {                                         \
        (member) = value;                     \
        return ge::GRAPH_SUCCESS;             \
    }
    CUBELAB_RESULT(uint64_t, TilingKey, key_)
    CUBELAB_RESULT(uint32_t, BlockDim, blocks_)
    CUBELAB_RESULT(uint32_t, SimdNumBlocks, blocks_)
    CUBELAB_RESULT(uint32_t, ScheduleMode, scheduleMode_)
    CUBELAB_RESULT(uint32_t, LocalMemorySize, ubBytes_)
    CUBELAB_RESULT(uint32_t, DynUBufSize, ubBytes_)
    CUBELAB_RESULT(uint32_t, AicpuBlockDim, aiCpuBlocks_)
    CUBELAB_RESULT(uint32_t, AicpuNumBlocks, aiCpuBlocks_)
    CUBELAB_RESULT(int32_t, TilingCond, condition_)
#undef CUBELAB_RESULT

    bool NeedAtomic() const { return needsAtomic_; }
    ge::graphStatus SetNeedAtomic(bool isNeeded)
    {
        needsAtomic_ = isNeeded;
        return ge::GRAPH_SUCCESS;
    }

// An operator is given whole tensors, never views.
#define CUBELAB_NO_VIEW(Name)                                                \
    bool Name##IsView(size_t, size_t = 0) const { return false; }            \
    const Stride* Get##Name##Stride(size_t, size_t = 0) const { return {}; } \
    int64_t Get##Name##Offset(size_t, size_t = 0) const { return -1; }
    CUBELAB_NO_VIEW(Input)
    CUBELAB_NO_VIEW(RequiredInput)
    CUBELAB_NO_VIEW(OptionalInput)
    CUBELAB_NO_VIEW(DynamicInput)
    CUBELAB_NO_VIEW(Output)
#undef CUBELAB_NO_VIEW

private:
    static const StorageShape* ShapeOf(const Tensor* tensor)
    {
        return tensor == nullptr ? nullptr : &tensor->GetShape();
    }

    fe::PlatFormInfos* platform_;
    const void* compileInfo_;
    TilingData data_;
    bool isDeterministic_;
    size_t workspaces_[MOST_WORKSPACES] = {};
    size_t workspaceCount_ = 0;
    uint64_t key_ = 0;
    uint32_t blocks_ = 0;
    uint32_t scheduleMode_ = 0;
    uint32_t ubBytes_ = 0;
    uint32_t aiCpuBlocks_ = 0;
    int32_t condition_ = 0;
    bool needsAtomic_ = false;
};

}  // namespace gert
